//! Where a command's problem comes from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use blockroute::{Crossings, Problem};
use blockroute_formats::Error;
use blockroute_formats::csv::{self, Note};
use blockroute_formats::json::{self, Kind};
use encoding_rs::Encoding;

use crate::files;
use crate::settings::{one_of, size};

#[derive(Clone, clap::Args)]
pub struct Source {
    /// A problem, a *.diagram.json, an *.elk.json, a *.dot.json or a circuit board; `-` reads standard input
    #[arg(required_unless_present = "blocks")]
    problem: Option<PathBuf>,
    /// Blocks as a table (id, x, y, width, height), in place of PROBLEM
    #[arg(long, value_name = "BLOCKS.csv", requires = "nets", help_heading = "Tables")]
    blocks: Option<PathBuf>,
    /// Nets as a table (from, to, ... or net, block, ...), added to the blocks or to PROBLEM
    #[arg(long, value_name = "NETS.csv", help_heading = "Tables")]
    nets: Option<PathBuf>,
    /// The encoding of the tables, such as windows-1252 for Excel's plain CSV
    #[arg(long, value_name = "NAME", default_value = "utf-8", requires = "nets", value_parser = encoding, help_heading = "Tables")]
    encoding: &'static Encoding,
    #[command(flatten)]
    overrides: Overrides,
}

const OVERRIDES: &str = "Board and rules (these override the problem's)";

#[derive(Clone, Default, PartialEq, clap::Args)]
struct Overrides {
    /// The board's size: one number for a square, or WIDTHxHEIGHT
    #[arg(long, value_parser = size, help_heading = OVERRIDES)]
    size: Option<(u32, u32)>,
    /// The number of layers
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    layers: Option<u32>,
    /// Whether two signals may cross within a layer
    #[arg(long, ignore_case = true, help_heading = OVERRIDES,
        value_parser = one_of(&[("none", Crossings::None), ("perpendicular", Crossings::Perpendicular)]))]
    crossings: Option<Crossings>,
    /// Free cells between different signals
    #[arg(long, value_name = "CELLS", help_heading = OVERRIDES)]
    clearance: Option<u32>,
    /// Cells around a block in which wires may not run along it
    #[arg(long, value_name = "CELLS", help_heading = OVERRIDES)]
    margin: Option<u32>,
    /// Cells for which a wire runs straight out of a port
    #[arg(long, value_name = "CELLS", help_heading = OVERRIDES)]
    lead_out: Option<u32>,
    /// The price of a bend, in steps
    #[arg(long, value_name = "PRICE", help_heading = OVERRIDES)]
    bend_cost: Option<u32>,
    /// The price of a via, in steps
    #[arg(long, value_name = "PRICE", help_heading = OVERRIDES)]
    via_cost: Option<u32>,
    /// The price of a crossing, in steps
    #[arg(long, value_name = "PRICE", help_heading = OVERRIDES)]
    crossing_cost: Option<u32>,
}

impl Source {
    /// For commands that take PROBLEM and ROUTING: with `--blocks`, a lone file is the routing.
    pub fn and_routing(&self, routing: Option<&Path>) -> (Self, Option<PathBuf>) {
        let mut source = self.clone();
        let routing =
            routing.map(Path::to_owned).or_else(|| source.problem.take_if(|_| self.blocks.is_some()));
        (source, routing)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.problem, &self.blocks, &self.nets].into_iter().filter_map(Option::as_deref)
    }

    /// The files to blame for an invalid problem.
    pub fn name(&self) -> String {
        self.paths().map(files::name).collect::<Vec<_>>().join(" and ")
    }

    /// Says how tables are given, to someone who has named one as the problem.
    pub fn refuse_table(&self) -> Result<()> {
        let is_table = |path: &&Path| {
            let ending = path.extension().unwrap_or_default();
            ["csv", "tsv", "xls", "xlsx", "ods"].iter().any(|table| ending.eq_ignore_ascii_case(table))
        };
        match self.problem.as_deref().filter(is_table) {
            Some(path) => bail!(
                "{} is a table; give tables as CSV, with `--blocks BLOCKS.csv --nets NETS.csv` or `PROBLEM.json --nets NETS.csv`",
                files::name(path)
            ),
            None => Ok(()),
        }
    }

    /// For an input that has no grid, where the other overrides would do nothing.
    pub fn crossings_alone(&self) -> Result<Option<Crossings>> {
        let crossings = self.overrides.crossings;
        ensure!(
            self.overrides == Overrides { crossings, ..Overrides::default() },
            "--size, --layers and the flags for rules are for grids; a diagram or an ELK graph takes --spacing, \
             --node-spacing and --crossings"
        );
        Ok(crossings)
    }

    pub fn load(&self) -> Result<Problem> {
        self.refuse_table()?;
        let mut problem = match (&self.problem, &self.blocks) {
            (Some(path), None) if self.nets.is_some() => files::parse(path, json::read_board)?,
            (Some(path), None) => files::parse(path, |bytes| json::read_problem(bytes).map_err(name_format))?,
            (None, Some(path)) => self.read_table(path, csv::read_blocks_with_notes)?,
            _ => bail!("give either a problem or --blocks, not both"),
        };
        if let Some(path) = &self.nets {
            self.read_table(path, |bytes| Ok(((), csv::add_nets_with_notes(&mut problem, bytes)?)))?;
        }
        self.overrides.apply(&mut problem);
        Ok(problem)
    }

    /// Reads a table in its encoding, and prints the reader's notes.
    fn read_table<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&[u8]) -> Result<(T, Vec<Note>), Error>,
    ) -> Result<T> {
        let bytes = files::read_raw(path)?;
        let (text, _, is_malformed) = self.encoding.decode(&bytes);
        ensure!(
            !is_malformed,
            "{}: the file is not {} text; name its encoding, as in `--encoding windows-1252` for Excel's plain \
                 CSV in Western Europe and the Americas",
            files::name(path),
            self.encoding.name()
        );
        let (value, notes) = read(text.as_bytes()).with_context(|| files::name(path))?;
        notes.iter().for_each(|note| files::tell(format_args!("note: {}: {note}", files::name(path))));
        Ok(value)
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected an encoding such as utf-8, windows-1252, windows-1251, macintosh, shift_jis or gbk")
}

fn name_format(error: Error) -> anyhow::Error {
    let format = match error {
        Error::Kind { found, .. } if found == Kind::Graph.name() => "elk",
        Error::Kind { found, .. } if found == Kind::Diagram.name() => "diagram",
        Error::Kind { found, .. } if found == Kind::Graphviz.name() => "dot",
        _ => return error.into(),
    };
    anyhow!("{error}; it is read with `--format {format}`, or under a name that ends in .{format}.json")
}

impl Overrides {
    fn apply(&self, Problem { board, rules, .. }: &mut Problem) {
        rules.crossings = self.crossings.unwrap_or(rules.crossings);
        for (setting, given) in [
            (&mut board.width, self.size.map(|size| size.0)),
            (&mut board.height, self.size.map(|size| size.1)),
            (&mut board.layers, self.layers),
            (&mut rules.clearance, self.clearance),
            (&mut rules.margin, self.margin),
            (&mut rules.lead_out, self.lead_out),
            (&mut rules.bend_cost, self.bend_cost),
            (&mut rules.via_cost, self.via_cost),
            (&mut rules.crossing_cost, self.crossing_cost),
        ] {
            *setting = given.unwrap_or(*setting);
        }
    }
}
