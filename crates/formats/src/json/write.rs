//! JSON with one item a line.

use std::io::{self, Write};

use blockroute::world::Drawing;
use blockroute::{Problem, Route, Routing};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Fewer are not worth starting threads for.
const MANY_ROUTES: usize = 1024;
/// The routes that are held as text at once, and that one thread takes of them.
const BATCH: usize = 1024;
const TASK: usize = 32;

/// Writes a problem, with one block, obstacle or net a line.
pub fn write_problem(problem: &Problem) -> String {
    write(problem)
}

/// Writes a drawing, with one wire a line.
pub fn write_drawing(drawing: &Drawing) -> String {
    write(drawing)
}

/// Writes a routing, with one net a line so that two routings diff well.
pub fn write_routing(routing: &Routing) -> String {
    let mut bytes = Vec::new();
    stream_routing(routing, &mut bytes).expect("plain data always serializes into memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Writes what [`write_routing`] gives, without holding all of it in memory.
///
/// # Errors
///
/// Those of `out`.
pub fn stream_routing(routing: &Routing, out: &mut dyn Write) -> io::Result<()> {
    let mut frame = Routing::default();
    (frame.unrouted, frame.summary) = (routing.unrouted.clone(), routing.summary);
    let frame = write(&frame);
    let Some((head, tail)) = frame.split_once('[').filter(|_| !routing.routes.is_empty()) else {
        return out.write_all(frame.as_bytes());
    };
    // The routes are nearly all of it, and are written on all threads.
    let fill = |(routes, text): (&[Route], &mut Vec<u8>)| {
        text.clear();
        routes.iter().try_for_each(|route| {
            text.extend(b",\n    ");
            serde_json::to_writer(&mut *text, route)
        })
    };
    let mut texts = vec![Vec::new(); BATCH / TASK];
    out.write_all(head.as_bytes())?;
    for (number, batch) in routing.routes.chunks(BATCH).enumerate() {
        match routing.routes.len() {
            ..MANY_ROUTES => batch.chunks(TASK).zip(&mut texts).try_for_each(fill)?,
            _ => batch.par_chunks(TASK).zip(&mut texts).try_for_each(fill)?,
        }
        if number == 0 {
            texts[0][0] = b'[';
        }
        texts[..batch.len().div_ceil(TASK)].iter().try_for_each(|text| out.write_all(text))?;
    }
    write!(out, "\n  {tail}")
}

fn write(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, ItemPerLine::default());
    value.serialize(&mut serializer).expect("plain data always serializes into memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Gives a line to each key of the outermost object, and to each item of the lists directly in it.
#[derive(Default)]
struct ItemPerLine {
    depth: usize,
    list_has_items: bool,
}

impl Formatter for ItemPerLine {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.depth == 1 { out.write_all(b"\n  ") } else { Ok(()) }
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}\n" } else { b"}" })
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.depth == 2 {
            self.list_has_items = true;
            out.write_all(b"\n    ")?;
        }
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        if self.depth == 1 && std::mem::take(&mut self.list_has_items) {
            out.write_all(b"\n  ")?;
        }
        out.write_all(b"]")
    }
}
