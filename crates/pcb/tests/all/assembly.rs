//! What makes a board easy to assemble: tracks stay out of parts, and enter pads squarely.

use blockroute_pcb::{Board, Keepout, Point, Routing, Settings, Shape};

use crate::boards::{blank, finished, land, wire};

/// A part across the straight way of a net, which runs along y = 10 on some layer.
fn crossed_part(layer: usize, pads: &[(f64, f64)], shape: &Shape) -> Board {
    let mut board = blank(30.0, 20.0, 2);
    for (pin, &at) in pads.iter().enumerate() {
        board.add_pad(("P1", &pin.to_string()), None, at, shape, [0]);
    }
    wire(&mut board, "N", layer, &[(4.0, 10.0), (26.0, 10.0)]);
    board
}

/// Whether a track passes the middle of that part, within some distance.
fn passes_within(routing: &Routing, reach: f64) -> bool {
    let middle = Shape::circle((15.0, 10.0), 2.0 * reach);
    routing.wiring.tracks.iter().any(|track| Shape::path(track.points.clone(), 0.0).gap(&middle) <= 0.0)
}

#[test]
fn tracks_go_round_small_parts_fingers_and_crystals() {
    let resistor = crossed_part(0, &[(15.0, 9.1), (15.0, 10.9)], &land(1.4, 1.0));
    let fingers = crossed_part(0, &[(15.0, 7.3), (15.0, 9.1), (15.0, 10.9), (15.0, 12.7)], &land(5.0, 1.0));
    let mut crystal = crossed_part(1, &[(15.0, 8.0), (15.0, 12.0)], &land(2.4, 1.8));
    assert!(passes_within(&finished(&crystal, &Settings::default()), 0.5));
    crystal.pads[..2].iter_mut().for_each(|pad| pad.is_sensitive = true);
    for board in [resistor, fingers, crystal] {
        let routing = finished(&board, &Settings::default());
        assert!(!passes_within(&routing, 1.0) && routing.summary.vias == 0, "{:?}", routing.wiring);
    }
}

#[test]
fn the_only_way_may_lead_between_a_parts_pads() {
    let mut board = crossed_part(0, &[(15.0, 9.1), (15.0, 10.9)], &land(1.4, 1.0));
    board.classes[0].vias.clear();
    board.keepouts.extend(
        [(0.0, 9.0), (11.0, 20.0)].map(|(low, high)| Keepout::new(0, Shape::rect((14.9, low), (15.1, high)))),
    );
    assert!(passes_within(&finished(&board, &Settings::default()), 0.3));
}

#[test]
fn a_track_runs_straight_through_a_pad_that_is_nearly_in_line() {
    for (offset, judges_all_copper) in
        [0.03, 0.08, 0.11, 0.9].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut board = blank(30.0, 20.0, 2);
        board.judges_all_copper = judges_all_copper;
        let pads = [(5.0, 10.0), (15.07, 10.0 + offset), (25.0, 10.0)];
        wire(&mut board, "N", 0, &pads);
        let wiring = finished(&board, &Settings::default()).wiring;
        let is_in_pad =
            |at: Point| pads.iter().any(|pad| (at.x - pad.0).abs().max((at.y - pad.1).abs()) < 0.5);
        assert_eq!(wiring.tracks.len(), 2, "{wiring:?}");
        for ends in wiring.tracks.iter().flat_map(|track| track.points.windows(2)) {
            let (a, b) = (ends[0], ends[1]);
            let is_hidden = is_in_pad(a) && is_in_pad(b) && !judges_all_copper;
            assert!(a.distance(b) > 0.15 || is_hidden, "{wiring:?}");
            assert!(is_in_pad(a) == is_in_pad(b) || (a.y - b.y).abs() < 1e-6, "{wiring:?}");
        }
    }
}

#[test]
fn tracks_leave_a_row_of_fine_pins_without_a_jog() {
    let mut board = blank(30.0, 20.0, 1);
    for pin in 0..12 {
        let (net, y) = (board.add_net(format!("N{pin}")), 7.03 + 0.65 * f64::from(pin));
        for (part, x) in [("U1", 5.0), ("U2", 25.0)] {
            board.add_pad((part, &pin.to_string()), Some(net), (x, y), &land(1.5, 0.28), [0]);
        }
    }
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.tracks.iter().all(|track| track.points.len() == 2), "{wiring:?}");
}
