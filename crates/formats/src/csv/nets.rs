//! The table of nets.

use std::collections::{HashMap, HashSet};

use blockroute::{Net, Problem, Terminal};
use petgraph::unionfind::UnionFind;

use super::ends::{Blocks, End, EndColumns};
use super::note::{Note, is_total};
use super::table::{Layout, Row, Table};
use crate::Error;

/// A row joins two ends.
const PAIRS: Layout = Layout {
    required: &[&["from", "from_block", "from_id", "from_ref"], &["to", "to_block", "to_id", "to_ref"]],
    optional: &[
        &["net", "net_name", "net_id", "signal", "signal_name"],
        &["name"],
        &["id"],
        &["priority"],
        &["from_port", "from_pin"],
        &["from_side"],
        &["from_offset"],
        &["to_port", "to_pin"],
        &["to_side"],
        &["to_offset"],
    ],
};
const PAIR_ENDS: &[EndColumns] =
    &[["from", "from_port", "from_side", "from_offset"], ["to", "to_port", "to_side", "to_offset"]];

/// A row is one end of a net. Without a column of blocks, the one of pins holds both, as in `MCU.pwm`.
const PINS: Layout = Layout {
    required: &[
        &["net", "net_name", "net_id", "signal", "signal_name", "name"],
        &[
            "block",
            "block_id",
            "block_name",
            "ref",
            "refdes",
            "reference",
            "designator",
            "component",
            "part",
            "node",
            "device",
            "pin",
            "port",
            "terminal",
        ],
    ],
    optional: &[
        &["port", "pin", "port_name", "pin_name", "pin_number", "terminal"],
        &["side"],
        &["offset"],
        &["priority"],
    ],
};
const PIN_ENDS: &[EndColumns] = &[["block", "port", "side", "offset"]];

/// Adds the nets of a table whose rows are pairs, in the columns `from` and `to`, or single ends, in `net` and `block`.
///
/// Rows with the same `net` form one net. An end is a block, or a port as in `cpu.clk`. `from_port` names a port too,
/// `from_side` keeps the end to one side, and with `from_offset` to one cell, which becomes a port. The same goes for
/// `to`, and for `port`, `side` and `offset`. `priority` and `id` are optional too: a missing id is made from the two
/// ends, as in `cpu.clk-ram`, with `#2` and so on added to repeats.
///
/// Returns the headings of the columns that it skipped, in case one is a misspelling.
///
/// # Errors
///
/// If a column is missing or a cell is bad, which is then named by row and column. The problem is left as it was.
pub fn add_nets(problem: &mut Problem, bytes: &[u8]) -> Result<Vec<String>, Error> {
    let headings = |note| if let Note::SkippedColumns(headings) = note { headings } else { Vec::new() };
    Ok(add_nets_with_notes(problem, bytes)?.into_iter().flat_map(headings).collect())
}

/// As [`add_nets`], and also tells of a row of sums.
///
/// # Errors
///
/// As for [`add_nets`].
pub fn add_nets_with_notes(problem: &mut Problem, bytes: &[u8]) -> Result<Vec<Note>, Error> {
    let mut table = Table::read(bytes, &[PAIRS, PINS])?;
    let columns = if table.has("from") { PAIR_ENDS } else { PIN_ENDS };
    // Beside a better name for the net, `name` is a description.
    if table.has("net") || table.has("id") {
        table.skip("name");
    }
    let mut blocks = Blocks::new(&problem.blocks);
    let has_blocks =
        |row: &Row| columns.iter().all(|end| row.text(end[0]).and_then(|id| blocks.find(id)).is_some());
    let sums = table.rows().last().filter(|row| is_total(row.label()) && !has_blocks(row));
    let mut notes = Vec::from_iter(sums.map(|row| Note::SkippedSums { row: row.place() }));
    if !notes.is_empty() {
        table.drop_last_row();
    }

    let mut ends = Vec::new();
    for row in table.rows() {
        if columns == PIN_ENDS {
            row.required("net")?;
        }
        for &end in columns {
            ends.push(blocks.read(row, end)?);
        }
    }
    check_spelling(&table)?;
    let rows: Vec<&[End]> = ends.chunks(columns.len()).collect();
    let mut ids: HashSet<String> = problem.nets.iter().map(|net| net.id.clone()).collect();
    let (mut nets, mut unnamed) = (Vec::new(), Vec::new());
    for rows in gather(&rows, &blocks)? {
        let (mut net, made_id) = net_of(&rows, &mut blocks)?;
        let own_id =
            rows[0][0].row.text("id").filter(|_| rows.len() == 1).map(|id| (rows[0][0].row, "id", id));
        match rows.iter().find_map(|ends| name_of(ends[0].row)).or(own_id) {
            Some((_, _, id)) if ids.insert(id.into()) => net.id = id.into(),
            Some((row, column, id)) => {
                let hint =
                    if column == "id" { "; to join rows into one net, call the column `net`" } else { "" };
                return Err(row.error(column, format!("{id:?} is the id of an earlier net{hint}")));
            }
            None => unnamed.push((made_id, -i64::from(net.priority), nets.len())),
        }
        nets.push(net);
    }

    // Sorted, so that reordering the rows renames no net.
    unnamed.sort_unstable();
    for repeats in unnamed.chunk_by(|a, b| a.0 == b.0) {
        let name = &repeats[0].0;
        let names = [name.clone()].into_iter().chain((2u64..).map(|count| format!("{name}#{count}")));
        for (&(_, _, net), id) in repeats.iter().zip(names.filter(|id| ids.insert(id.clone()))) {
            nets[net].id = id;
        }
    }
    problem.blocks = blocks.all;
    problem.nets.append(&mut nets);
    notes.extend(Some(table.skipped()).filter(|it| !it.is_empty()).map(Note::SkippedColumns));
    Ok(notes)
}

/// The row, with the column and text of its net's name.
fn name_of(row: Row<'_>) -> Option<(Row<'_>, &'static str, &str)> {
    ["net", "name"].into_iter().find_map(|column| Some((row, column, row.text(column)?)))
}

/// `GND` and `gnd` could be one net or two.
fn check_spelling(table: &Table) -> Result<(), Error> {
    let mut spellings = HashMap::new();
    for (row, column, name) in table.rows().filter_map(name_of) {
        let first = *spellings.entry(name.to_lowercase()).or_insert(name);
        if first != name {
            let cause = format!(
                "{name:?} differs from {first:?} only in letter case; spell one net alike, and two apart"
            );
            return Err(row.error(column, cause));
        }
    }
    Ok(())
}

/// The rows of each net: those with one name, and those that meet at a port which has no place to join them.
fn gather<'a, 't>(rows: &[&'a [End<'t>]], blocks: &Blocks) -> Result<Vec<Vec<&'a [End<'t>]>>, Error> {
    let (mut joined, mut firsts) = (UnionFind::new(rows.len()), HashMap::new());
    for (index, ends) in rows.iter().enumerate() {
        let ports =
            ends.iter().filter_map(|end| blocks.unplaced_port(end)).map(|(block, id)| (Some(block), id));
        for key in ports.chain(name_of(ends[0].row).map(|(_, _, name)| (None, name))) {
            joined.union(*firsts.entry(key).or_insert(index), index);
        }
    }
    let (mut nets, mut places, mut names) = (Vec::<Vec<_>>::new(), HashMap::new(), HashMap::new());
    for (index, &ends) in rows.iter().enumerate() {
        let place = *places.entry(joined.find_mut(index)).or_insert(nets.len());
        nets.resize_with(nets.len().max(place + 1), Vec::new);
        nets[place].push(ends);
        if let Some((row, column, name)) = name_of(ends[0].row)
            && let other = *names.entry(place).or_insert(name)
            && other != name
        {
            let cause =
                format!("{name:?} shares a port with {other:?}; if they are one net, give them one name");
            return Err(row.error(column, cause));
        }
    }
    Ok(nets)
}

/// The net of some rows, and an id for it: its two ends, or a port at which its rows meet.
fn net_of(rows: &[&[End]], blocks: &mut Blocks) -> Result<(Net, String), Error> {
    let mut terminals: Vec<(Terminal, String)> = Vec::new();
    let (mut seen, mut shared, mut priority) = (HashMap::<_, usize>::new(), None::<String>, None);
    for ends in rows {
        priority = priority.max(ends[0].row.number("priority", i32::MIN..=i32::MAX)?);
        let earlier = terminals.len();
        for end in *ends {
            let (terminal, name) = blocks.terminal(end)?;
            let port = blocks.unplaced_port(end);
            let place = *seen.entry((port, name.clone())).or_insert(terminals.len());
            // A row may join a block to itself.
            if place >= earlier {
                terminals.push((terminal, name));
            } else if port.is_some() {
                let (known, anywhere) = (&mut terminals[place].0, end.row.text(end.columns[2]).is_none());
                if !anywhere && *known != terminal {
                    if !matches!(known, Terminal::Block { side: None, .. }) {
                        return Err(end
                            .row
                            .error(end.columns[2], format!("an earlier row has {name:?} on another side")));
                    }
                    *known = terminal;
                }
                shared = shared.into_iter().chain([name]).min();
            }
        }
    }
    if let [(_, only)] = &terminals[..] {
        let End { row, columns, .. } = rows[0][0];
        let name = row.text("net").unwrap_or_default();
        return Err(
            row.error(columns[0], format!("{only:?} is the only end of net {name:?}, which needs two"))
        );
    }
    let id = shared.unwrap_or_else(|| format!("{}-{}", terminals[0].1, terminals[1].1));
    let mut net = Net::new("", terminals.into_iter().map(|(terminal, _)| terminal));
    net.priority = priority.unwrap_or(0);
    Ok((net, id))
}
