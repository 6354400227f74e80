//! JSON with one item a line.

use std::io::{self, Write};

use blockroute::{Problem, Route, Routing};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Fewer are not worth starting threads for.
const ROUTES_A_TASK: usize = 4096;

/// Writes a problem, with one block, obstacle or net a line.
pub fn write_problem(problem: &Problem) -> String {
    write(problem)
}

/// Writes a routing, with one net a line so that two routings diff well.
pub fn write_routing(routing: &Routing) -> String {
    let mut frame = Routing::default();
    (frame.unrouted, frame.summary) = (routing.unrouted.clone(), routing.summary);
    let frame = write(&frame);
    let Some((head, tail)) = frame.split_once('[').filter(|_| !routing.routes.is_empty()) else {
        return frame;
    };
    // The routes are nearly all of it, and are written on all threads.
    let lines = |routes: &[Route]| {
        let mut bytes = Vec::new();
        for route in routes {
            bytes.extend(b",\n    ");
            serde_json::to_writer(&mut bytes, route).expect("plain data always serializes into memory");
        }
        String::from_utf8(bytes).expect("JSON is UTF-8")
    };
    let parts: Vec<String> = match routing.routes.len() {
        ..ROUTES_A_TASK => vec![lines(&routing.routes)],
        _ => routing.routes.par_chunks(ROUTES_A_TASK / 8).map(lines).collect(),
    };
    let rest = parts[1..].iter().map(String::as_str);
    Vec::from_iter([head, "[", &parts[0][1..]].into_iter().chain(rest).chain(["\n  ", tail])).concat()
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
