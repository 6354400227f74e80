//! The check against a plain sweep over all pairs, with geometry and rules of its own.

use std::collections::BTreeSet;

use blockroute_pcb::{
    Board, Class, Keepout, Kind, Plane, Point, Settings, Shape, Track, Via, Wiring, verify,
};
use fastrand::Rng;
use petgraph::unionfind::UnionFind;

use crate::boards::{blank, land, routed, scattered_on};

/// One shape on one layer.
struct Thing {
    /// Shapes of one pad or via share it.
    owner: usize,
    kind: Kind,
    net: Option<usize>,
    layer: usize,
    shape: Shape,
    hole: Option<Shape>,
    /// For a keepout: whether it is closed to tracks, and to vias.
    bars: [bool; 2],
}

fn cross(a: Point, b: Point) -> f64 {
    a.x * b.y - a.y * b.x
}

fn sides(shape: &Shape) -> Vec<[Point; 2]> {
    let count = shape.points.len();
    (0..if shape.is_filled { count } else { count.max(2) - 1 })
        .map(|at| [shape.points[at], shape.points[(at + 1) % count]])
        .collect()
}

/// Between convex shapes.
fn gap(a: &Shape, b: &Shape) -> f64 {
    let turn = |[p, q]: [Point; 2], point: Point| cross(q - p, point - p);
    let holds = |outer: &Shape, point| {
        outer.is_filled
            && [1.0, -1.0].iter().any(|sign| sides(outer).iter().all(|&side| sign * turn(side, point) > 0.0))
    };
    let to_side = |[p, q]: [Point; 2], point: Point| {
        let share = ((point.x - p.x) * (q.x - p.x) + (point.y - p.y) * (q.y - p.y))
            / p.distance(q).powi(2).max(1e-18);
        point.distance(p + (q - p) * share.clamp(0.0, 1.0))
    };
    let mut least = if holds(a, b.points[0]) || holds(b, a.points[0]) { 0.0 } else { f64::MAX };
    for (s, t) in sides(a).into_iter().flat_map(|s| sides(b).into_iter().map(move |t| (s, t))) {
        let crosses = turn(s, t[0]) * turn(s, t[1]) < -1e-18 && turn(t, s[0]) * turn(t, s[1]) < -1e-18;
        let ends = [to_side(s, t[0]), to_side(s, t[1]), to_side(t, s[0]), to_side(t, s[1])];
        least = ends.into_iter().fold(if crosses { 0.0 } else { least }, f64::min);
    }
    least - a.radius - b.radius
}

fn things(board: &Board, wiring: &Wiring) -> Vec<Thing> {
    let (mut all, mut owners) = (Vec::new(), 0..);
    let mut add = |kind, net, copper: Vec<(usize, Shape)>, hole: Option<Shape>, bars| {
        let owner = owners.next().unwrap();
        all.extend(copper.into_iter().map(|(layer, shape)| Thing {
            owner,
            kind,
            net,
            layer,
            shape,
            hole: hole.clone(),
            bars,
        }));
    };
    for pad in &board.pads {
        let kind = if pad.copper.len() > 1 { Kind::ThroughPad } else { Kind::SurfacePad };
        add(
            kind,
            pad.net,
            pad.copper.clone(),
            (pad.copper.len() > 1).then(|| Shape::circle(pad.at, 0.0)),
            [true; 2],
        );
    }
    for area in &board.keepouts {
        let hole = area.is_hole.then(|| area.shape.clone());
        add(
            Kind::Keepout,
            None,
            vec![(area.layer, area.shape.clone())],
            hole,
            [area.bars_tracks, area.bars_vias],
        );
    }
    let rim = sides(&Shape::polygon(board.outline[0].clone())).into_iter().map(|side| Shape::path(side, 0.0));
    for edge in rim.chain(board.cutouts.iter().cloned()) {
        add(
            Kind::Edge,
            None,
            (0..board.layers.len()).map(|layer| (layer, edge.clone())).collect(),
            None,
            [true; 2],
        );
    }
    for (track, ends) in
        wiring.tracks.iter().flat_map(|track| track.points.windows(2).map(move |ends| (track, ends)))
    {
        add(
            Kind::Track,
            track.net,
            vec![(track.layer, Shape::path(ends.to_vec(), track.width))],
            None,
            [true; 2],
        );
    }
    for via in &wiring.vias {
        let padstack = &board.padstacks[via.padstack];
        let copper = padstack.copper.iter().map(|(layer, shape)| (*layer, shape.placed(via.at, 0.0, false)));
        add(
            Kind::Via,
            via.net,
            copper.collect(),
            Some(Shape::circle(via.at, padstack.drill.unwrap())),
            [true; 2],
        );
    }
    all
}

/// Each broken rule with the nets in it, and the connections that are open without planes.
fn sweep(board: &Board, wiring: &Wiring, settings: &Settings) -> (BTreeSet<(String, BTreeSet<String>)>, u64) {
    let (things, mut found) = (things(board, wiring), BTreeSet::new());
    let class = |thing: &Thing| &board.classes[thing.net.map_or(0, |net| board.nets[net].class)];
    let mut sets = UnionFind::new(things.len());
    for a in things.iter().filter(|thing| matches!(thing.kind, Kind::Track | Kind::Via)) {
        let mut note = |rule: &str, b: &Thing, found_length: f64, least: f64| {
            if found_length < least - 0.002 {
                let nets = [a.net, b.net].into_iter().flatten().map(|net| board.nets[net].name.clone());
                found.insert((rule.to_owned(), nets.collect()));
            }
        };
        for b in things.iter().filter(|b| b.layer == a.layer && b.owner != a.owner) {
            let asked = |class: &Class| {
                let own = class
                    .exceptions
                    .iter()
                    .find(|it| [(a.kind, b.kind), (b.kind, a.kind)].contains(&(it.0, it.1)));
                own.map_or(if b.kind == Kind::Keepout { 0.0 } else { class.clearance }, |it| it.2)
            };
            let (between, is_foreign) =
                (gap(&a.shape, &b.shape), a.net != b.net && b.bars[usize::from(a.kind == Kind::Via)]);
            match b.kind {
                _ if !is_foreign => {}
                Kind::Edge => {
                    note("Outline", b, between, asked(class(a)).max(settings.edge_clearance.unwrap_or(0.0)))
                }
                Kind::Keepout => note("Keepout", b, between, asked(class(a))),
                _ => note(
                    if between <= 0.0 { "Short" } else { "Clearance" },
                    b,
                    between,
                    asked(class(a))
                        .max(asked(class(b)))
                        .max(board.pads.get(b.owner).map_or(0.0, |pad| pad.clearance)),
                ),
            }
            let to_hole =
                b.hole.iter().filter(|_| b.kind != Kind::ThroughPad).map(|hole| gap(&a.shape, hole));
            let from_hole = a
                .hole
                .iter()
                .filter(|_| !matches!(b.kind, Kind::Edge | Kind::Keepout))
                .map(|hole| gap(hole, &b.shape));
            if let Some(least) = settings.hole_clearance.filter(|_| is_foreign) {
                to_hole.chain(from_hole).for_each(|between| note("HoleClearance", b, between, least));
            }
            if let (Some(own), Some(theirs), Some(least)) = (&a.hole, &b.hole, settings.hole_spacing) {
                note("HoleSpacing", b, gap(own, theirs), least);
            }
            if a.net == b.net && between <= 1e-6 {
                sets.union(a.owner, b.owner);
            }
        }
        if a.kind == Kind::Track {
            note("TooThin", a, 2.0 * a.shape.radius, settings.min_width.unwrap_or(0.0));
        }
        if a.kind == Kind::Track && !class(a).layers.is_empty() && !class(a).layers.contains(&a.layer) {
            let pads =
                things.iter().filter(|b| b.owner < board.pads.len() && (b.net, b.layer) == (a.net, a.layer));
            let [from, to] = a.shape.points[..] else { unreachable!() };
            let point = |step: u32| Shape::circle(from + (to - from) * (f64::from(step) / 200.0), 0.0);
            let away = |step| pads.clone().map(|pad| gap(&pad.shape, &point(step))).fold(f64::MAX, f64::min);
            let pitch = class(a).width.max(settings.min_width.unwrap_or(0.0)) + class(a).clearance;
            note("Layer", a, 5.0 * pitch, (0..=200).map(away).fold(0.0, f64::max));
        }
    }
    let first = |net| board.pads.iter().position(|pad| pad.net == net).unwrap();
    let open = (0..board.pads.len())
        .filter(|&pad| board.pads[pad].net.is_some() && sets.union(first(board.pads[pad].net), pad));
    (found, open.count() as u64)
}

/// Classes with exceptions, layers and vias of their own, keepouts of every kind, a plane, and settings.
fn add_rules(board: &mut Board, rng: &mut Rng) -> Settings {
    let layers = board.layers.len();
    let mut third = Class::new("third", 0.15 + 0.2 * rng.f64(), 0.1 + 0.2 * rng.f64());
    third.exceptions = vec![
        (Kind::Via, Kind::SurfacePad, 0.4 * rng.f64() + 0.05),
        (Kind::Edge, Kind::Track, 0.7),
        (Kind::Track, Kind::Keepout, 0.3),
    ];
    third.layers = (0..layers).filter(|_| rng.bool()).collect();
    board.classes.push(third);
    board.add_via("other", 0.45 + 0.4 * rng.f64(), 0.35);
    (1..4).for_each(|net| board.nets[net].class = board.classes.len() - 1);
    board.pads[rng.usize(..9)].clearance = 0.9;
    let side = board.outline[0][2].x;
    for kind in 0..4 {
        let mut area =
            Keepout::new(rng.usize(..layers), Shape::circle((side * rng.f64(), side * rng.f64()), 1.5));
        (area.bars_tracks, area.bars_vias, area.is_hole) = (kind != 0, kind != 1, kind == 2);
        board.keepouts.push(area);
    }
    board.planes.push(Plane::new(
        4,
        rng.usize(..layers),
        Shape::rect((0.0, 0.0), (side, side * (0.3 + rng.f64()))),
    ));
    let mut settings = Settings::default();
    let mut length = |most: f64| rng.bool().then(|| 0.1 + most * rng.f64());
    (settings.edge_clearance, settings.hole_clearance) = (length(0.8), length(0.4));
    (settings.hole_spacing, settings.min_width) = (length(0.8), length(0.2));
    settings
}

/// Pads in rows, and wiring thrown between their places. No wiring touches a pad of its own net, in which
/// the check would excuse it.
fn littered(rng: &mut Rng) -> (Board, Wiring, Settings) {
    let layers = rng.usize(1..=8);
    let mut board = blank(12.0, 12.0, layers);
    (0..8).for_each(|net| _ = board.add_net(format!("N{net}")));
    for pad in 0..9 {
        let (at, side) =
            ((2.0 + 4.0 * f64::from(pad % 3), 2.0 + 4.0 * f64::from(pad / 3)), rng.usize(..layers));
        let on = if rng.bool() { 0..layers } else { side..side + 1 };
        let shape = land(1.5, 0.6).placed((0.0, 0.0), 360.0 * rng.f64(), false);
        board.add_pad(("U", &pad.to_string()), Some(rng.usize(..10)).filter(|&net| net < 8), at, &shape, on);
    }
    let (settings, mut wiring) = (add_rules(&mut board, rng), Wiring::default());
    for _ in 0..24 {
        let [from, to] = [(); 2].map(|()| Point::new(12.0 * rng.f64(), 12.0 * rng.f64()));
        let (net, to) = (Some(rng.usize(..8)), from + (to - from) * 0.3);
        let mut own = board.pads.iter().filter(|pad| pad.net == net);
        match rng.bool() {
            _ if own.any(|pad| gap(&pad.copper[0].1, &Shape::path([from, to], 1.0)) < 0.0) => {}
            true => {
                wiring.tracks.push(Track::new(net, rng.usize(..layers), 0.1 + 0.4 * rng.f64(), [from, to]))
            }
            false => wiring.vias.push(Via::new(net, rng.usize(..2), from)),
        }
    }
    (board, wiring, settings)
}

#[test]
fn the_check_finds_what_a_sweep_finds() {
    let mut rules = BTreeSet::new();
    for seed in 0..300 {
        let (board, wiring, settings) = littered(&mut Rng::with_seed(seed));
        let violations = verify(&board, &wiring, &settings).unwrap().violations;
        let found: BTreeSet<_> = violations
            .into_iter()
            .map(|it| (format!("{:?}", it.rule), it.nets.into_iter().collect()))
            .collect();
        assert_eq!(found, sweep(&board, &wiring, &settings).0, "seed {seed}");
        rules.extend(found.into_iter().map(|(rule, _)| rule));
    }
    assert_eq!(rules.len(), 8, "{rules:?}");
}

#[test]
fn a_sweep_finds_no_fault_in_routings_on_up_to_eight_layers() {
    for seed in 0..14 {
        let mut rng = Rng::with_seed(seed);
        let mut board = scattered_on(2 + seed as usize % 7, &mut rng);
        let settings = add_rules(&mut board, &mut rng);
        let routing = routed(&board, &settings);
        assert!(routing.summary.open * 4 < routing.summary.connections, "seed {seed}");
        board.planes.clear();
        let open = verify(&board, &routing.wiring, &settings).unwrap().summary.open;
        assert_eq!(sweep(&board, &routing.wiring, &settings), (BTreeSet::new(), open), "seed {seed}");
    }
}
