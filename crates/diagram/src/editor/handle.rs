//! The editor's state, and the calls that read it.

use blockroute_core::{HashMap, Homes, Options, Stats};

use super::history::{History, Paths};
use super::shown::Shown;
use crate::engine::clock::Clock;
use crate::engine::labels::Labels;
use crate::engine::router::Diagnoses;
use crate::geometry::order::{distinct, sorted};
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::model::connection::{Connection, Point};
use crate::model::diagram::Diagram;
use crate::model::drawing::{Drawing, Failure, Wire};
use crate::model::error::Error;
use crate::model::shape::Shape;
use crate::model::validate;
use crate::pen::{PathStyle, Pen};
use crate::search::worker::Worker;
use crate::validated::scene::Scene;

/// A long-lived handle that follows edits to a diagram, and moves only the wires that must move.
///
/// An edit changes the diagram at once, or is refused and changes nothing. The wires follow at the
/// next [`reroute`](Self::reroute), whose work depends on the edit and not on the diagram's size.
///
/// ```
/// use blockroute_diagram::Options;
/// use blockroute_diagram::{Connection, Diagram, DiagramEditor, End, Shape};
///
/// let mut diagram = Diagram::default();
/// diagram.shapes = vec![Shape::new("pump", 0.0, 0.0, 60.0, 40.0), Shape::new("tank", 200.0, 0.0, 60.0, 40.0)];
/// diagram.connections = vec![Connection::new("feed", [End::shape("pump"), End::shape("tank")])];
/// let mut editor = DiagramEditor::new(diagram, Options::default())?;
///
/// editor.move_shape("tank", 200.0, 120.5)?;
/// assert_eq!(editor.reroute().changed, ["feed"]);
/// editor.undo();
/// assert_eq!(editor.paths("feed").unwrap(), [[[60.0, 20.0], [200.0, 20.0]]]);
/// # Ok::<(), blockroute_diagram::Error>(())
/// ```
#[derive(Debug)]
pub struct DiagramEditor {
    pub(super) scene: Scene,
    pub(super) options: Options,
    pub(super) worker: Worker,
    pub(super) labels: Labels,
    pub(super) diagnoses: Diagnoses,
    /// By link, what the caller was last told.
    pub(super) shown: Vec<Option<Shown>>,
    /// The places in the first diagram's lists of its bodies, and of its links.
    pub(super) listed: [Vec<usize>; 2],
    /// The largest number that the diagram has held.
    pub(super) largest: f64,
    pub(super) pending: Pending,
    /// Where shapes have come since labels were last placed.
    pub(super) label_areas: Vec<Rect>,
    /// The links to check when the wires are next shown, though they have not moved.
    pub(super) suspects: Vec<usize>,
    pub(super) homes: Homes<usize, Point>,
    /// The links that edits have disturbed since the last tidy.
    pub(super) untidy: Vec<usize>,
    pub(super) history: History,
    pub(super) stats: Stats,
}

/// What has been edited since the wires were last brought up to date.
#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    /// Where shapes have come or gone.
    pub areas: Vec<Rect>,
    /// Where wires may have lost the right to share.
    pub doubts: Vec<Rect>,
    /// The links that have been lifted.
    pub links: Vec<usize>,
    /// Those that have only been locked as they are drawn, which disturbs nothing.
    pub locks: Vec<usize>,
    /// Wires to try for links, in place of those last shown.
    pub offers: HashMap<usize, Paths>,
    /// The links whose offers are stretched.
    pub stretched: Vec<usize>,
}

impl Pending {
    /// Ascending.
    pub fn lifted(&self) -> Vec<usize> {
        distinct(&[&self.links[..], &self.locks].concat())
    }

    pub fn is_empty(&self) -> bool {
        self.areas.is_empty() && self.doubts.is_empty() && self.links.is_empty() && self.locks.is_empty()
    }
}

impl DiagramEditor {
    /// Routes a diagram as [`route`](crate::route) does, and keeps it for editing.
    ///
    /// # Errors
    ///
    /// If the diagram is invalid.
    pub fn new(diagram: Diagram, options: Options) -> Result<Self, Error> {
        Self::with_drawing(diagram, &Drawing::default(), options)
    }

    /// Starts from a stored drawing. Its wires that are still legal stay, and the others are routed.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new). Nothing in `previous` is an error.
    pub fn with_drawing(diagram: Diagram, previous: &Drawing, options: Options) -> Result<Self, Error> {
        let clock = Clock::new(&options, diagram.connections.len());
        let (largest, scene) = (validate::diagram(&diagram)?, Scene::new(&diagram));
        let bodies = diagram.shapes.iter().filter_map(|shape| scene.bodies.find(&shape.id));
        let links: Vec<usize> =
            diagram.connections.iter().filter_map(|it| scene.links.find(&it.id)).collect();
        let mut editor = Self {
            listed: [places(&bodies.collect::<Vec<_>>()), places(&links)],
            labels: Labels::new(&scene),
            scene,
            options: options.clone(),
            worker: Worker::default(),
            diagnoses: Diagnoses::default(),
            shown: Vec::new(),
            largest,
            pending: Pending { links, ..Pending::default() },
            label_areas: Vec::new(),
            suspects: Vec::new(),
            homes: Homes::default(),
            untidy: Vec::new(),
            history: History::default(),
            stats: Stats::default(),
        };
        editor.start(previous, &clock);
        Ok(editor)
    }

    /// A copy of the diagram, with every edit so far.
    pub fn diagram(&self) -> Diagram {
        let Scene { bodies, links, rules, .. } = &self.scene;
        Diagram {
            rules: rules.clone(),
            shapes: self
                .in_order(0, &bodies.indexes())
                .iter()
                .map(|&body| bodies[body].shape.clone())
                .collect(),
            connections: self
                .in_order(1, &links.indexes())
                .iter()
                .map(|&link| links[link].connection.clone())
                .collect(),
        }
    }

    /// A copy of the drawing as of the last [`reroute`](Self::reroute). To follow a drag, read the
    /// [`paths`](Self::paths) of the connections in its changes instead.
    pub fn drawing(&self) -> Drawing {
        let mut drawing = Drawing { stats: self.stats, ..Drawing::default() };
        for link in self.in_order(1, &(0..self.shown.len()).collect::<Vec<_>>()) {
            match self.outcome(link).cloned() {
                Some(Ok(wire)) => drawing.wires.push(wire),
                Some(Err(failure)) => drawing.unrouted.push(failure),
                None => {}
            }
        }
        drawing
    }

    /// The shape with this id.
    pub fn shape(&self, id: &str) -> Option<&Shape> {
        self.scene.shape(id)
    }

    /// The connection with this id.
    pub fn connection(&self, id: &str) -> Option<&Connection> {
        self.scene.links.find(id).map(|link| &self.scene.links[link].connection)
    }

    /// A connection's wire as of the last [`reroute`](Self::reroute), if it has one.
    pub fn wire(&self, id: &str) -> Option<&Wire> {
        self.outcome(self.scene.links.find(id)?)?.as_ref().ok()
    }

    /// The paths of that [`wire`](Self::wire).
    pub fn paths(&self, id: &str) -> Option<&[Vec<Point>]> {
        self.wire(id).map(|wire| wire.paths.as_slice())
    }

    /// Why a connection has no wire, and its fallback.
    pub fn failure(&self, id: &str) -> Option<&Failure> {
        self.outcome(self.scene.links.find(id)?)?.as_ref().err()
    }

    /// The `d` of an SVG path for a connection's wire, which hops over those that it crosses, or for
    /// its fallback.
    pub fn path_data(&self, id: &str, style: PathStyle) -> Option<String> {
        let link = self.scene.links.find(id)?;
        let paths = self.outcome(link)?.as_ref().map_or_else(|failure| &failure.fallback, |wire| &wire.paths);
        let near = paths.iter().flat_map(|path| legs(path)).flat_map(|leg| self.scene.link_index.find(&leg));
        let others = distinct(&near.collect::<Vec<_>>())
            .into_iter()
            .flat_map(|other| self.shown_paths(other))
            .map(Vec::as_slice);
        Some(Pen::new(style, others).path_data(paths))
    }

    /// How the last call that routed went.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The options of each call that routes. A time limit holds for each call alone.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces the options, say for a fresh [`Cancel`](crate::Cancel). No wire moves because of it.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    pub(super) fn outcome(&self, link: usize) -> Option<&Result<Wire, Failure>> {
        self.shown.get(link)?.as_ref().map(|shown| &shown.outcome)
    }

    pub(super) fn shown_paths(&self, link: usize) -> &[Vec<Point>] {
        self.outcome(link).and_then(|outcome| outcome.as_ref().ok()).map_or(&[], |wire| &wire.paths)
    }

    /// Bodies (0) or links (1) as they were listed, and then as they were added.
    pub(super) fn in_order(&self, list: usize, indexes: &[usize]) -> Vec<usize> {
        sorted(indexes, |&index| [*self.listed[list].get(index).unwrap_or(&index) as f64, 0.0])
    }
}

/// Where each index stands in a list that has each once.
fn places(indexes: &[usize]) -> Vec<usize> {
    let mut places = vec![0; indexes.len()];
    indexes.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    places
}
