//! The cells that say where a net ends.

use std::collections::HashMap;

use blockroute::{Block, Port, Side, Terminal};

use super::table::Row;
use crate::Error;

const SIDES: [[&str; 3]; 4] =
    [["north", "n", "top"], ["east", "e", "right"], ["south", "s", "bottom"], ["west", "w", "left"]];

/// The columns of an end's block, port, side and offset.
pub(super) type EndColumns = [&'static str; 4];

/// An end as a row gives it.
pub(super) struct End<'a> {
    pub row: Row<'a>,
    pub columns: EndColumns,
    block: usize,
    port: Option<&'a str>,
    /// An index into [`Side::ALL`].
    side: Option<usize>,
    offset: Option<u32>,
}

/// The blocks, which gain the ports that rows place.
pub(super) struct Blocks<'a> {
    given: &'a [Block],
    places: HashMap<&'a str, usize>,
    pub all: Vec<Block>,
}

impl<'a> Blocks<'a> {
    pub fn new(given: &'a [Block]) -> Self {
        Self { given, places: given.iter().map(|block| &*block.id).zip(0..).collect(), all: given.to_vec() }
    }

    /// The block that a cell names, and the port after a dot. An id may have dots of its own.
    pub fn find<'t>(&self, text: &'t str) -> Option<(usize, Option<&'t str>)> {
        let splits =
            text.rmatch_indices(['.', ':']).map(|(at, _)| (&text[..at], Some(text[at + 1..].trim())));
        let mut readings = [(text, None)].into_iter().chain(splits).filter(|(_, port)| *port != Some(""));
        readings.find_map(|(id, port)| Some((*self.places.get(id.trim_end())?, port)))
    }

    fn unknown(&self, text: &str) -> String {
        let near = self.given.iter().find(|block| block.id.to_lowercase() == text.to_lowercase());
        let hint = near.map(|block| format!("; letter case counts, and there is {:?}", block.id));
        format!("no block has the id {text:?}{}", hint.unwrap_or_default())
    }

    /// Reads an end, and makes the port that it both names and places.
    pub fn read<'t>(&mut self, row: Row<'t>, columns: EndColumns) -> Result<End<'t>, Error> {
        let [block_column, port_column, side_column, offset_column] = columns;
        let text = row.required(block_column)?;
        let (place, dotted) = self.find(text).ok_or_else(|| row.error(block_column, self.unknown(text)))?;
        let port = row.text(port_column).or(dotted);
        if dotted.is_some() && port != dotted {
            return Err(row.error(port_column, format!("{text:?} names another port")));
        }
        let side = row.text(side_column).map(|text| {
            let side =
                SIDES.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
            side.ok_or_else(|| row.error(side_column, format!("{text:?} is not north, east, south or west")))
        });
        let (side, block) = (side.transpose()?, &mut self.all[place]);
        let is_across = side.is_some_and(|side| matches!(Side::ALL[side], Side::North | Side::South));
        let length = if is_across { block.width } else { block.height };
        let offset = row.number(offset_column, 0..=side.map_or(u32::MAX, |_| length.saturating_sub(1)))?;
        if let (Some(id), Some(side), Some(offset)) = (port, side, offset)
            && block.ports.iter().all(|port| port.id != id)
        {
            block.ports.push(Port::new(id, Side::ALL[side], offset));
        }
        Ok(End { row, columns, block: place, port, side, offset })
    }

    /// The block and the name of an end's port, if nothing says where that port is.
    pub fn unplaced_port<'t>(&self, end: &End<'t>) -> Option<(usize, &'t str)> {
        // Where a block has ports of its own, another name is a typing error.
        let is_unplaced = |id: &&str| {
            self.given[end.block].ports.is_empty()
                && self.all[end.block].ports.iter().all(|port| port.id != *id)
        };
        end.port.filter(is_unplaced).map(|id| (end.block, id))
    }

    /// An end's terminal, and what to call it. Every end has been read first.
    pub fn terminal(&mut self, end: &End) -> Result<(Terminal, String), Error> {
        let is_unplaced = self.unplaced_port(end).is_some();
        let (&End { row, offset, .. }, block) = (end, &mut self.all[end.block]);
        let [block_column, port_column, side_column, offset_column] = end.columns;
        let side = end.side.map(|side| (Side::ALL[side], SIDES[side][0]));
        let port = match (end.port.filter(|_| !is_unplaced), side, offset) {
            (None, side, None) => {
                let terminal =
                    side.map_or(Terminal::block(&block.id), |(side, _)| Terminal::side(&block.id, side));
                let place = end.port.or(side.map(|(_, name)| name));
                return Ok((
                    terminal,
                    place.map_or(block.id.clone(), |place| format!("{}.{place}", block.id)),
                ));
            }
            (None, None, Some(_)) => {
                return Err(row.error(offset_column, format!("an offset needs a `{side_column}`")));
            }
            (None, Some((side, name)), Some(offset)) => {
                port_at(block, side, offset, format!("{name}{offset}"))
            }
            (Some(id), side, offset) => {
                let column = if row.text(port_column).is_some() { port_column } else { block_column };
                let known = block.ports.iter().find(|port| port.id == id);
                let port = known
                    .ok_or_else(|| row.error(column, format!("block {:?} has no port {id:?}", block.id)))?;
                if side.is_some_and(|(side, _)| side != port.side)
                    || offset.is_some_and(|it| it != port.offset)
                {
                    return Err(
                        row.error(column, format!("port {id:?} is not at this row's side and offset"))
                    );
                }
                id.to_owned()
            }
        };
        Ok((Terminal::port(&block.id, &port), format!("{}.{port}", block.id)))
    }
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
