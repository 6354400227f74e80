//! Writes and reads sessions.

use std::borrow::Cow;
use std::fmt::Write as _;

use blockroute_pcb::{Hold, Point, Shape, Wiring};

use super::design::Design;
use super::parts::Library;
use super::syntax::parse;
use super::wiring::{WiringReader, nets_by_name};
use crate::Error;

/// A session's steps are no longer than this, in millimetres, and no shorter than needed.
const STEPS: [f64; 2] = [1e-4, 1e-6];

struct Writer<'a> {
    design: &'a Design,
    /// The steps in a millimetre.
    scale: f64,
    quote: char,
    text: String,
}

macro_rules! put {
    ($writer:expr, $depth:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        let _ = writeln!($writer.text, "{:indent$}{line}", "", indent = 2 * $depth);
    }};
}

impl Writer<'_> {
    fn name<'n>(&self, name: &'n str) -> Cow<'n, str> {
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || ".+$".contains(c));
        if is_plain { name.into() } else { format!("{0}{name}{0}", self.quote).into() }
    }

    fn steps(&self, millimetres: f64) -> i64 {
        (millimetres * self.scale).round() as i64
    }

    fn point(&self, point: Point) -> String {
        format!("{} {}", self.steps(point.x), self.steps(point.y))
    }

    /// One point a line, since Eagle's importer reads by lines.
    fn shape(&mut self, depth: usize, kind: &str, layer: usize, radius: f64, points: &[Point]) {
        let start = format!(
            "({kind} {} {}",
            self.name(&self.design.board.layers[layer].name),
            self.steps(2.0 * radius)
        );
        if kind == "circle" {
            return put!(self, depth, "{start} {})", self.point(points[0]));
        }
        put!(self, depth, "{start}");
        points.iter().for_each(|&point| put!(self, depth + 1, "{}", self.point(point)));
        put!(self, depth, ")");
    }

    fn any_shape(&mut self, depth: usize, layer: usize, shape: &Shape) {
        let kind = if shape.is_filled {
            "polygon"
        } else if shape.points.len() == 1 {
            "circle"
        } else {
            "path"
        };
        self.shape(depth, kind, layer, shape.radius, &shape.points);
        for window in &shape.windows {
            put!(self, depth, "(window");
            self.shape(depth + 1, "polygon", layer, 0.0, window);
            put!(self, depth, ")");
        }
    }

    fn padstacks(&mut self, wiring: &Wiring) {
        let padstacks = self.design.board.padstacks.iter().enumerate();
        for (_, padstack) in
            padstacks.filter(|(index, _)| wiring.vias.iter().any(|via| via.padstack == *index))
        {
            put!(self, 3, "(padstack {}", self.name(&padstack.name));
            for (layer, shape) in &padstack.copper {
                put!(self, 4, "(shape");
                self.any_shape(5, *layer, shape);
                put!(self, 4, ")");
            }
            put!(self, 4, "(attach off)");
            put!(self, 3, ")");
        }
    }

    fn nets(&mut self, wiring: &Wiring) {
        let (design, board) = (self.design, &self.design.board);
        let mut nets = vec![(Vec::new(), Vec::new(), Vec::new()); board.nets.len() + 1];
        let place = |net: Option<usize>| net.unwrap_or(board.nets.len());
        wiring
            .tracks
            .iter()
            .filter(|track| track.hold != Hold::Fixed)
            .for_each(|track| nets[place(track.net)].0.push(track));
        wiring
            .vias
            .iter()
            .filter(|via| via.hold != Hold::Fixed)
            .for_each(|via| nets[place(via.net)].1.push(via));
        design.wired_planes.iter().for_each(|plane| nets[plane.net].2.push(plane));
        for (net, (tracks, vias, planes)) in
            nets.iter().enumerate().filter(|(_, net)| net.0.len() + net.1.len() + net.2.len() > 0)
        {
            put!(self, 3, "(net {}", self.name(board.nets.get(net).map_or("", |net| &net.name)));
            for track in tracks {
                put!(self, 4, "(wire");
                self.shape(5, "path", track.layer, track.width / 2.0, &track.points);
                self.close_wiring(track.hold);
            }
            for plane in planes {
                put!(self, 4, "(wire");
                self.any_shape(5, plane.layer, &plane.shape);
                self.close_wiring(Hold::Free);
            }
            for via in vias {
                put!(
                    self,
                    4,
                    "(via {} {}",
                    self.name(&board.padstacks[via.padstack].name),
                    self.point(via.at)
                );
                self.close_wiring(via.hold);
            }
            put!(self, 3, ")");
        }
    }

    fn close_wiring(&mut self, hold: Hold) {
        if hold == Hold::Protected {
            put!(self, 5, "(type protect)");
        }
        put!(self, 4, ")");
    }
}

impl Design {
    /// The design's own steps, unless they are too long to hold new wiring, or its own, as it is.
    fn steps_in_unit(&self) -> f64 {
        let (named, mut steps) = (self.resolution.0.millimetres, self.resolution.1.round());
        let unit = named * self.stretch;
        let Wiring { tracks, vias, .. } = &self.board.wiring;
        let points = || tracks.iter().flat_map(|track| &track.points).chain(vias.iter().map(|via| &via.at));
        let lengths =
            || points().flat_map(|point| [point.x, point.y]).chain(tracks.iter().map(|track| track.width));
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-3;
        while named / steps > STEPS[0] * 1.01
            || named / steps > STEPS[1] * 5.0 && !lengths().all(|length| is_whole(length / unit * steps))
        {
            steps *= 10.0;
        }
        steps
    }

    /// A session that holds `wiring`, but for what is [fixed](Hold::Fixed), which the CAD tool keeps.
    ///
    /// # Panics
    /// If the wiring has a net, layer or padstack that the board lacks.
    pub fn write_session(&self, wiring: &Wiring) -> String {
        let (board, unit, steps) = (&self.board, self.resolution.0, self.steps_in_unit());
        let names = || {
            board
                .nets
                .iter()
                .map(|net| &net.name)
                .chain(board.layers.iter().map(|layer| &layer.name))
                .chain(board.padstacks.iter().map(|via| &via.name))
        };
        let quote = "\"'$`|^".chars().find(|&quote| names().all(|name| !name.contains(quote))).unwrap_or('"');
        let scale = steps / (unit.millimetres * self.stretch);
        let mut writer = Writer { design: self, scale, quote, text: String::new() };
        let name = self.name.rsplit(['/', '\\']).next().unwrap_or_default().replace(['"', '\''], "_");
        put!(writer, 0, "(session \"{}.ses\"", name.strip_suffix(".dsn").unwrap_or(&name));
        put!(writer, 1, "(base_design \"{name}\")");
        put!(writer, 1, "(placement\n    (resolution {} {steps})\n  )", unit.name);
        put!(writer, 1, "(was_is\n  )");
        put!(writer, 1, "(routes");
        put!(writer, 2, "(resolution {} {steps})", unit.name);
        put!(writer, 2, "(parser");
        if quote != '"' {
            put!(writer, 3, "(string_quote {quote})");
            put!(writer, 3, "(space_in_quoted_tokens on)");
        }
        put!(writer, 3, "(host_cad blockroute)");
        put!(writer, 2, ")");
        put!(writer, 2, "(library_out");
        writer.padstacks(wiring);
        put!(writer, 2, ")");
        put!(writer, 2, "(network_out");
        writer.nets(wiring);
        writer.text + "    )\n  )\n)\n"
    }

    /// The wiring that the board has once a CAD tool has imported a session: the session's, and what is
    /// fixed. Padstacks that only the session defines are added to the board.
    ///
    /// # Errors
    /// If the file is malformed, or names a net, layer or padstack that the design lacks.
    pub fn read_session(&mut self, bytes: &[u8]) -> Result<Wiring, Error> {
        let mut wiring = parse(bytes, "session", |root, _| {
            let routes = root.all("routes").next().ok_or_else(|| root.fault("(routes ...) is missing"))?;
            let (unit, steps) = routes.resolution()?;
            let (scale, nets) = (unit.millimetres * self.stretch / steps, nets_by_name(&self.board));
            let library = Library::read(routes.one("library_out"), &self.board.layers, scale)?;
            let mut reader = WiringReader::new(&library, &nets);
            for net in routes.one("network_out").all("net") {
                reader.read(net, net.word(0, "the name")?, &mut self.board, scale)?;
            }
            Ok(reader.wiring)
        })?;
        let Wiring { tracks, vias, .. } = &self.board.wiring;
        wiring.tracks.extend(tracks.iter().filter(|track| track.hold == Hold::Fixed).cloned());
        wiring.vias.extend(vias.iter().filter(|via| via.hold == Hold::Fixed).cloned());
        Ok(wiring)
    }
}
