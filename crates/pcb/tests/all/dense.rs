//! Boards that lack room.

use blockroute_pcb::{Board, Keepout, Options, Plane, Settings, Shape, route};

use crate::boards::{blank, finished, wire};

/// Enclosed balls whose vias fit only midway between them, each with a pin to reach.
fn ball_array(side: f64, offset: f64) -> Board {
    let mut board = blank(side, side, 4);
    (board.classes[0].width, board.classes[0].clearance) = (0.15, 0.14);
    board.classes[0].vias = vec![board.add_via("small", 0.44, 0.2)];
    let mut ends = Vec::new();
    for (x, y) in (0..6).flat_map(|x| (0..6).map(move |y| (x, y))) {
        let net = ((1..5).contains(&x) && (1..5).contains(&y)).then(|| board.add_net(format!("N{x}{y}")));
        let [x, y] = [x, y].map(|place| f64::from(place) - 2.5);
        let at = (12.0 + offset + 0.8 * x, 12.0 + 2.0 * offset + 0.8 * y);
        board.add_pad(("U", &format!("{x},{y}")), net, at, &Shape::circle((0.0, 0.0), 0.4), [0]);
        ends.extend(net.map(|net| (net, (12.0 + 6.5 * x, 12.0 + 6.5 * y))));
    }
    for (net, at) in ends {
        board.add_pad(("J", &net.to_string()), Some(net), at, &Shape::circle((0.0, 0.0), 1.0), 0..4);
    }
    board
}

#[test]
fn enclosed_balls_escape_by_vias_that_fit_only_midway() {
    for offset in [0.013, 0.077] {
        assert_eq!(finished(&ball_array(24.0, offset), &Settings::default()).summary.vias, 16);
    }
}

#[test]
fn neither_a_large_board_nor_many_classes_coarsen_the_lattice() {
    let small = finished(&ball_array(30.0, 0.013), &Settings::default());
    let mut board = ball_array(500.0, 0.013);
    for number in 1..20 {
        let y = 20.0 * f64::from(number);
        let net = wire(&mut board, &format!("P{number}"), 0, &[(400.0, y), (410.0, y)]);
        board.nets[net].class = board.classes.len();
        board.classes.push(board.classes[0].clone());
        board.classes[board.nets[net].class].width += 0.05 * f64::from(number);
    }
    let large = finished(&board, &Settings::default());
    assert_eq!(large.summary.vias, 16);
    let length = large.summary.length - 19.0 * 10.0;
    assert!((length / small.summary.length - 1.0).abs() < 0.03, "{length} against {}", small.summary.length);
}

#[test]
fn a_jam_opens_the_supply_plane_early_and_spares_the_ground() {
    let mut board = blank(24.0, 44.0, 4);
    let ground = wire(&mut board, "GND", 0, &[(1.5, 1.5), (1.5, 4.0)]);
    let supply = wire(&mut board, "VCC", 0, &[(22.5, 1.5)]);
    for (net, layer) in [(supply, 1), (ground, 2)] {
        board.planes.push(Plane::new(net, layer, Shape::polygon(board.outline[0].clone())));
    }
    for y in (0..26).map(|place| 3.0 + 1.5 * f64::from(place)) {
        wire(&mut board, &format!("N{y}"), 0, &[(5.0, y), (19.0, y)]);
    }
    // The outer layers have room for one track.
    for (layer, from, to) in [(0, 0.0, 21.7), (0, 22.3, 44.0), (3, 0.0, 44.0)] {
        board.keepouts.push(Keepout::new(layer, Shape::rect((11.0, from), (13.0, to))));
    }
    let mut options = Options::default();
    (options.candidates, options.rip_up) = (Some(1), Some(12));
    let routing = route(&board, &Settings::default(), &options).unwrap();
    let on = |layer: usize| {
        routing.wiring.tracks.iter().filter(|it| it.layer == layer && it.net > Some(supply)).count()
    };
    assert!(
        routing.is_complete() && on(1) >= 20 && on(2) == 0,
        "{} and {}: {:?}",
        on(1),
        on(2),
        routing.open
    );
}

#[test]
fn a_door_that_the_first_lattice_misses_is_filled_by_repairs_and_other_routes_stay() {
    let mut repairs = 0;
    for low in (0..2).map(|shift| 5.0 + 0.113 * f64::from(shift)) {
        let mut board = blank(20.0, 18.0, 1);
        // Three tracks pass with a little over half a step to spare.
        for (from, to) in [(-1.0, low), (low + 1.69, 12.0)] {
            board.add_pad(("W", "1"), None, (10.0, from), &Shape::rect((-1.0, 0.0), (1.0, to - from)), [0]);
        }
        board.keepouts.push(Keepout::new(0, Shape::rect((0.0, 11.5), (20.0, 12.5))));
        for y in [3.0, 6.0, 9.0] {
            wire(&mut board, &format!("N{y}"), 0, &[(3.0, y), (17.0, y)]);
        }
        let aside = wire(&mut board, "aside", 0, &[(3.0, 14.0), (17.0, 16.0)]);
        let [first, second] = [1, 3].map(|tries| {
            let mut options = Options::default();
            options.candidates = Some(tries);
            route(&board, &Settings::default(), &options).unwrap()
        });
        assert!(second.is_complete(), "{:?}", second.open);
        repairs += usize::from(!first.is_complete());
        let [before, after] =
            [first, second].map(|it| it.wiring.tracks.into_iter().find(|it| it.net == Some(aside)));
        assert_eq!(before, after);
    }
    assert!(repairs > 0);
}

#[test]
fn tracks_narrow_for_each_other_only_where_a_door_leaves_no_other_way() {
    let mut board = blank(16.0, 16.0, 1);
    // Six tracks need 2.9 at their width, 2.7 if only those beside the posts narrow, and 2.3 if all do.
    for (from, to) in [(-1.0, 6.7), (9.33, 17.0)] {
        board.add_pad(("W", "1"), None, (8.0, from), &Shape::rect((-0.3, 0.0), (0.3, to - from)), [0]);
    }
    for y in [3.0, 5.0, 7.0, 9.0, 11.0, 13.0] {
        wire(&mut board, &format!("N{y}"), 0, &[(2.0, y), (14.0, y)]);
    }
    let summary = finished(&board, &Settings::default()).summary;
    assert!(summary.narrow_length > 0.0 && summary.narrow_length < summary.length / 6.0, "{summary:?}");
}
