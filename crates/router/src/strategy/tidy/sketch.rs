//! One signal's wires as corners, and the straight pieces of them that can slide sideways.

use blockroute_core::Side;
use smallvec::SmallVec;
use tiny_sort::stable::sort_by_key;

use crate::geometry::{Cell, Point, Rect, oriented};
use crate::tuning::tidy::SIGHT;
use crate::validated::{Signal, SignalNet, Site, SiteKind};
use crate::wire::Wiring;

/// A straight piece of wire, as long as it goes, with all the paths that share it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bar {
    /// The axis that it runs along.
    pub along: usize,
    /// Its first and last cell on that axis.
    pub span: [i32; 2],
    /// Its place on the other axis.
    pub at: i32,
    pub layer: i32,
}

impl Bar {
    pub fn across(self) -> usize {
        1 - self.along
    }

    /// Its cell at `column` on its own axis, once it has slid `by` cells.
    pub fn point(self, column: i32, by: i32) -> Point {
        let [x, y] = oriented(self.along, column, self.at + by);
        Point::new(x, y, self.layer as u8)
    }

    /// The first and last place of `area` on the other axis.
    pub fn range(self, area: Rect) -> [i32; 2] {
        area.range(self.across())
    }

    fn holds(self, cell: Cell) -> bool {
        cell[self.across()] == self.at && self.faces([cell, cell])
    }

    /// Whether the bar would sweep a box if it slid far enough.
    fn faces(self, [low, high]: [Cell; 2]) -> bool {
        (low[2]..=high[2]).contains(&self.layer)
            && low[self.along] <= self.span[1]
            && self.span[0] <= high[self.along]
    }
}

/// What there is on one side of a bar.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// The cells that it can slide.
    pub free: i32,
    /// The distance to the nearest wire's middle or solid's edge, in half cells.
    pub gap: i32,
}

impl Room {
    pub fn limit(&mut self, free: i32, gap: i32) {
        (self.free, self.gap) = (self.free.min(free), self.gap.min(gap));
    }
}

/// A cell at which a bar ends, turns or branches.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub column: i32,
    /// Whether wire, or the stub into a block, leaves it to the lower and to the higher side.
    pub legs: [bool; 2],
}

/// How a bar hangs in its own signal.
pub(super) struct Play {
    pub joints: SmallVec<[Joint; 4]>,
    /// To the lower and to the higher side.
    pub rooms: [Room; 2],
}

impl Play {
    /// The steps that the signal gains for each cell that the bar slides to the higher side.
    pub fn slope(&self) -> i32 {
        self.joints.iter().map(|joint| i32::from(joint.legs[0]) - i32::from(joint.legs[1])).sum()
    }

    fn join(&mut self, column: i32, legs: [bool; 2]) {
        match self.joints.iter_mut().find(|joint| joint.column == column) {
            Some(joint) => joint.legs = [joint.legs[0] || legs[0], joint.legs[1] || legs[1]],
            None => self.joints.push(Joint { column, legs }),
        }
    }

    /// Keeps the bar off a box that lies wholly to one side. Tells whether it does lie there.
    fn keep_off(&mut self, bar: Bar, [low, high]: [Cell; 2]) -> bool {
        let distances = [bar.at - high[bar.across()], low[bar.across()] - bar.at];
        let side = distances.iter().position(|&distance| distance > 0);
        side.map(|side| self.rooms[side].limit(distances[side] - 1, 2 * distances[side])).is_some()
    }
}

/// One path of one net.
pub(super) struct Stroke<'a> {
    /// At least two, which are equal in a path of one cell.
    pub corners: SmallVec<[Cell; 8]>,
    /// The sites at its start and end. A later path starts on an earlier one instead.
    sites: [Option<&'a Site>; 2],
    is_fixed: bool,
    pub has_moved: bool,
}

impl Stroke<'_> {
    /// Each segment's lowest and highest corner.
    fn boxes(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.corners.windows(2).map(|ends| [ends[0].min(ends[1]), ends[0].max(ends[1])])
    }

    fn tip(&self, end: usize) -> Cell {
        self.corners[end * (self.corners.len() - 1)]
    }

    /// The site that one end meets, if that end is on `bar`.
    fn site_on(&self, bar: Bar, end: usize) -> Option<&Site> {
        self.sites[end].filter(|_| bar.holds(self.tip(end)))
    }
}

pub(super) struct Sketch<'a> {
    /// One for each branch.
    pub strokes: SmallVec<[Stroke<'a>; 1]>,
    /// The boxes of its pins and waypoints.
    marks: Vec<[Cell; 2]>,
}

impl<'a> Sketch<'a> {
    /// The wiring is by net.
    pub fn new(signal: &'a Signal, wiring: &Wiring) -> Self {
        let strokes = wiring.branches.iter().map(|branch| {
            let (net, number) = (&signal.nets[branch.net()], branch.ends[1] as usize);
            let site = |terminal: usize| &signal.sites[net.sites[terminal] as usize];
            let mut corners = SmallVec::from_iter(branch.path.corners().map(Point::cell));
            corners.resize(corners.len().max(2), corners[0]);
            Stroke {
                corners,
                sites: [(number == 0).then(|| site(0)), Some(site(number + 1))],
                is_fixed: branch.kept || net.is_locked() || number == 0 && branch.path.len() == 1,
                has_moved: false,
            }
        });
        let waypoints = signal.nets.iter().flat_map(SignalNet::waypoints);
        let pins = signal.sites.iter().chain(waypoints).filter(|site| site.kind == SiteKind::Pin);
        let marks =
            pins.map(|pin| [pin.layers.low, pin.layers.high].map(|z| [pin.area.x0, pin.area.y0, z.into()]));
        Self { strokes: strokes.collect(), marks: marks.collect() }
    }

    fn boxes(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.strokes.iter().flat_map(Stroke::boxes)
    }

    /// Each bar once.
    pub fn bars(&self) -> SmallVec<[Bar; 8]> {
        let pieces = self.boxes().filter_map(|[low, high]| {
            let along = (0..2).find(|&axis| low[axis] != high[axis])?;
            Some(Bar { along, span: [low[along], high[along]], at: low[1 - along], layer: low[2] })
        });
        let mut bars: SmallVec<[Bar; 8]> = pieces.collect();
        let line = |bar: &Bar| (bar.along, bar.layer, bar.at);
        sort_by_key(&mut bars, |bar| (line(bar), bar.span));
        bars.dedup_by(|next, bar| {
            let continues = line(next) == line(bar) && next.span[0] <= bar.span[1];
            if continues {
                bar.span[1] = bar.span[1].max(next.span[1]);
            }
            continues
        });
        bars
    }

    /// How far the signal itself lets a bar slide with no bend more or less, if it does at all.
    pub fn play(&self, bar: Bar) -> Option<Play> {
        let mut play = Play { joints: SmallVec::new(), rooms: [Room { free: SIGHT, gap: 2 * SIGHT }; 2] };
        if !self.marks.iter().all(|&mark| !bar.faces(mark) || play.keep_off(bar, mark)) {
            return None;
        }
        for stroke in &self.strokes {
            for segment @ [low, high] in stroke.boxes().filter(|&segment| bar.faces(segment)) {
                if play.keep_off(bar, segment) {
                    continue;
                }
                let lengths = [bar.at - low[bar.across()], high[bar.across()] - bar.at];
                if low[2] != high[2] || stroke.is_fixed && lengths.contains(&0) {
                    return None;
                }
                for side in (0..2).filter(|&side| lengths[side] > 0) {
                    play.rooms[side].limit(lengths[side] - 1, 2 * lengths[side] + 1);
                    play.join(low[bar.along], [side == 0, side == 1]);
                }
            }
            for end in (0..2).filter(|&end| bar.holds(stroke.tip(end))) {
                let column = stroke.tip(end)[bar.along];
                play.join(column, [false; 2]);
                let Some(site) = stroke.sites[end] else { continue };
                if let Some(side) = block_side(site, bar) {
                    play.join(column, [side == 0, side == 1]);
                    play.rooms[side].limit(0, 1);
                } else if let SiteKind::Beside(_) = site.kind {
                    let [first, last] = bar.range(site.area);
                    for (room, free) in play.rooms.iter_mut().zip([bar.at - first, last - bar.at]) {
                        room.limit(free, 2 * free + 1);
                    }
                } else {
                    return None;
                }
            }
        }
        Some(play)
    }

    /// Moves a bar within its [`play`](Self::play).
    pub fn slide(&mut self, bar: Bar, by: i32) {
        for stroke in &mut self.strokes {
            // An end that the bar draws away from its block stays behind.
            let stays =
                [0, 1].map(|end| stroke.site_on(bar, end).and_then(|site| block_side(site, bar)).is_some());
            let (tips, last) = ([0, 1].map(|end| stroke.tip(end)), stroke.corners.len() - 1);
            let turns = [1, last - 1].map(|next| bar.holds(stroke.corners[next]));
            for corner in stroke.corners.iter_mut().filter(|corner| bar.holds(**corner)) {
                corner[bar.across()] += by;
                stroke.has_moved = true;
            }
            for end in [1, 0].into_iter().filter(|&end| stays[end]) {
                if turns[end] {
                    stroke.corners.insert(end * (last + 1), tips[end]);
                } else {
                    stroke.corners[end * last] = tips[end];
                }
            }
            if stroke.corners.len() > 2 {
                stroke.corners.dedup();
            }
        }
    }
}

/// The side of a bar on which the block is, where the bar runs along the block and meets its site.
fn block_side(site: &Site, bar: Bar) -> Option<usize> {
    let [first, last] = bar.range(site.area);
    match (site.kind, bar.along) {
        (SiteKind::Port(Side::South), 0) | (SiteKind::Port(Side::East), 1) => Some(0),
        (SiteKind::Port(Side::North), 0) | (SiteKind::Port(Side::West), 1) => Some(1),
        (SiteKind::Beside(_), _) => [last < bar.at, bar.at < first].into_iter().position(|is_there| is_there),
        _ => None,
    }
}
