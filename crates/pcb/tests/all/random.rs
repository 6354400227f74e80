//! Seeded boards, judged by the check and by plain arithmetic.

use blockroute_core::{Cancel, Effort, Options};
use blockroute_pcb::{Cause, Point, Settings, Track, route, verify};

use crate::boards::{blank, finished, land, routed, scattered, wire};

fn samples(track: &Track) -> impl Iterator<Item = Point> {
    track.points.windows(2).flat_map(|ends| {
        let count = (ends[0].distance(ends[1]) / 0.2).ceil();
        (0..=count as u32).map(move |step| ends[0] + (ends[1] - ends[0]) * (f64::from(step) / count))
    })
}

#[test]
fn scattered_parts_are_joined_cleanly_at_45_degrees() {
    for seed in 0..10 {
        let tracks = finished(&scattered(seed), &Settings::default()).wiring.tracks;
        for ends in tracks.iter().flat_map(|track| track.points.windows(2)) {
            let (across, up) = ((ends[1].x - ends[0].x).abs(), (ends[1].y - ends[0].y).abs());
            assert!(across.min(up).min((across - up).abs()) < 1e-4, "seed {seed}: {ends:?}");
        }
    }
}

#[test]
fn points_along_tracks_of_different_nets_keep_their_clearance() {
    let tracks = finished(&scattered(11), &Settings::default()).wiring.tracks;
    for (index, a) in tracks.iter().enumerate() {
        for b in tracks[..index].iter().filter(|b| b.layer == a.layer && b.net != a.net) {
            let least =
                (a.width + b.width) / 2.0 + if a.net == Some(0) || b.net == Some(0) { 0.25 } else { 0.2 };
            assert!(samples(a).all(|p| samples(b).all(|q| p.distance(q) > least - 0.001)));
        }
    }
}

#[test]
fn threads_change_nothing() {
    for (seed, effort) in [(1, Effort::Draft), (2, Effort::Normal), (3, Effort::Best)] {
        let options = Options::default().with_effort(effort);
        let on = |threads| {
            route(&scattered(seed), &Settings::default(), &options.clone().with_threads(threads)).unwrap()
        };
        let (one, three) = (on(1), on(3));
        assert_eq!((one.wiring, one.stats.expansions), (three.wiring, three.stats.expansions));
    }
}

#[test]
fn routing_a_finished_board_changes_nothing() {
    let mut board = scattered(4);
    board.wiring = finished(&board, &Settings::default()).wiring;
    assert_eq!(finished(&board, &Settings::default()).wiring, board.wiring);
}

#[test]
fn a_half_wired_board_keeps_its_wiring() {
    let mut board = scattered(5);
    board.wiring = finished(&board, &Settings::default()).wiring;
    let mut count = 0..;
    board.wiring.tracks.retain(|_| count.next().unwrap() % 3 != 0);
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.vias.starts_with(&board.wiring.vias));
    for (old, new) in board.wiring.tracks.iter().zip(&wiring.tracks) {
        // A track gets a vertex where another starts on it.
        assert!(
            old.points.iter().all(|point| new.points.contains(point))
                && (old.length() - new.length()).abs() < 1e-9
        );
    }
}

#[test]
fn a_cancelled_run_is_legal_and_says_so() {
    let (board, cancel) = (scattered(6), Cancel::new());
    cancel.cancel();
    let routing = route(&board, &Settings::default(), &Options::default().with_cancel(&cancel)).unwrap();
    assert!(routing.stats.stopped && !routing.open.is_empty());
    assert!(routing.open.iter().all(|open| open.cause == Cause::Stopped));
    assert_eq!(verify(&board, &routing.wiring, &Settings::default()).unwrap().summary, routing.summary);
}

#[test]
fn a_free_connection_is_as_short_as_it_can_be() {
    let mut board = blank(20.0, 10.0, 2);
    wire(&mut board, "A", 0, &[(2.13, 2.07), (17.13, 7.07)]);
    let wiring = finished(&board, &Settings::default()).wiring;
    assert_eq!((wiring.tracks.len(), wiring.tracks[0].points.len(), wiring.vias.len()), (1, 4, 0));
    assert!((wiring.tracks[0].length() - (10.0 + 50f64.sqrt())).abs() < 1e-6);
}

#[test]
fn a_gap_that_fits_exactly_is_used_at_full_width() {
    for offset in [0.0, 0.037, 0.111] {
        let mut board = blank(20.0, 10.0, 1);
        wire(&mut board, "A", 0, &[(2.0, 2.0), (18.0, 8.0)]);
        for side in [-1.0, 1.0] {
            board.add_pad(("W", "1"), None, (10.0, 5.0 + offset + side * 3.325), &land(2.0, 6.0), [0]);
        }
        assert_eq!(finished(&board, &Settings::default()).summary.narrow_length, 0.0);
    }
}

#[test]
fn a_wide_track_narrows_only_beside_fine_pads() {
    let mut board = blank(20.0, 10.0, 1);
    board.classes[0].width = 0.8;
    let net = wire(&mut board, "A", 0, &[(17.0, 5.0)]);
    for pin in -3..=3 {
        board.add_pad(
            ("U", &pin.to_string()),
            (pin == 0).then_some(net),
            (4.0, 5.0 + 0.5 * f64::from(pin)),
            &land(1.2, 0.28),
            [0],
        );
    }
    let routing = routed(&board, &Settings::default());
    assert!(routing.is_complete() && (0.01..1.0).contains(&routing.summary.narrow_length), "{routing:?}");
}
