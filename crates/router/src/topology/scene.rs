//! One layer as walls, the ends of wires, and the links that are wanted between those.

use blockroute_core::{HashMap, HashSet, Side};

use crate::geometry::{Layers, Rect, RectIndex};
use crate::limits::SIDE;
use crate::rules::RuleSet;
use crate::validated::{Board, ShapeKind, Signal, Site, SiteKind, beside};
use crate::wire::{Gap, Wiring, find_gaps, near_pairs};

/// The owner of a wall that every wire must keep off.
pub(super) const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub area: Rect,
    /// The steps from it to the nearest cell that another's wire may have: 1, or the pitch for wire and pins.
    pub standoff: i32,
    pub owner: u32,
}

/// Where a wire may end.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub owner: u32,
    /// A waypoint is none.
    pub site: Option<u32>,
    /// A wall of the scene, on whose outline the wire ends.
    pub area: Rect,
    pub access: Access,
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    /// The area is one cell, from which the wire goes straight on to this one.
    Tip { root: [i32; 2] },
    /// The area is this block with its margin.
    Sides { block: Rect, only: Option<Side> },
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [u32; 2],
    /// It is one of several ways to join a tree's parts, and is dropped once they are joined.
    pub is_optional: bool,
}

pub(super) struct Scene {
    pub area: Rect,
    pub pitch: i32,
    /// Otherwise what does not fit here can go on another layer or cross, and is not forced.
    pub is_only_layer: bool,
    pub walls: Vec<Wall>,
    /// The obstacles that are open to some of the signals, with their numbers, and each such signal and number.
    pub fences: Vec<(Rect, u32)>,
    pub passes: HashSet<(u32, u32)>,
    pub ends: Vec<End>,
    pub links: Vec<Link>,
    /// The two ends at each waypoint.
    pub bridges: Vec<[u32; 2]>,
    /// The signals with waypoints, whose legs must not touch.
    pub chains: HashSet<u32>,
    /// The cells that waypoints' stems have taken.
    stems: HashSet<Rect>,
    /// For each block, the stems that have been chosen for trees.
    forks: HashMap<Option<u32>, Vec<Rect>>,
}

impl Scene {
    /// Where it `avoids_regions`, the dear ones that no wire ends in are walls.
    pub fn new<'w>(
        board: &Board,
        rules: &RuleSet,
        wirings: impl Fn(u32) -> &'w Wiring,
        signals: &[u32],
        layer: u8,
        avoids_regions: bool,
    ) -> Self {
        let (area, pitch) = (board.area, rules.footprint.pitch() as i32);
        let mut scene = Self {
            area,
            pitch,
            is_only_layer: board.layer_count() == 1 && !rules.footprint.is_crossable,
            walls: Vec::new(),
            fences: Vec::new(),
            passes: HashSet::default(),
            ends: Vec::new(),
            links: Vec::new(),
            bridges: Vec::new(),
            chains: HashSet::default(),
            stems: HashSet::default(),
            forks: HashMap::default(),
        };
        let fits = |signal: &Signal| {
            signal.layers() >> layer & 1 == 1 && stops(signal).all(|site| site.layers.holds(layer))
        };
        let chosen: HashSet<u32> =
            signals.iter().copied().filter(|&id| fits(&board.signals[id as usize])).collect();
        let fences = |&id: &u32| board.signals[id as usize].fences().iter().map(move |&fence| (id, fence));
        scene.passes = chosen.iter().flat_map(fences).collect();
        let passed: HashSet<u32> = scene.passes.iter().map(|&(_, fence)| fence).collect();
        for shape in board.shapes.meeting(area).filter(|shape| shape.layers.holds(layer)) {
            match shape.kind {
                ShapeKind::Region(_) => {}
                ShapeKind::Block => scene.add_wall(shape.area.grown(rules.margin), 1, NOBODY),
                ShapeKind::Fence if passed.contains(&shape.index) => scene.add_fence(shape.area, shape.index),
                ShapeKind::Obstacle | ShapeKind::Fence => scene.add_wall(shape.area, 1, NOBODY),
            }
        }
        for (id, signal) in (0..).zip(&board.signals) {
            for leg in wirings(id).branches.iter().flat_map(|branch| branch.path.legs()) {
                if leg.layers().holds(layer) {
                    scene.add_wall(leg.area(), pitch, NOBODY);
                }
            }
            let owner = if chosen.contains(&id) { id } else { NOBODY };
            for waypoint in signal.nets[0].waypoints().iter().filter(|_| owner == id) {
                scene.add_wall(waypoint.area, pitch, owner);
            }
            for site in signal.sites.iter().filter(|site| site.layers.holds(layer)) {
                if site.is_fixed() || owner == id && matches!(site.kind, SiteKind::Port(_)) {
                    scene.add_wall(site.area, pitch, owner);
                }
            }
        }
        let ends =
            chosen.iter().take_while(|_| avoids_regions).flat_map(|&id| stops(&board.signals[id as usize]));
        let ends = RectIndex::new(Vec::from_iter(ends.map(Site::bounds)).into_iter());
        for shape in board.shapes.meeting(area).filter(|shape| avoids_regions && shape.layers.holds(layer)) {
            let (ShapeKind::Region(cost), [width, height]) =
                (shape.kind, [shape.area.width(), shape.area.height()])
            else {
                continue;
            };
            let is_worth_a_detour = 2 * cost as i32 * width.min(height) > width.max(height);
            if is_worth_a_detour && ends.find(shape.area, |_| true).is_none() {
                scene.add_wall(shape.area, 1, NOBODY);
            }
        }
        let taken = scene.index();
        for &id in signals.iter().filter(|id| chosen.contains(id)) {
            scene.add_signal(id, &board.signals[id as usize], rules, &taken);
        }
        scene
    }

    /// The corners of the way between ends with no room for another wire between them, if there is a plain one.
    pub fn abutment(&self, ends: [u32; 2]) -> Option<Vec<[i32; 2]>> {
        let [a, b] = ends.map(|end| self.ends[end as usize]);
        let tip = |end: End| [end.area.x0, end.area.y0];
        match (a.access, b.access) {
            (Access::Tip { root }, Access::Tip { root: last }) => Some(vec![root, tip(a), tip(b), last]),
            (Access::Tip { root }, Access::Sides { block, only }) => {
                let sides = Side::ALL.into_iter().filter(|&side| only.is_none_or(|only| only == side));
                let side = sides.into_iter().find(|&side| beside(block, side, SIDE).meets(a.area))?;
                let strip = beside(block, side, 1);
                Some(vec![
                    root,
                    tip(a),
                    [0, 1].map(|axis| tip(a)[axis].clamp(strip.range(axis)[0], strip.range(axis)[1])),
                ])
            }
            (Access::Sides { .. }, Access::Tip { .. }) => {
                Some(self.abutment([ends[1], ends[0]])?.into_iter().rev().collect())
            }
            _ => None,
        }
    }

    /// Finds walls by their numbers.
    pub fn index(&self) -> RectIndex {
        RectIndex::new(self.walls.iter().map(|wall| wall.area))
    }

    fn add_wall(&mut self, area: Rect, standoff: i32, owner: u32) {
        if area.meets(self.area) {
            self.walls.push(Wall { area: area.clip(self.area), standoff, owner });
        }
    }

    /// Its corners are walls, round which the wires that may not enter it are pulled taut.
    fn add_fence(&mut self, area: Rect, number: u32) {
        self.fences.push((area, number));
        for [x, y] in [[area.x0, area.y0], [area.x1, area.y0], [area.x0, area.y1], [area.x1, area.y1]] {
            self.add_wall(Rect::sized(x, y, 1, 1), 1, NOBODY);
        }
    }

    fn add_signal(&mut self, owner: u32, signal: &Signal, rules: &RuleSet, taken: &RectIndex) {
        let first = self.ends.len() as u32;
        let places = Vec::from_iter(signal.sites.iter().map(Site::bounds));
        let mut neighbours = vec![Vec::new(); if signal.sites.len() > 2 { places.len() } else { 0 }];
        for Gap { ends: [a, b], places } in
            if neighbours.is_empty() { Vec::new() } else { find_gaps(signal, &Wiring::default()) }
        {
            neighbours[a as usize].push(places[1]);
            neighbours[b as usize].push(places[0]);
        }
        for (node, site) in (0..).zip(&signal.sites) {
            let depth = rules.margin.max(rules.lead_out);
            // A tree meets a block at one cell, so where it branches there, that cell is chosen now.
            let fork = neighbours
                .get(node as usize)
                .filter(|near| near.len() > 1)
                .and_then(|near| self.fork(site, near, rules.margin, taken));
            match (site.kind, fork) {
                (SiteKind::Port(side), _) => self.add_stem(owner, Some(node), site.area, side, depth),
                (_, Some((cell, side))) => self.add_stem(owner, Some(node), cell, side, rules.margin),
                (SiteKind::Beside(only), None) => {
                    let (area, access) = (
                        site.area.grown(rules.margin).clip(self.area),
                        Access::Sides { block: site.area, only },
                    );
                    self.ends.push(End { owner, site: Some(node), area, access });
                }
                (SiteKind::Pin, None) => {
                    let access = Access::Tip { root: [site.area.x0, site.area.y0] };
                    self.ends.push(End { owner, site: Some(node), area: site.area, access });
                }
            }
        }
        let (net, mut from) = (&signal.nets[0], first + signal.nets[0].sites[0]);
        let (waypoints, last) = (net.waypoints(), first + net.sites[1]);
        for (at, waypoint) in waypoints.iter().enumerate() {
            let next = waypoints.get(at + 1).map_or(self.ends[last as usize].area, |next| next.area);
            let stops = [self.ends[from as usize].area, next];
            // It needs no stem towards a stop that it touches.
            let touches = stops.map(|stop| stop.distance(waypoint.area) <= 1);
            let Some(sides) = self.sides_towards(waypoint.area, stops, touches, taken) else { return };
            let entry = self.ends.len() as u32;
            for (side, touches) in sides.into_iter().zip(touches) {
                self.add_stem(owner, None, waypoint.area, side, u32::from(!touches));
                self.stems.insert(self.ends[self.ends.len() - 1].area);
            }
            self.chains.insert(owner);
            self.links.push(Link { ends: [from, entry], is_optional: false });
            self.bridges.push([entry, entry + 1]);
            from = entry + 1;
        }
        if signal.sites.len() == 2 || !waypoints.is_empty() {
            self.links.push(Link { ends: [from, last], is_optional: false });
        }
        if signal.sites.len() == 2 {
            return;
        }
        let pairs = near_pairs(&places, |_| true).into_iter();
        self.links.extend(pairs.map(|ends| Link { ends: ends.map(|end| first + end), is_optional: true }));
    }

    /// Adds an end `depth` cells straight out from `root`.
    fn add_stem(&mut self, owner: u32, site: Option<u32>, root: Rect, side: Side, depth: u32) {
        let stem = if depth > 1 { root.union(beside(root, side, depth - 1)) } else { root };
        let tip = if depth > 0 { beside(stem, side, 1) } else { root };
        if depth > 0 {
            // Its own wire must not come back over the stem, and others keep their distance as well.
            self.add_wall(stem, 1, NOBODY);
            self.add_wall(stem, self.pitch, owner);
        }
        self.add_wall(tip, self.pitch, owner);
        self.ends.push(End { owner, site, area: tip, access: Access::Tip { root: [root.x0, root.y0] } });
    }

    /// A cell beside a site's block that is near its `neighbours` and has room in front of it, with its side.
    fn fork(
        &mut self,
        site: &Site,
        neighbours: &[Rect],
        margin: u32,
        taken: &RectIndex,
    ) -> Option<(Rect, Side)> {
        let SiteKind::Beside(only) = site.kind else { return None };
        let sides = Side::ALL.into_iter().filter(|&side| only.is_none_or(|only| only == side));
        let cells = sides.flat_map(|side| {
            beside(site.area, side, 1)
                .clip(self.area)
                .points(Layers::only(0))
                .map(move |cell| (Rect::at(cell), side))
        });
        let mut cells = Vec::from_iter(cells);
        cells.sort_by_cached_key(|(cell, _)| neighbours.iter().map(|near| near.distance(*cell)).sum::<u32>());
        let pitch = self.pitch as u32;
        let front = |(cell, side): (Rect, Side)| {
            beside(cell.grown(pitch), side, margin + 1).union(beside(cell, side, 1))
        };
        let has_room = |&place: &(Rect, Side)| {
            let is_own = |wall: usize| self.walls[wall].area == site.area.grown(margin).clip(self.area);
            let near = front(place).union(place.0);
            self.area.covers(beside(place.0, place.1, margin + 1))
                && taken.find(near, |wall| !is_own(wall)).is_none()
                && self.forks.get(&site.block).is_none_or(|forks| forks.iter().all(|fork| !fork.meets(near)))
        };
        let place = cells.into_iter().find(has_room)?;
        self.forks.entry(site.block).or_default().push(place.0.union(beside(place.0, place.1, margin + 1)));
        Some(place)
    }

    /// Two sides of a waypoint, which face the stops before and after it as well as they can. Each is free, unless it `touches`.
    fn sides_towards(
        &self,
        cell: Rect,
        stops: [Rect; 2],
        touches: [bool; 2],
        taken: &RectIndex,
    ) -> Option<[Side; 2]> {
        let is_free = |tip: Rect| {
            self.area.covers(tip) && taken.find(tip, |_| true).is_none() && !self.stems.contains(&tip)
        };
        let free = |end: usize| {
            Side::ALL.into_iter().filter(move |&side| touches[end] || is_free(beside(cell, side, 1)))
        };
        let lean = |side: Side, stop: Rect| {
            let tip = beside(cell, side, 1);
            let [x, y] = [0, 1].map(|axis| {
                let (at, [low, high]) = (cell.range(axis)[0], stop.range(axis));
                f64::from(at.clamp(low, high) - at)
            });
            (x * f64::from(tip.x0 - cell.x0) + y * f64::from(tip.y0 - cell.y0)) / (x.abs() + y.abs()).max(1.0)
        };
        let pairs = free(0).flat_map(|a| free(1).filter(move |&b| a != b).map(move |b| [a, b]));
        let facing = |[a, b]: [Side; 2]| lean(a, stops[0]) + lean(b, stops[1]);
        pairs.max_by(|&a, &b| facing(a).total_cmp(&facing(b)))
    }
}

fn stops(signal: &Signal) -> impl Iterator<Item = &Site> {
    signal.sites.iter().chain(signal.nets[0].waypoints())
}
