//! Finds the cause of each open connection.

use super::advice::{Hope, fitting_widths, helped_by_vias};
use super::reach::{Reach, Scout};
use super::walls::{Walls, round_area, round_pad};
use crate::engine::{Contest, Solution};
use crate::geometry::{Point, Segment, Spot};
use crate::grid::{Copper, Grid, Piece};
use crate::items::{Item, Source, all_layers};
use crate::model::{Cause, Open};
use crate::tuning;
use crate::validated::Design;
use crate::verify::Missing;

/// An open connection, with the nets whose wiring stands in its way.
pub(crate) struct Blame {
    pub open: Open,
    pub nets: Vec<u32>,
}

/// A cause, the end that is at fault, and the fixed things that are in the way.
type Found<'a> = (Cause, usize, Walls<'a>);

struct Explainer<'a> {
    design: &'a Design<'a>,
    copper: &'a Copper<'a>,
    solution: &'a Solution,
    scout: Scout<'a>,
}

impl<'a> Explainer<'a> {
    fn cause(&mut self, net: u32, ends: [usize; 2], pads: [&Item; 2]) -> Found<'a> {
        let design = self.design;
        if let Some(end) = (0..2).find(|&end| self.scout.access_points(ends[end]).next().is_none()) {
            let (cause, walls) = self.no_exit(pads[end]);
            return (cause, end, walls);
        }
        let state = &self.solution.states[net as usize];
        let island = |terminal: usize| state.terminals[terminal - design.nets[net as usize].start].island;
        let line = Segment(pads[0].bounds.centre(), pads[1].bounds.centre());
        let contests: Vec<Contest> =
            self.solution.contests.iter().filter(|contest| contest.net == net).copied().collect();
        if island(ends[0]) == island(ends[1]) && !contests.is_empty() {
            return self.contested(line, &contests);
        }
        let (layers, all) = (design.rules.nets[net as usize].layers, all_layers(design.rules.board));
        match self.scout.reach(layers, ends) {
            Reach::Way(way) => self.contested(line, &self.contests_along(net, &way)),
            Reach::Pocket(end, area) => {
                let shares_no_layer = || {
                    self.scout
                        .access_points(ends[1 - end])
                        .all(|access| area.iter().all(|spot| spot.layer != access.layer))
                };
                if design.rules.nets[net as usize].padstacks.is_empty() && shares_no_layer()
                    || layers != all && matches!(self.scout.reach(all, ends), Reach::Way(_))
                {
                    return (
                        Cause::WalledIn { items: Vec::new(), fits: None, takes_via: false },
                        end,
                        Walls::default(),
                    );
                }
                let (end, area) = self.scout.inner_pocket(layers, ends, end, area);
                let walls =
                    round_area(self.scout.grid, net, &area, [line.0, line.1][end], self.least_width(net));
                (self.walled_in(&walls), end, walls)
            }
            Reach::Unknown => (Cause::Missing, 0, Walls::default()),
        }
    }

    fn least_width(&self, net: u32) -> f64 {
        2.0 * self.design.rules.rule_set_of(net).least_radii.iter().copied().fold(f64::MAX, f64::min)
    }

    fn names(&self, walls: &Walls<'_>) -> Vec<String> {
        let mut names = Vec::new();
        for name in walls.items.iter().map(|item| item.describe(self.design.rules.board)) {
            names.extend((names.len() < tuning::MOST_NAMED && !names.contains(&name)).then_some(name));
        }
        names
    }

    fn walled_in(&self, walls: &Walls<'_>) -> Cause {
        if walls.items.is_empty() {
            Cause::Missing
        } else {
            Cause::WalledIn { items: self.names(walls), fits: None, takes_via: false }
        }
    }

    fn no_exit(&self, pad: &Item) -> (Cause, Walls<'a>) {
        let (design, width) = (self.design, self.least_width(pad.net));
        if !design.is_on_board(pad.bounds.centre()) {
            return (Cause::OffBoard, Walls::default());
        }
        if let Some(walls) = round_pad(design, pad, width, tuning::PITCHES_TO_LEAVE) {
            return (Cause::NoExit { width, fits: None, takes_via: false, items: self.names(&walls) }, walls);
        }
        // A neck may leave the pad, but has to reach a place where the class's width fits.
        let full = 2.0 * self.scout.grid.maps(pad.net).full.gauge.radii[pad.layers.trailing_zeros() as usize];
        let walls = [width, full]
            .into_iter()
            .find_map(|width| round_pad(design, pad, width, tuning::PITCHES_TO_GET_AWAY));
        let walls = walls
            .map(|walls| Walls { gap: if walls.gap < width { walls.gap } else { 0.0 }, ..walls })
            .unwrap_or_default();
        (self.walled_in(&walls), walls)
    }

    /// Where other nets' new copper lies on a way that fixed things leave open.
    fn contests_along(&self, net: u32, way: &[Spot]) -> Vec<Contest> {
        let (grid, mut contests) = (self.scout.grid, Vec::new());
        for step in way.windows(2) {
            let (segment, layer) =
                (Segment(grid.lattice.point(step[0]), grid.lattice.point(step[1])), step[0].layer.into());
            let piece = match grid.maps(net).vias.last() {
                Some(vias) if step[0].layer != step[1].layer => Piece::via(net, segment.0, vias.gauge.radius),
                _ => Piece::track(net, layer, segment, grid.maps(net).full.gauge.radii[layer]),
            };
            self.copper.any_conflict(&piece, |other| {
                contests.extend((other.net != net).then_some(Contest {
                    net,
                    rival: other.net,
                    at: segment.0,
                    layer,
                }));
                false
            });
        }
        contests
    }

    fn contested(&self, line: Segment, contests: &[Contest]) -> Found<'a> {
        let (design, board) = (self.design, self.design.rules.board);
        let off_line = |at: Point| line.nearest(at).distance(at);
        let Some(&Contest { at, layer, .. }) =
            contests.iter().min_by(|a, b| off_line(a.at).total_cmp(&off_line(b.at)))
        else {
            return (Cause::Missing, 0, Walls::default());
        };
        let near =
            contests.iter().filter(|other| other.at.distance(at) < tuning::RIVAL_PITCHES * design.pitch);
        let mut rivals: Vec<u32> = near.map(|contest| contest.rival).collect();
        rivals.sort_unstable();
        rivals.dedup();
        let nets = rivals
            .iter()
            .take(tuning::MOST_NAMED)
            .map(|&rival| board.nets[rival as usize].name.clone())
            .collect();
        let near = design.near(Segment(at, at), tuning::BYSTANDER_PITCHES * design.pitch, u32::MAX);
        let items = near.into_iter().map(|id| &design.items[id as usize]).collect();
        (Cause::Contested { nets, at, layer: board.layers[layer].name.clone() }, 0, Walls { items, gap: 0.0 })
    }
}

/// Gives each connection that the check misses its cause. Those that no time is left for keep the check's.
pub(crate) fn explain(
    grid: &Grid<'_>,
    copper: &Copper<'_>,
    solution: &Solution,
    missing: Vec<Missing>,
) -> Vec<Blame> {
    let (design, board) = (grid.design, grid.design.rules.board);
    let mut places = vec![None; board.pads.len()];
    for (index, terminal) in design.terminals.iter().enumerate() {
        for item in terminal.items.iter().rev().map(|&id| &design.items[id as usize]) {
            if let Source::Pad(pad) = item.source {
                places[pad] = Some((index, item));
            }
        }
    }
    let mut explainer = Explainer { design, copper, solution, scout: Scout::new(grid) };
    let (mut blames, mut hopes, mut hopeful) = (Vec::new(), Vec::new(), Vec::new());
    for Missing { mut open, net, pads } in missing {
        let mut nets = Vec::new();
        if let Some([from, to]) = pads
            && let (Some(a), Some(b)) = (places[from], places[to])
            && a.0 != b.0
            && !design.deadline.is_due()
        {
            let (cause, end, walls) = explainer.cause(net as u32, [a.0, b.0], [a.1, b.1]);
            if !design.deadline.is_due() {
                open = Open {
                    cause,
                    ..Missing::between(board, net, if end == 0 { [from, to] } else { [to, from] }).open
                };
                nets.extend(walls.items.iter().filter(|item| item.is_wiring()).map(|item| item.net));
                hopes.push(Hope { ends: [a.0, b.0], gap: walls.gap });
                hopeful.push(blames.len());
            }
        }
        blames.push(Blame { open, nets });
    }
    let mut shut_in = Vec::new();
    for (hope, width) in fitting_widths(design, solution.repair_step, &hopes).into_iter().enumerate() {
        if let Cause::NoExit { fits, items, .. } | Cause::WalledIn { fits, items, .. } =
            &mut blames[hopeful[hope]].open.cause
        {
            *fits = width;
            shut_in.extend((width.is_none() && !items.is_empty()).then_some(hope));
        }
    }
    for hope in helped_by_vias(design, solution.repair_step, &hopes, shut_in) {
        if let Cause::NoExit { takes_via, .. } | Cause::WalledIn { takes_via, .. } =
            &mut blames[hopeful[hope]].open.cause
        {
            *takes_via = true;
        }
    }
    blames
}
