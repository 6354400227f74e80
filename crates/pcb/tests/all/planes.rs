//! Planes do the joining where their fill reaches, and only there.

use blockroute_pcb::{Board, Plane, Settings, Shape, Track, verify};

use crate::boards::{blank, finished, land, routed, wire, with};

fn pour(board: &mut Board, net: usize, layer: usize) {
    board.planes.push(Plane::new(net, layer, Shape::polygon(board.outline[0].clone())));
}

#[test]
fn pads_in_a_plane_need_nothing() {
    let mut board = blank(30.0, 20.0, 2);
    let ground = wire(&mut board, "GND", 0, &[(5.0, 5.0), (25.0, 15.0)]);
    let signal = wire(&mut board, "A", 0, &[(12.0, 10.0), (18.0, 10.0)]);
    pour(&mut board, ground, 0);
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.vias.is_empty() && wiring.tracks.iter().all(|track| track.net == Some(signal)));
}

#[test]
fn pads_over_a_plane_get_a_short_track_and_a_via() {
    for (layers, plane) in [(2, 1), (4, 1)] {
        let mut board = blank(40.0, 20.0, layers);
        let ground = wire(&mut board, "GND", 0, &[(5.0, 5.0), (35.0, 15.0), (20.0, 17.0)]);
        pour(&mut board, ground, plane);
        let routing = finished(&board, &Settings::default());
        assert!(routing.summary.vias == 3 && routing.summary.length < 5.0, "{:?}", routing.summary);
        board.wiring = routing.wiring;
        assert_eq!(finished(&board, &Settings::default()).wiring, board.wiring);
    }
}

#[test]
fn a_plane_that_a_track_cuts_in_two_is_bridged() {
    let mut board = blank(30.0, 20.0, 2);
    let ground = wire(&mut board, "GND", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    let wall = wire(&mut board, "A", 0, &[(15.0, 0.8), (15.0, 19.2)]);
    board.wiring.tracks.push(Track::new(Some(wall), 0, 0.25, [(15.0, 0.8), (15.0, 19.2)]));
    pour(&mut board, ground, 0);
    let wiring = finished(&board, &Settings::default()).wiring;
    assert_eq!(wiring.vias.len(), 2);
    assert!(wiring.tracks.iter().any(|track| track.layer == 1 && track.length() < 8.0), "{wiring:?}");
}

#[test]
fn signals_use_a_whole_plane_only_when_they_must() {
    let mut board = blank(30.0, 20.0, 3);
    let ground = wire(&mut board, "GND", 0, &[(3.0, 3.0)]);
    wire(&mut board, "A", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    pour(&mut board, ground, 1);
    for (layer, must_cut) in [(0, false), (2, true)] {
        board.wiring.tracks.push(Track::new(None, layer, 0.25, [(15.0, 0.0), (15.0, 20.0)]));
        let tracks = finished(&board, &Settings::default()).wiring.tracks;
        assert_eq!(tracks.iter().any(|track| track.layer == 1), must_cut);
    }
}

#[test]
fn the_check_fills_planes_as_the_router_does() {
    let mut board = blank(30.0, 20.0, 1);
    let ground = wire(&mut board, "GND", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    pour(&mut board, ground, 0);
    let wide = with(|s| s.plane_clearance = Some(1.0));
    // A wall across the plane, with a gap at its top.
    for (top, settings, open) in
        [(20.0, &Settings::default(), 1), (18.0, &Settings::default(), 0), (18.0, &wide, 1)]
    {
        board.wiring.tracks = vec![Track::new(None, 0, 0.25, [(15.0, 0.0), (15.0, top)])];
        assert_eq!(verify(&board, &board.wiring, settings).unwrap().summary.open, open);
        assert_eq!(routed(&board, settings).summary.open, u64::from(top == 20.0));
    }
}

#[test]
fn planes_of_one_net_that_overlap_are_joined() {
    let mut board = blank(30.0, 20.0, 1);
    let ground = wire(&mut board, "GND", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    for (gap, open) in [(-1.0, 0), (1.0, 1)] {
        let halves = [Shape::rect((0.0, 0.0), (15.0, 20.0)), Shape::rect((15.0 + gap, 0.0), (30.0, 20.0))];
        board.planes = halves.map(|shape| Plane::new(ground, 0, shape)).into();
        assert_eq!(verify(&board, &board.wiring, &Settings::default()).unwrap().summary.open, open);
    }
}

#[test]
fn each_pad_in_a_row_gets_its_own_via_and_a_large_one_several() {
    let mut board = blank(40.0, 20.0, 4);
    let places: Vec<(f64, f64)> = (0..6).map(|place| (5.0 + 2.5 * f64::from(place), 5.0)).collect();
    let ground = wire(&mut board, "GND", 0, &places);
    for (x, is_exposed) in [(10.0, false), (30.0, true)] {
        board.add_pad(("U", "1"), Some(ground), (x, 14.0), &land(4.0, 4.0), [0]);
        board.pads.last_mut().unwrap().takes_vias = is_exposed;
    }
    pour(&mut board, ground, 1);
    let vias = finished(&board, &Settings::default()).wiring.vias;
    let near =
        |at: (f64, f64), most: f64| vias.iter().filter(|via| via.at.distance(at.into()) < most).count();
    assert!(places.iter().all(|&at| near(at, 1.3) > 0), "{vias:?}");
    assert!(
        near((10.0, 14.0), 2.3) == 0 && near((10.0, 14.0), 3.5) >= 3 && near((30.0, 14.0), 2.0) >= 9,
        "{vias:?}"
    );
}

#[test]
fn signals_dive_under_a_local_pour() {
    let mut board = blank(30.0, 20.0, 2);
    let supply = wire(&mut board, "VIN", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    let signal = wire(&mut board, "A", 0, &[(15.0, 4.0), (15.0, 16.0)]);
    board.planes.push(Plane::new(supply, 0, Shape::rect((0.0, 8.0), (30.0, 12.0))));
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.vias.len() == 2 && wiring.vias.iter().all(|via| via.net == Some(signal)));
    assert!(wiring.tracks.iter().all(|track| track.net == Some(signal)));
}

#[test]
fn an_island_with_no_pad_is_stitched() {
    let mut board = blank(30.0, 20.0, 2);
    let ground = wire(&mut board, "GND", 0, &[(4.0, 5.0), (4.0, 15.0)]);
    wire(&mut board, "A", 0, &[(9.0, 5.0), (9.0, 15.0)]);
    board.wiring.tracks.push(Track::new(None, 0, 0.25, [(15.0, 0.0), (15.0, 20.0)]));
    (0..2).for_each(|layer| pour(&mut board, ground, layer));
    let vias = finished(&board, &Settings::default()).wiring.vias;
    assert_eq!(vias.iter().filter(|via| via.at.x > 15.0).count(), 1);
}
