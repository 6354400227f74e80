//! `blockroute generate`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use blockroute::{Recipe, Style};
use blockroute_formats::json::{self, Kind};
use blockroute_formats::svg;

use crate::files;
use crate::kind::Sample;
use crate::outputs::{self, Content};
use crate::settings::{one_of, size};
use crate::summary::figures;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A kind of board that users bring, such as bus or rent4:50000, in place of the flags below
    #[arg(long, value_name = "KIND[:NETS]", value_parser = Sample::parse,
        conflicts_with_all = ["size", "layers", "style", "nets", "blocks", "reach", "winding"])]
    kind: Option<Sample>,
    /// The board's size: one number for a square, or WIDTHxHEIGHT
    #[arg(long, default_value = "128", value_parser = size)]
    size: (u32, u32),
    /// The number of layers
    #[arg(long, value_name = "N", default_value_t = 1)]
    layers: u32,
    /// What nets join: fixed ports, blocks anywhere, or pins whose wires fill the board
    #[arg(long, default_value = "ports", ignore_case = true,
        value_parser = one_of(&[("ports", Style::Ports), ("free", Style::Free), ("puzzle", Style::Puzzle)]))]
    style: Style,
    /// The number of nets [default: about three a block]
    #[arg(long, value_name = "N")]
    nets: Option<u32>,
    /// The number of blocks [default: about a seventh of the board]
    #[arg(long, value_name = "N")]
    blocks: Option<u32>,
    /// The farthest that a net's ends are apart along either axis
    #[arg(long, value_name = "CELLS", default_value_t = Recipe::new(0, 0).reach)]
    reach: u32,
    /// How much the planted wires wander, from 0 to 100
    #[arg(long, value_name = "N", default_value_t = 0)]
    winding: u32,
    /// Seeds every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to write the problem; `-` is standard output
    #[arg(short, long, value_name = "PROBLEM", default_value = "-")]
    output: PathBuf,
    /// Also write the planted routing
    #[arg(long, value_name = "ROUTING")]
    solution: Option<PathBuf>,
    /// Also draw the planted routing
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let all = [
        (Some(&*args.output), Content::Json(Kind::Problem)),
        (args.solution.as_deref(), Content::Json(Kind::Routing)),
        (args.svg.as_deref(), Content::Picture),
    ];
    outputs::check([], &all)?;
    let mut recipe = Recipe::new(args.size.0, args.size.1);
    (recipe.layers, recipe.style, recipe.nets, recipe.blocks) =
        (args.layers, args.style, args.nets, args.blocks);
    (recipe.reach, recipe.winding, recipe.seed) = (args.reach, args.winding, args.seed);
    let (problem, planted) = match args.kind {
        Some(sample) => sample.generate(args.seed)?,
        None => blockroute::generate(&recipe).map(|(problem, planted)| (problem, Some(planted)))?,
    };
    ensure!(
        planted.is_some() || args.solution.is_none(),
        "this kind of board is not cut from a routing, so it has no --solution"
    );
    let wiring = planted
        .iter()
        .flat_map(|it| it.summary)
        .map(|it| format!(" The planted routing has {}.", figures(&it, &problem.rules)));
    let (wiring, planted) = (String::from_iter(wiring), planted.unwrap_or_default());

    files::write(&args.output, &json::write_problem(&problem))?;
    if let Some(path) = &args.solution {
        files::write(path, &json::write_routing(&planted))?;
    }
    if let Some(path) = &args.svg {
        files::write(path, &svg::draw(&problem, &planted))?;
    }
    files::tell(format_args!(
        "Made {} and {}.{wiring}",
        counted(problem.blocks.len() as u64, "block"),
        counted(problem.nets.len() as u64, "net"),
    ));
    Ok(ExitCode::SUCCESS)
}
