//! Pairs run coupled and matched, and nets get the lengths that are asked for.

use blockroute_pcb::{
    Board, Condition, Constraint, CustomRule, Measure, Options, Point, Range, Routing, Settings, Shape,
    Track, route,
};
use fastrand::Rng;

use crate::boards::{blank, finished, land, routed, scattered, wire, with};

/// Adds a pair with a couple of pads at each place, angle and layer.
fn add_pair(board: &mut Board, ends: &[((f64, f64), f64, usize)]) -> [usize; 2] {
    let nets = ["D+", "D-"].map(|name| board.add_net(name));
    (board.nets[nets[0]].partner, board.nets[nets[1]].partner) = (Some(nets[1]), Some(nets[0]));
    board.classes[0].pair = Some((0.2, 0.2));
    for (part, &(centre, degrees, layer)) in ends.iter().enumerate() {
        for (net, side) in nets.into_iter().zip([0.4, -0.4]) {
            let at = Shape::circle((0.0, side), 0.0).placed(centre, degrees, false).points[0];
            let shape = land(1.0, 0.4).placed((0.0, 0.0), degrees, false);
            board.add_pad((&format!("J{part}"), &net.to_string()), Some(net), at, &shape, [layer]);
        }
    }
    nets
}

fn tracks(routing: &Routing, net: usize) -> impl Iterator<Item = &Track> {
    routing.wiring.tracks.iter().filter(move |track| track.net == Some(net))
}

fn length(routing: &Routing, net: usize) -> f64 {
    tracks(routing, net).map(Track::length).sum()
}

/// The length of one net that has the other at some distance, centre to centre, found by sampling both.
fn length_beside(routing: &Routing, nets: [usize; 2], distance: f64) -> f64 {
    let [first, second] = nets.map(|net| {
        let mut found: Vec<(usize, Point, f64)> = Vec::new();
        for (layer, ends) in
            tracks(routing, net).flat_map(|it| it.points.windows(2).map(|ends| (it.layer, ends)))
        {
            let (length, count) = (ends[0].distance(ends[1]), (ends[0].distance(ends[1]) / 0.1).ceil());
            let at = |bit: u32| ends[0] + (ends[1] - ends[0]) * ((f64::from(bit) + 0.5) / count);
            found.extend((0..count as u32).map(|bit| (layer, at(bit), length / count)));
        }
        found
    });
    let nearest = |layer, at: Point| {
        second.iter().filter(|it| it.0 == layer).map(|it| it.1.distance(at)).fold(9.0, f64::min)
    };
    first.iter().filter(|it| (nearest(it.0, it.1) - distance).abs() < 0.01).map(|it| it.2).sum()
}

fn rule(constraint: Constraint, least: Option<f64>, most: Option<f64>) -> CustomRule {
    CustomRule::new("rule", constraint, Range { least, best: None, most }, Condition::ALWAYS)
}

#[test]
fn a_pair_is_coupled_and_matched_however_its_ends_face() {
    for (degrees, layer) in (0..8).flat_map(|turn| [0, 1].map(|layer| (45.0 * f64::from(turn), layer))) {
        let mut board = blank(40.0, 24.0, 2);
        let nets = add_pair(&mut board, &[((5.0, 6.0), 0.0, 0), ((34.0, 17.3), degrees, layer)]);
        let routing = finished(&board, &Settings::default());
        let ([a, b], beside) = (nets.map(|net| length(&routing, net)), length_beside(&routing, nets, 0.4));
        assert!(beside > 0.75 * a && (a - b).abs() <= 0.1, "{degrees} on {layer}: {beside} of {a} and {b}");
        assert!((routing.pairs[0].coupled - beside).abs() < 2.5, "{beside} against {:?}", routing.pairs);
        assert!(
            tracks(&routing, nets[0]).all(|track| track.width == 0.2) && routing.summary.narrow_length == 0.0
        );
        for via in &routing.wiring.vias {
            assert!(routing.wiring.vias.iter().any(|it| it.net != via.net && it.at.distance(via.at) < 1.5));
        }
    }
}

#[test]
fn a_pair_comes_as_near_as_its_rule_allows() {
    let mut board = blank(30.0, 12.0, 2);
    let nets = add_pair(&mut board, &[((3.0, 4.0), 0.0, 0), ((27.0, 8.0), 0.0, 0)]);
    board.classes[0].pair = Some((0.2, 0.1));
    assert!(length_beside(&finished(&board, &Settings::default()), nets, 0.4) > 20.0);
    board.rules.push(CustomRule::new(
        "gap",
        Constraint::Clearance,
        Range::at_least(0.1),
        Condition::Partners,
    ));
    assert!(length_beside(&finished(&board, &Settings::default()), nets, 0.3) > 20.0);
}

#[test]
fn a_pair_that_cannot_be_coupled_is_joined_and_reported() {
    let mut board = blank(30.0, 12.0, 1);
    add_pair(&mut board, &[((3.0, 6.0), 0.0, 0), ((27.0, 6.0), 0.0, 0)]);
    // A wall with two slits, each for one track.
    for (y, height) in [(2.0, 4.0), (6.0, 2.4), (10.0, 4.0)] {
        board.add_pad(("W", "1"), None, (15.0, y), &land(14.0, height), [0]);
    }
    board.rules.push(rule(Constraint::Uncoupled, None, Some(5.0)));
    let routing = finished(&board, &Settings::default());
    let [target] = &routing.targets[..] else { panic!("{:?}", routing.targets) };
    assert!(target.measure == Measure::Uncoupled && !target.is_met && target.reached > 14.0);
}

#[test]
fn named_pairs_among_other_nets_stay_legal_on_any_threads() {
    for seed in 0..4 {
        let (mut board, mut rng) = (scattered(seed), Rng::with_seed(seed));
        let ends = [(12.3, 2.0), (24.3, 24.5), (12.3, 33.0)]
            .map(|at| (at, 90.0 * f64::from(rng.u8(..4)), rng.usize(..2) * (board.layers.len() - 1)));
        let nets = add_pair(&mut board, &ends);
        board.nets.iter_mut().for_each(|net| net.partner = None);
        let settings = with(|s| s.pairs = vec![["D+".into(), "D-".into()], ["N1".into(), "N2".into()]]);
        let routing = finished(&board, &settings);
        assert!(length_beside(&routing, nets, 0.4) > 25.0, "seed {seed}: {:?}", routing.pairs);
        assert_eq!(
            route(&board, &settings, &Options::default().with_threads(1)).unwrap().wiring,
            routing.wiring
        );
    }
}

#[test]
fn a_length_is_met_where_there_is_room_and_counts_vias() {
    for (height, far_layer, least, is_met) in
        [(20.0, 0, 40.0, true), (20.0, 1, 55.0, true), (2.0, 0, 90.0, false)]
    {
        let mut board = blank(30.0, height, 2);
        let net = wire(&mut board, "A", 0, &[(3.0, height / 2.0)]);
        board.add_pad(("B", "1"), Some(net), (27.0, height / 2.0), &land(1.0, 1.0), [far_layer]);
        board.layers[1].depth = 1.6;
        board.rules.push(rule(Constraint::Length, Some(least), Some(least + 0.5)));
        let routing = finished(&board, &Settings::default());
        let (target, whole) =
            (&routing.targets[0], length(&routing, net) + 1.6 * routing.summary.vias as f64);
        assert_eq!((target.is_met, (least..least + 0.5).contains(&whole)), (is_met, is_met), "{target}");
        assert!((target.reached - whole).abs() < 0.2);
    }
}

#[test]
fn groups_are_matched_by_rule_or_by_name() {
    let mut board = blank(30.0, 24.0, 2);
    let nets = [("A", 4.0, 27.0), ("B", 12.0, 18.0), ("C", 20.0, 22.0)]
        .map(|(name, y, x)| wire(&mut board, name, 0, &[(3.0, y), (x, y)]));
    let lengths = |board: &Board, settings: &Settings| {
        let routing = routed(board, settings);
        assert!(routing.targets.len() == 1 && routing.targets[0].is_met);
        nets.map(|net| (10.0 * length(&routing, net)).round() / 10.0)
    };
    assert_eq!(
        lengths(&board, &with(|s| s.matched = vec![vec!["A".into(), "B".into()]])),
        [24.0, 24.0, 19.0]
    );
    board.rules.push(rule(Constraint::Skew, None, Some(0.1)));
    assert_eq!(lengths(&board, &Settings::default()), [24.0; 3]);
    assert!(route(&board, &with(|s| s.matched = vec![vec!["Z".into()]]), &Options::default()).is_err());
}

#[test]
fn odd_sizes_of_a_pair_still_give_a_finished_board() {
    for size in [(0.0, 0.0), (-1.0, -1.0), (f64::NAN, f64::NAN), (0.2, 1e12), (1e12, 0.2)] {
        let mut board = blank(14.0, 8.0, 2);
        add_pair(&mut board, &[((3.0, 4.0), 0.0, 0), ((11.0, 4.0), 0.0, 0)]);
        (board.classes[0].pair, board.outline) = (Some(size), Vec::new());
        finished(&board, &Settings::default());
    }
}

#[test]
fn the_alternating_pads_of_a_socket_are_joined_without_a_via() {
    let mut board = blank(30.0, 20.0, 2);
    (board.classes[0].width, board.classes[0].clearance) = (0.2, 0.15);
    let nets = ["D+", "D-"].map(|name| board.add_net(name));
    for pin in 0..8 {
        let net = (2..6).contains(&pin).then(|| nets[pin % 2]);
        board.add_pad(("J1", &pin.to_string()), net, (5.0, 8.0 + 0.5 * pin as f64), &land(1.2, 0.3), [0]);
    }
    for (pin, net) in nets.into_iter().enumerate() {
        board.add_pad(
            ("U1", &pin.to_string()),
            Some(net),
            (25.0, 12.0 + 0.5 * pin as f64),
            &land(1.2, 0.3),
            [0],
        );
    }
    let routing = finished(&board, &with(|s| s.pairs = vec![["D+".into(), "D-".into()]]));
    let pair = &routing.pairs[0];
    assert!(routing.summary.vias == 0 && pair.coupled > 15.0, "{pair}");
    assert!((pair.lengths[0] - pair.lengths[1]).abs() < 0.1, "{pair}");
}
