//! Planes do the joining where their fill reaches, and only there.

use blockroute_pcb::{Board, Plane, Pour, Routing, Rule, Settings, Shape, Track, verify};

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
    let Routing { wiring, necks, .. } = finished(&board, &Settings::default());
    assert_eq!((wiring.vias.len(), necks[0].width), (2, 0.25));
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
    let necks = verify(&board, &wiring, &with(|s| s.plane_clearance = Some(0.2))).unwrap().necks;
    assert!(necks[0].width > 3.9, "{necks:?}");
}

#[test]
fn a_net_with_a_plane_of_its_own_spares_a_local_pour_too() {
    let mut board = blank(30.0, 20.0, 2);
    let supply = wire(&mut board, "VIN", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    let other = wire(&mut board, "VCC", 0, &[(15.0, 4.0), (15.0, 16.0)]);
    board.planes.push(Plane::new(supply, 0, Shape::rect((0.0, 8.0), (30.0, 12.0))));
    board.planes.push(Plane::new(other, 0, Shape::rect((13.0, 2.0), (17.0, 6.0))));
    assert!(finished(&board, &Settings::default()).wiring.tracks.iter().all(|it| it.net == Some(other)));
}

fn known_pour(board: &mut Board, net: usize, layer: usize, shape: Shape) {
    let mut plane = Plane::new(net, layer, shape);
    plane.pour = Some(Pour::new(0.2, 0.2));
    board.planes.push(plane);
}

#[test]
fn known_pours_that_only_abut_are_joined() {
    for (gap, slant, open) in [(0.0, 0.0, 0), (0.0, 3.0, 0), (-0.02, 3.0, 0), (0.02, 0.0, 1), (0.02, 3.0, 1)]
    {
        let mut board = blank(30.0, 20.0, 1);
        let net = wire(&mut board, "VIN", 0, &[(5.0, 10.0), (25.0, 10.0)]);
        for (far, near) in [(2.0, 15.0), (28.0, 15.0 + gap)] {
            let corners = [(far, 7.0), (near, 7.0), (near + slant, 13.0), (far, 13.0)];
            known_pour(&mut board, net, 0, Shape::polygon(corners));
        }
        assert_eq!(verify(&board, &board.wiring, &Settings::default()).unwrap().summary.open, open, "{gap}");
    }
}

#[test]
fn pours_of_a_supply_on_two_layers_are_joined_by_several_vias() {
    let mut board = blank(40.0, 30.0, 2);
    let ground = wire(&mut board, "GND", 0, &[(5.0, 25.0), (10.0, 25.0), (15.0, 25.0)]);
    known_pour(&mut board, ground, 0, Shape::rect((0.0, 22.0), (20.0, 28.0)));
    let supply = wire(&mut board, "VIN", 0, &[(4.0, 10.0)]);
    board.add_pad(("U", "1"), Some(supply), (36.0, 10.0), &land(1.0, 1.0), [1]);
    known_pour(&mut board, supply, 0, Shape::rect((2.0, 7.0), (23.0, 13.0)));
    known_pour(&mut board, supply, 1, Shape::rect((17.0, 7.0), (38.0, 13.0)));
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.vias.len() >= 4 && wiring.tracks.is_empty(), "{wiring:?}");
}

#[test]
fn the_neck_is_the_narrowest_place_on_the_widest_way() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let mut board = blank(30.0, 20.0, 1);
        let net = wire(&mut board, "VIN", 0, &[(4.0, 10.0), (4.0, 14.0), (26.0, 10.0)]);
        known_pour(&mut board, net, 0, Shape::rect((1.0, 1.0), (29.0, 19.0)));
        // A wall with two doors.
        let doors = [5.0, 14.0].map(|y| (y + rng.f64(), 0.4 + 2.5 * rng.f64()));
        let ends = doors.map(|(y, width)| [-1.0, 1.0].map(|side| y + side * (width / 2.0 + 0.3)));
        for (from, to) in [(0.0, ends[0][0]), (ends[0][1], ends[1][0]), (ends[1][1], 20.0)] {
            board.wiring.tracks.push(Track::new(None, 0, 0.2, [(15.0, from), (15.0, to)]));
        }
        let necks = finished(&board, &Settings::default()).necks;
        let [neck] = &necks[..] else { panic!("{necks:?}") };
        let (y, width) = doors[usize::from(neck.at.y > 10.0)];
        assert!((neck.width - width).abs() < 0.1 && neck.pads == 1, "{neck} for {doors:?}");
        assert!(neck.at.distance((15.0, y).into()) < 0.6, "{neck} for {doors:?}");
        assert!(width > doors[0].1.max(doors[1].1) - 0.1, "{neck} for {doors:?}");
    }
}

#[test]
fn a_stored_fill_joins_what_it_touches_until_another_net_comes_near() {
    let mut board = blank(30.0, 20.0, 1);
    let net = wire(&mut board, "VIN", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    // It is just too narrow to be sure of.
    let strip = Shape::rect((5.0, 9.9), (25.0, 10.1));
    known_pour(&mut board, net, 0, strip.clone());
    let open = |board: &Board| verify(board, &board.wiring, &Settings::default()).unwrap().summary.open;
    assert_eq!(open(&board), 1);
    board.planes[0].stored.push(strip);
    assert_eq!(finished(&board, &Settings::default()).wiring, board.wiring);
    for (y, expected) in [(10.5, 0), (10.3, 1)] {
        board.wiring.tracks = vec![Track::new(None, 0, 0.2, [(15.0, y), (15.0, 15.0)])];
        assert_eq!(open(&board), expected);
    }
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

#[test]
fn a_track_from_one_pour_into_a_higher_one_has_no_loose_end() {
    // The track bends between the posts where nothing is filled, and again at about the rim of the higher pour.
    for rim in (0..12).map(|shift| 13.0 + 0.07 * f64::from(shift)) {
        let mut board = blank(30.0, 20.0, 1);
        let net = wire(&mut board, "VIN", 0, &[(3.0, 10.0), (27.0, 10.731)]);
        for post in [(9.0, 11.537), (13.0, 8.309), (17.0, 10.081)] {
            board.add_pad(("H", "1"), None, post, &Shape::circle((0.0, 0.0), 3.0), [0]);
        }
        // With only poured nets, nothing would be routed.
        wire(&mut board, "A", 0, &[(2.0, 2.0), (6.0, 2.0)]);
        for (priority, left) in [(0, 0.0), (1, rim)] {
            let mut plane = Plane::new(net, 0, Shape::rect((left, 0.0), (30.0, 20.0)));
            plane.pour.insert(Pour::new(0.8, 0.25)).priority = priority;
            board.planes.push(plane);
        }
        finished(&board, &Settings::default());
    }
}

#[test]
fn an_end_within_a_pour_is_loose_where_that_keeps_clear_of_something() {
    let mut board = blank(30.0, 20.0, 1);
    let net = wire(&mut board, "VIN", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    board.add_pad(("H", "1"), None, (15.0, 10.0), &Shape::circle((0.0, 0.0), 4.0), [0]);
    pour(&mut board, net, 0);
    board.planes[0].pour = Some(Pour::new(1.0, 0.25));
    for (end, flaws) in [(12.0, vec![]), (12.5, vec![Rule::LooseEnd])] {
        let mut wiring = board.wiring.clone();
        wiring.tracks.push(Track::new(Some(net), 0, 0.25, [(3.0, 10.0), (end, 10.0)]));
        let report = verify(&board, &wiring, &Settings::default()).unwrap();
        assert_eq!(Vec::from_iter(report.flaws.iter().map(|flaw| flaw.rule)), flaws);
    }
}
