//! Routes one net of a signal by itself, path by path, under the net's own rules.

use super::Window;
use super::aim::Spot;
use super::connect::Failure;
use super::find::{Miss, Query, Style};
use super::raster::flag;
use crate::board::{Link, Pad, PadKind};
use crate::geometry::{Axis, Point, Rect};

/// The most cells of the first terminal that are tried one by one.
const FIRST_CELLS: usize = 64;

/// One net's search for its paths.
struct Plan<'p> {
    member: usize,
    link: &'p Link,
    area: Rect,
    layers: u64,
    style: Style,
    /// For each terminal, where it may be met.
    terminals: Vec<Vec<Spot>>,
    waypoints: Vec<Vec<Spot>>,
}

fn loose(at: Point, stub: Option<Axis>) -> Spot {
    Spot { at, stub, anchored: false, origin: 0 }
}

impl Window<'_> {
    pub(super) fn connect_link(&mut self, member: usize, link: usize, style: Style) -> Result<(), Failure> {
        let paths = self.as_link(member, link, |window| window.plan_link(member, link, style))?;
        if self.count_victims(member, &paths) > style.victims {
            return Err(Failure::Crowded);
        }
        self.edit(member).wiring.add_link(link, &paths);
        paths.iter().for_each(|path| self.place(member, path));
        Ok(())
    }

    /// Runs `action` on the board as one link sees it: its fences down, its leads barred, and its
    /// signal's other wires and pins free to follow.
    pub(super) fn as_link<T>(
        &mut self,
        member: usize,
        link: usize,
        action: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        let others = wiring.branches.iter().filter(|branch| branch.link() != link);
        let through_pins =
            self.pad_cells(member, |pad| pad.kind == PadKind::Pin && pad.layers.low < pad.layers.high);
        let trunk: Vec<Point> = (others.flat_map(|branch| branch.cells.iter().copied()))
            .chain(through_pins.filter(|_| signal.pads.len() > 2))
            .filter(|&at| self.area.holds(at))
            .collect();
        let link = &signal.links[link];
        let fences = link.guide.as_ref().map_or(&[][..], |guide| &guide.fences);
        let pads: Vec<Pad> = link.pads.iter().map(|&pad| signal.pads[pad as usize]).collect();
        trunk.iter().for_each(|&at| self.raster.mark(at, flag::TRUNK));
        self.raster.set_fences(fences, true);
        let result = self.with_leads(&pads, action);
        self.raster.set_fences(fences, false);
        trunk.iter().for_each(|&at| self.raster.unmark(at, flag::TRUNK));
        result
    }

    /// Finds a link's paths, and lays none of them.
    pub(super) fn plan_link(
        &mut self,
        member: usize,
        at: usize,
        style: Style,
    ) -> Result<Vec<Vec<Point>>, Failure> {
        let signal = self.members[member].signal;
        let link = &signal.links[at];
        let (layers, fences, waypoints) = link
            .guide
            .as_ref()
            .map_or((u64::MAX, &[][..], &[][..]), |guide| (guide.layers, &guide.fences, &guide.waypoints));
        let pads = || link.pads.iter().map(|&pad| &signal.pads[pad as usize]);
        let focus = Rect::hull(pads().chain(waypoints).map(Pad::bounds));
        self.in_growing_box(member, focus, style, |window, area| {
            let spots = |pad: &Pad| {
                let mut spots = Vec::new();
                window.pad_spots(pad, area, layers, fences, loose(Point::new(0, 0, 0), None), &mut spots);
                spots
            };
            let mut terminals: Vec<Vec<Spot>> = pads().map(spots).collect();
            for (spots, &pad) in terminals.iter_mut().zip(&link.pads) {
                if let Some(taken) = window.port_cell(member, at, pad) {
                    spots.retain(|spot| spot.at == taken);
                }
            }
            let waypoints = waypoints.iter().map(spots).collect();
            window.plan_paths(&Plan { member, link, area, layers, style, terminals, waypoints })
        })
    }

    /// The cell at which another link has met a port, and so all must.
    fn port_cell(&self, member: usize, link: usize, pad: u32) -> Option<Point> {
        let (signal, wiring) = (self.members[member].signal, &self.members[member].track.wiring);
        if !wiring.by_link || !matches!(signal.pads[pad as usize].kind, PadKind::Port(_)) {
            return None;
        }
        wiring.branches.iter().filter(|branch| branch.link() != link).find_map(|branch| {
            let (pads, path) = (&signal.links[branch.link()].pads, branch.ends[1] as usize);
            (pads[path + 1] == pad)
                .then(|| branch.tip(1))
                .or_else(|| (path == 0 && pads[0] == pad).then(|| branch.tip(0)))
        })
    }

    /// The first terminal's cell is left to the search where it can be. It is fixed in turn where
    /// the second terminal wants the same cells, or where the free choice led into a pocket.
    fn plan_paths(&mut self, plan: &Plan<'_>) -> Result<Vec<Vec<Point>>, Miss> {
        let (first, pads) = (&plan.terminals[0], &plan.link.pads);
        // Waypoints could lead a path from a port back to it on another layer.
        let may_loop = pads[0] == pads[1] && first.iter().any(|spot| spot.stub.is_some());
        let is_contested = (may_loop || self.are_rivals(plan.member, pads[0], pads[1])) && first.len() > 1;
        let mut miss = Miss::Enclosed;
        if !is_contested {
            match self.plan_from(plan, first) {
                Err(failed)
                    if failed != Miss::Stopped
                        && first.len() > 1
                        && (pads.len() > 2 || !plan.waypoints.is_empty()) =>
                {
                    miss = failed
                }
                outcome => return outcome,
            }
        }
        let mut best: Option<(u64, Vec<Vec<Point>>)> = None;
        for start in first.iter().step_by(if is_contested && pads.len() == 2 {
            1
        } else {
            first.len().div_ceil(FIRST_CELLS)
        }) {
            match self.plan_from(plan, std::slice::from_ref(start)) {
                Ok(paths) => {
                    let victims = self.count_victims(plan.member, &paths) as u64;
                    let price = (victims << 40) + self.link_price(plan.member, plan.link, &paths);
                    if best.as_ref().is_none_or(|(least, _)| price < *least) {
                        best = Some((price, paths));
                    }
                }
                Err(Miss::Stopped) => return Err(Miss::Stopped),
                Err(Miss::Boxed) => miss = Miss::Boxed,
                Err(Miss::Enclosed) => {}
            }
        }
        best.map(|(_, paths)| paths).ok_or(miss)
    }

    /// Whether two pads of one net must end on different cells.
    fn are_rivals(&self, member: usize, a: u32, b: u32) -> bool {
        let pads = &self.members[member].signal.pads;
        a != b && pads[a as usize].block.is_some() && pads[a as usize].block == pads[b as usize].block
    }

    fn plan_from(&mut self, plan: &Plan<'_>, first: &[Spot]) -> Result<Vec<Vec<Point>>, Miss> {
        let (signal, pads) = (self.members[plan.member].signal, &plan.link.pads);
        let is_pin = |terminal: usize| signal.pads[pads[terminal] as usize].kind == PadKind::Pin;
        let sole = |spots: &[Spot]| if let [only] = spots { Some(only.at) } else { None };
        // The cell of each terminal that has been met, or that has no other.
        let mut met: Vec<Option<Point>> = plan.terminals.iter().map(|spots| sole(spots)).collect();
        met[0] = sole(first);
        let open_cells =
            |window: &Self, met: &[Option<Point>], terminal: usize, spots: &[Spot]| -> Vec<Spot> {
                let mut spots = spots.to_vec();
                for (other, cell) in
                    met.iter().enumerate().filter_map(|(other, cell)| Some((other, (*cell)?)))
                {
                    if window.are_rivals(plan.member, pads[other], pads[terminal]) {
                        spots.retain(|spot| spot.at != cell);
                    } else if other != terminal && pads[other] == pads[terminal] && !is_pin(terminal) {
                        spots.retain(|spot| spot.at == cell);
                    }
                }
                spots
            };
        let mut paths: Vec<Vec<Point>> = Vec::new();
        let mut joined = open_cells(self, &met, 0, first);
        for terminal in 1..pads.len() {
            let targets = open_cells(self, &met, terminal, &plan.terminals[terminal]);
            let waypoints = if terminal == 1 { &plan.waypoints[..] } else { &[] };
            let path = self.plan_path(plan, &joined, waypoints, &targets)?;
            if terminal == 1 {
                met[0] = Some(path[0]);
                joined.retain(|_| is_pin(0));
            }
            met[terminal] = path.last().copied();
            joined.extend(
                path.iter()
                    .map(|&at| loose(at, None))
                    .chain(targets.into_iter().filter(|_| is_pin(terminal))),
            );
            paths.push(path);
        }
        Ok(paths)
    }

    /// One path through waypoints. Each leg keeps off the earlier ones, and off the stops to come.
    fn plan_path(
        &mut self,
        plan: &Plan<'_>,
        sources: &[Spot],
        waypoints: &[Vec<Spot>],
        targets: &[Spot],
    ) -> Result<Vec<Point>, Miss> {
        let stops: Vec<&[Spot]> = waypoints.iter().map(Vec::as_slice).chain([targets]).collect();
        let mut path: Vec<Point> = Vec::new();
        for (leg, &stop) in stops.iter().enumerate() {
            let heading =
                path.windows(2).last().map(|step| step[0].axis_to(step[1])).filter(|&axis| axis != Axis::Z);
            let tip = path.pop().map(|at| [loose(at, heading)]);
            let later = stops[leg + 1..]
                .iter()
                .filter_map(|stop| if let [only] = stop { Some(only.at) } else { None });
            let avoid: Vec<Point> = later
                .filter(|&at| stop.iter().all(|spot| spot.at != at))
                .chain(path.iter().copied())
                .collect();
            let ends = [tip.as_ref().map_or(sources, |tip| tip), stop];
            let stop: Vec<Spot> = ends[1].iter().filter(|spot| !path.contains(&spot.at)).copied().collect();
            let Plan { member, area, layers, style, .. } = *plan;
            path.extend(self.find(&Query {
                member,
                ends: [ends[0], &stop],
                avoid: &avoid,
                area,
                layers,
                is_whole: true,
                style,
            })?);
        }
        Ok(path)
    }
}
