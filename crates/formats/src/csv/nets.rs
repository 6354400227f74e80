//! The table of nets.

use std::collections::{HashMap, HashSet};

use blockroute::{Block, Net, Port, Problem, Side, Terminal};

use super::note::{Note, is_total};
use super::table::{Row, Table};
use crate::Error;

/// The columns of each end of a net.
const ENDS: [[&str; 4]; 2] =
    [["from", "from_port", "from_side", "from_offset"], ["to", "to_port", "to_side", "to_offset"]];
const SIDES: [[&str; 3]; 4] =
    [["north", "n", "top"], ["east", "e", "right"], ["south", "s", "bottom"], ["west", "w", "left"]];

/// Adds a net for each row, between the blocks in the columns `from` and `to`.
///
/// `from_port` names a port of the block. `from_side` keeps the end to one side, and with `from_offset` to one
/// cell, which becomes a port. The same goes for `to`. `priority` and `id` are optional too: a missing id is made
/// from the two ends, as in `cpu.clk-ram`, with `#2` and so on added to repeats.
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
    let optional = [&["id", "priority"], &ENDS[0][1..], &ENDS[1][1..]].concat();
    let mut table = Table::read(bytes, &["from", "to"], &optional)?;
    let mut blocks = problem.blocks.clone();
    let places: HashMap<&str, usize> = problem.blocks.iter().map(|block| &*block.id).zip(0..).collect();
    let mut ids: HashSet<String> = problem.nets.iter().map(|net| net.id.clone()).collect();

    let joins_blocks =
        |row: &Row| ENDS.iter().all(|end| row.text(end[0]).is_some_and(|id| places.contains_key(id)));
    let sums = table.rows().last().filter(|row| is_total(row.label()) && !joins_blocks(row));
    let mut notes = Vec::from_iter(sums.map(|row| Note::SkippedSums { row: row.place() }));
    if !notes.is_empty() {
        table.drop_last_row();
    }

    let (mut nets, mut unnamed) = (Vec::new(), Vec::new());
    for row in table.rows() {
        let [from, to] = ENDS.map(|columns| {
            let id = row.required(columns[0])?;
            let place =
                places.get(id).ok_or_else(|| row.error(columns[0], format!("no block has the id {id:?}")))?;
            terminal(&row, columns, &mut blocks[*place])
        });
        let ((from, from_name), (to, to_name)) = (from?, to?);
        let mut net = Net::new(row.text("id").unwrap_or_default(), [from, to]);
        net.priority = row.number("priority", i32::MIN..=i32::MAX)?.unwrap_or(0);
        if net.id.is_empty() {
            unnamed.push((format!("{from_name}-{to_name}"), -i64::from(net.priority), nets.len()));
        } else if !ids.insert(net.id.clone()) {
            return Err(row.error("id", format!("{:?} is the id of an earlier net", net.id)));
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
    problem.blocks = blocks;
    problem.nets.append(&mut nets);
    notes.extend((!table.skipped.is_empty()).then_some(Note::SkippedColumns(table.skipped)));
    Ok(notes)
}

/// One end of a row's net, and what to call it.
fn terminal(row: &Row, columns: [&'static str; 4], block: &mut Block) -> Result<(Terminal, String), Error> {
    let [_, port_column, side_column, offset_column] = columns;
    let side = row.text(side_column).map(|text| {
        let side = SIDES.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
        side.ok_or_else(|| row.error(side_column, format!("{text:?} is not north, east, south or west")))
    });
    let side = side.transpose()?.map(|index| (Side::ALL[index], SIDES[index][0]));
    let length =
        if matches!(side, Some((Side::North | Side::South, _))) { block.width } else { block.height };
    let offset = row.number(offset_column, 0..=side.map_or(u32::MAX, |_| length.saturating_sub(1)))?;

    let port = match (row.text(port_column), side, offset) {
        (None, None, None) => return Ok((Terminal::block(&block.id), block.id.clone())),
        (None, Some((side, name)), None) => {
            return Ok((Terminal::side(&block.id, side), format!("{}.{name}", block.id)));
        }
        (None, None, Some(_)) => {
            return Err(row.error(offset_column, format!("an offset needs a `{side_column}`")));
        }
        (None, Some((side, name)), Some(offset)) => port_at(block, side, offset, format!("{name}{offset}")),
        (Some(id), side, offset) => {
            let known = block.ports.iter().find(|port| port.id == id);
            let port = known
                .ok_or_else(|| row.error(port_column, format!("block {:?} has no port {id:?}", block.id)))?;
            if side.is_some_and(|(side, _)| side != port.side)
                || offset.is_some_and(|offset| offset != port.offset)
            {
                return Err(
                    row.error(port_column, format!("port {id:?} is not at this row's side and offset"))
                );
            }
            id.to_owned()
        }
    };
    Ok((Terminal::port(&block.id, &port), format!("{}.{port}", block.id)))
}

/// The id of the block's port at a place, which is made if there is none.
fn port_at(block: &mut Block, side: Side, offset: u32, mut id: String) -> String {
    if let Some(port) = block.ports.iter().find(|port| (port.side, port.offset) == (side, offset)) {
        return port.id.clone();
    }
    while block.ports.iter().any(|port| port.id == id) {
        id.push('_');
    }
    block.ports.push(Port::new(&id, side, offset));
    id
}
