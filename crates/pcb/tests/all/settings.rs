//! What designers ask for.

use blockroute_pcb::{Board, Direction, Hold, Keepout, Routing, Settings, Shape, Track};

use crate::boards::{blank, finished, land, routed, scattered, wire, with};

fn nets(routing: &Routing) -> Vec<usize> {
    let mut nets: Vec<usize> = routing.wiring.tracks.iter().filter_map(|track| track.net).collect();
    nets.dedup();
    nets
}

/// One net, with a wall on its layer that it can go round.
fn walled() -> Board {
    let mut board = blank(30.0, 20.0, 2);
    wire(&mut board, "A", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    board.keepouts.push(Keepout::new(0, Shape::rect((14.0, 3.0), (16.0, 20.0))));
    board
}

#[test]
fn nets_and_classes_are_chosen_and_skipped() {
    let board = scattered(0);
    let all = nets(&finished(&board, &Settings::default()));
    assert_eq!(nets(&finished(&board, &with(|s| s.classes = vec!["power".into()]))), [0]);
    assert_eq!(nets(&finished(&board, &with(|s| s.nets = vec![format!("N{}", all[2])]))), [all[2]]);
    assert_eq!(nets(&finished(&board, &with(|s| s.skip_classes = vec!["power".into()]))), all[1..]);
}

#[test]
fn a_class_keeps_to_its_layers() {
    let settings = with(|s| _ = s.class_layers.insert("default".into(), vec!["L1".into()]));
    let routing = finished(&walled(), &settings);
    let on_front: f64 =
        routing.wiring.tracks.iter().filter(|track| track.layer == 0).map(Track::length).sum();
    assert!(routing.summary.vias == 2 && on_front < 2.5, "{routing:?}");
}

#[test]
fn a_wide_class_leaves_its_pads_by_the_nearest_via_and_answers_to_its_alias() {
    let mut board = blank(30.0, 20.0, 2);
    (board.classes[0].width, board.classes[0].aliases) = (0.8, vec!["Pwr".into()]);
    wire(&mut board, "A", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    let tracks =
        finished(&board, &with(|s| _ = s.class_layers.insert("Pwr".into(), vec!["L1".into()]))).wiring.tracks;
    let on_front: f64 = tracks.iter().filter(|track| track.layer == 0).map(Track::length).sum();
    assert!(on_front < 2.6, "{tracks:?}");
}

#[test]
fn a_least_width_above_a_class_raises_it() {
    let tracks = finished(&scattered(0), &with(|s| s.min_width = Some(0.3))).wiring.tracks;
    assert!(tracks.iter().all(|track| if track.net == Some(0) {
        track.width >= 0.3
    } else {
        track.width == 0.3
    }));
}

#[test]
fn tracks_take_the_layer_of_their_direction() {
    let mut board = blank(30.0, 20.0, 2);
    let net = board.add_net("A");
    for x in [5.0, 25.0] {
        board.add_pad(("J", "1"), Some(net), (x, 10.0), &Shape::circle((0.0, 0.0), 1.5), 0..2);
    }
    for (layer, across, along) in [(0, "L1", "L0"), (1, "L0", "L1")] {
        let directions = [(across.into(), Direction::Vertical), (along.into(), Direction::Horizontal)];
        assert_eq!(
            finished(&board, &with(|s| s.directions = directions.into())).wiring.tracks[0].layer,
            layer
        );
    }
}

#[test]
fn the_price_of_a_via_decides_between_a_detour_and_vias() {
    let vias = |price| finished(&walled(), &with(|s| s.via_price = Some(price))).summary.vias;
    assert_eq!((vias(0.5), vias(50.0)), (2, 0));
}

#[test]
fn the_edge_clearance_closes_a_way_along_the_edge() {
    let vias = |edge| {
        finished(&walled(), &with(|s| (s.via_price, s.edge_clearance) = (Some(50.0), Some(edge))))
            .summary
            .vias
    };
    assert_eq!((vias(2.0), vias(2.9)), (0, 2));
}

#[test]
fn holes_keep_their_clearance_and_spacing() {
    let mut board = walled();
    board.keepouts[0].shape = Shape::rect((14.9, 0.0), (15.1, 20.0));
    let mut hole = Keepout::new(0, Shape::circle((9.0, 10.0), 1.0));
    hole.is_hole = true;
    board.keepouts.push(hole);
    let vias =
        finished(&board, &with(|s| (s.hole_clearance, s.hole_spacing) = (Some(1.5), Some(3.0)))).wiring.vias;
    assert!(vias[0].at.distance(vias[1].at) >= 3.3);
}

#[test]
fn a_via_goes_in_a_pad_only_if_allowed() {
    let mut board = blank(20.0, 10.0, 2);
    let net = wire(&mut board, "A", 1, &[(16.0, 5.0)]);
    board.add_pad(("U", "EP"), Some(net), (5.0, 5.0), &land(2.0, 2.0), [0]);
    board.wiring.tracks.push(Track::new(
        None,
        0,
        0.2,
        [(3.5, 3.5), (6.5, 3.5), (6.5, 6.5), (3.5, 6.5), (3.5, 3.5)],
    ));
    assert_eq!(routed(&board, &Settings::default()).open.len(), 1);
    assert_eq!(finished(&board, &with(|s| s.vias_in_pads = true)).summary.vias, 1);
}

#[test]
fn a_new_track_starts_in_the_middle_of_an_old_one() {
    let mut board = blank(30.0, 20.0, 2);
    let net = wire(&mut board, "A", 0, &[(2.0, 5.03), (28.0, 5.03), (15.0, 9.0)]);
    board.wiring.tracks.push(Track::new(Some(net), 0, 0.25, [(2.0, 5.03), (28.0, 5.03)]));
    assert!(finished(&board, &Settings::default()).summary.length < 26.0 + 4.3);
}

#[test]
fn only_unprotected_wiring_gives_way_and_only_if_asked() {
    let mut board = blank(30.0, 20.0, 1);
    wire(&mut board, "A", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    let wall = wire(&mut board, "B", 0, &[(15.0, 8.0), (15.0, 12.0)]);
    let bystander = wire(&mut board, "C", 0, &[(26.0, 17.0), (28.0, 17.0)]);
    let round = [(15.0, 8.0), (2.0, 8.0), (2.0, 12.0), (15.0, 12.0), (15.0, 8.0)];
    board.wiring.tracks = vec![
        Track::new(Some(bystander), 0, 0.3, [(26.0, 17.0), (28.0, 17.0)]),
        Track::new(Some(wall), 0, 0.25, round),
    ];
    let reroute = |board: &Board| {
        blockroute_pcb::route(board, &with(|s| s.reroute = true), &Default::default()).unwrap()
    };
    assert_eq!(routed(&board, &Settings::default()).open.len(), 1);
    let routing = reroute(&board);
    assert!(routing.is_complete() && routing.wiring.tracks[0] == board.wiring.tracks[0]);
    board.wiring.tracks[1].hold = Hold::Protected;
    assert_eq!(reroute(&board).wiring, board.wiring);
}
