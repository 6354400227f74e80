//! Copper keeps 0.5 mm from the edge and 0.25 mm from holes wherever there is room.

use blockroute_pcb::{Board, Keepout, Rule, Settings, Shape, verify};

use crate::boards::{blank, finished, scattered, wire, with};

/// The rules that the default routing would break if the margins were rules.
fn intrusions(board: &Board) -> Vec<Rule> {
    let wiring = finished(board, &Settings::default()).wiring;
    let strict = with(|s| (s.edge_clearance, s.hole_clearance) = (Some(0.5), Some(0.25)));
    verify(board, &wiring, &strict).unwrap().violations.iter().map(|violation| violation.rule).collect()
}

/// Nets that all have to pass the end of a slot, through a gap of the width given.
fn slotted(nets: u32, gap: f64) -> Board {
    let mut board = blank(30.0, 20.0, 1);
    board.cutouts.push(Shape::rect((12.0, gap), (18.0, 20.0)));
    for net in 0..nets {
        let out = 2.0 * f64::from(net);
        wire(&mut board, &format!("N{net}"), 0, &[(10.0 - out, 15.0), (20.0 + out, 15.0)]);
    }
    board
}

#[test]
fn tracks_make_way_for_each_other_to_keep_from_the_edge() {
    for nets in 1..=4 {
        assert_eq!(intrusions(&slotted(nets, 8.0)), [], "{nets}");
    }
}

#[test]
fn a_short_way_through_a_margin_does_not_save_a_pair_of_vias() {
    for via_price in [None, Some(30.0)] {
        let mut board = blank(20.0, 20.0, 2);
        board.keepouts.push(Keepout::new(0, Shape::rect((9.9, 0.8), (10.1, 20.0))));
        wire(&mut board, "N", 0, &[(6.0, 2.0), (14.0, 2.0)]);
        let wiring = finished(&board, &with(|s| s.via_price = via_price)).wiring;
        let report = verify(&board, &wiring, &with(|s| s.edge_clearance = Some(0.5))).unwrap();
        assert_eq!((report.violations, wiring.vias.len()), (vec![], 2), "{via_price:?}");
    }
}

#[test]
fn a_margin_costs_no_connection() {
    assert!(intrusions(&slotted(1, 0.8)).contains(&Rule::Outline));
    assert!(intrusions(&slotted(3, 1.9)).contains(&Rule::Outline));
}

#[test]
fn mounting_holes_and_the_holes_of_small_vias_have_their_margin() {
    for seed in 0..4 {
        let mut board = scattered(seed);
        board.classes.iter_mut().for_each(|class| (class.clearance, class.vias) = (0.13, Vec::new()));
        board.add_via("small", 0.4, 0.3);
        for (layer, at) in
            (0..board.layers.len()).flat_map(|layer| [(layer, (24.5, 12.5)), (layer, (12.5, 24.5))])
        {
            let mut hole = Keepout::new(layer, Shape::circle(at, 3.0));
            hole.is_hole = true;
            board.keepouts.push(hole);
        }
        assert_eq!(intrusions(&board), [], "seed {seed}");
    }
}
