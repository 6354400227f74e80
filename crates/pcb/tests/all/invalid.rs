//! Bad input is an error that names its place, and odd input is routed.

use blockroute_core::Options;
use blockroute_pcb::{Board, Settings, Shape, Track, route};

use crate::boards::{blank, finished, routed, wire, with};

fn pair(change: fn(&mut Board)) -> Board {
    let mut board = blank(20.0, 10.0, 2);
    wire(&mut board, "A", 0, &[(2.0, 5.0), (18.0, 5.0)]);
    change(&mut board);
    board
}

#[test]
fn errors_say_what_and_where() {
    let error = |board: Board, settings: Settings| {
        route(&board, &settings, &Options::default()).unwrap_err().to_string()
    };
    type Spoil = fn(&mut Board);
    let faults: [(Spoil, &str); 6] = [
        (|board| board.pads[1].at.x = f64::NAN, "pad \"A-2\": (NaN"),
        (|board| board.pads[0].copper[0].0 = 2, "pad \"A-1\": there is no layer 2"),
        (|board| board.classes[0].width = 0.0, "class \"default\": the width is 0 mm"),
        (|board| board.outline[0][2].x = 5000.0, "5000 mm on a side; the limit is 2000"),
        (|board| board.layers.clear(), "it needs a layer"),
        (
            |board| board.wiring.tracks.push(Track::new(Some(7), 0, 0.2, [(1.0, 1.0)])),
            "track 0: there is no net 7",
        ),
    ];
    for (fault, phrase) in faults {
        let message = error(pair(fault), Settings::default());
        assert!(message.contains(phrase), "{message}");
    }
    assert_eq!(error(pair(|_| {}), with(|s| s.nets = vec!["B".into()])), "the board has no net \"B\"");
    assert!(error(pair(|_| {}), with(|s| s.min_width = Some(-1.0))).contains("least width"));
}

#[test]
fn odd_boards_are_routed() {
    let oddities: [fn(&mut Board); 6] = [
        |board| board.outline.clear(),
        |board| board.classes[0].clearance = 0.0,
        |board| board.classes[0].vias.clear(),
        |board| board.pads.clear(),
        |board| board.pads[0].copper[0].1 = Shape::circle((2.0, 5.0), 0.0),
        |board| board.outline[0] = Shape::rect((-900.0, -900.0), (900.0, 900.0)).points,
    ];
    for oddity in oddities {
        finished(&pair(oddity), &Settings::default());
    }
    assert_eq!(routed(&pair(|board| board.classes[0].clearance = 100.0), &Settings::default()).open.len(), 1);
}
