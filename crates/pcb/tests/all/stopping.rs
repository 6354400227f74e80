//! A run that is stopped at any point is legal, and claims no connection that it has not made.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use blockroute_pcb::{Board, Cancel, Cause, Options, Plane, Routing, Settings, Shape, Stage, route, verify};

use crate::boards::{blank, land, scattered};

fn assert_sound(board: &Board, routing: &Routing) {
    let report = verify(board, &routing.wiring, &Settings::default()).unwrap();
    assert!(report.is_legal() && report.summary.open <= routing.summary.open, "{report:?}");
    assert!(routing.open.iter().all(|open| open.cause == Cause::Stopped));
}

#[test]
fn a_cancel_in_any_stage_leaves_a_sound_result() {
    let mut board = scattered(2);
    board.planes.push(Plane::new(0, 1, Shape::polygon(board.outline[0].clone())));
    for stage in [Stage::Draft, Stage::Polish] {
        let (cancel, calls) = (Cancel::new(), std::sync::Arc::new(AtomicU32::new(0)));
        let (trigger, counted) = (cancel.clone(), calls.clone());
        let options = Options::default().with_cancel(&cancel).with_progress(move |progress| {
            if progress.stage == stage {
                counted.fetch_add(1, Relaxed);
                trigger.cancel();
            }
        });
        let routing = route(&board, &Settings::default(), &options).unwrap();
        assert!(routing.stats.stopped && calls.load(Relaxed) > 0);
        assert_eq!(routing.is_complete(), stage == Stage::Polish);
        assert_sound(&board, &routing);
    }
    for milliseconds in [1, 2, 4, 8, 16, 32] {
        let options = Options::default().with_time_limit(Duration::from_millis(milliseconds));
        assert_sound(&board, &route(&board, &Settings::default(), &options).unwrap());
    }
}

#[test]
fn a_vast_net_does_not_outlast_the_limit() {
    let mut board = blank(600.0, 600.0, 2);
    let net = board.add_net("GND");
    board.planes.push(Plane::new(net, 1, Shape::polygon(board.outline[0].clone())));
    for pad in 0..40_000 {
        let at = (1.5 + 3.0 * f64::from(pad % 200), 1.5 + 3.0 * f64::from(pad / 200));
        board.add_pad(("U", &pad.to_string()), Some(net), at, &land(1.0, 1.0), [0]);
    }
    let (start, options) = (Instant::now(), Options::default().with_time_limit(Duration::from_millis(300)));
    let routing = route(&board, &Settings::default(), &options).unwrap();
    // Wide enough for a busy machine, and far below what anything takes that grows with the square of the pads.
    assert!(start.elapsed() < Duration::from_secs(10) && routing.stats.stopped);
    assert_eq!(routing.summary.connections, 39_999);
}
