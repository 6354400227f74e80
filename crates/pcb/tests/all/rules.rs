//! Rules that hold under a condition, small vias, stubs and known pours.

use blockroute_pcb::{
    Area, Board, Condition, Constraint, CustomRule, Joint, Keepout, Plane, Pour, Range, Rule, Settings,
    Shape, Side, Thing, Track, Via, verify,
};
use fastrand::Rng;

use crate::boards::{blank, finished, land, routed, scattered, wire};

fn least(constraint: Constraint, least: f64, condition: Condition) -> CustomRule {
    CustomRule::new("rule", constraint, Range::at_least(least), condition)
}

fn area(board: &mut Board, from: (f64, f64), to: (f64, f64)) -> Condition {
    board.areas.push(Area::new(Shape::rect(from, to), u32::MAX));
    Condition::Touches(Side::A, vec![board.areas.len() - 1])
}

fn segments(track: &Track) -> impl Iterator<Item = Shape> {
    track.points.windows(2).map(|ends| Shape::path(ends.to_vec(), track.width))
}

#[test]
fn plain_arithmetic_finds_the_last_rule_obeyed() {
    for seed in 0..6 {
        let (mut board, mut rng) = (scattered(seed), Rng::with_seed(seed));
        let (x, y) = (4.0 + 16.0 * rng.f64(), 4.0 + 16.0 * rng.f64());
        let inside = area(&mut board, (x, y), (x + 10.0, y + 10.0));
        let is_track =
            |side| Condition::Is(side, board.labels(|thing| matches!(thing, Thing::Track(_)).into()));
        let tracks = Condition::All(vec![is_track(Side::A), is_track(Side::B)]);
        let odd =
            Condition::Is(Side::A, board.labels(|thing| board.net_of(thing).map_or(0, |net| net as u32 % 2)));
        let mut behind = least(Constraint::Width, 0.6, odd.clone());
        behind.layers = !1;
        board.rules = vec![
            least(Constraint::Clearance, 0.35, Condition::All(vec![tracks.clone(), odd])),
            least(Constraint::Clearance, 0.5, Condition::All(vec![tracks, inside])),
            behind,
        ];
        let routing = routed(&board, &Settings::default());
        assert!(routing.summary.open * 4 < routing.summary.connections, "seed {seed}");
        let is_odd = |track: &Track| track.net.unwrap() % 2 == 1;
        let all: Vec<_> =
            routing.wiring.tracks.iter().flat_map(|it| segments(it).map(move |shape| (it, shape))).collect();
        for (a, own) in &all {
            assert!(a.width >= 0.6 || a.layer == 0 || !is_odd(a));
            for (_, theirs) in all.iter().filter(|(b, _)| b.layer == a.layer && b.net != a.net) {
                let needed = if board.areas[0].shape.gap(own) <= 0.0 {
                    0.5
                } else if is_odd(a) {
                    0.35
                } else {
                    0.2
                };
                assert!(own.gap(theirs) > needed - 0.0005, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_track_narrows_only_in_the_area_that_allows_it() {
    let mut board = blank(30.0, 10.0, 1);
    wire(&mut board, "A", 0, &[(3.0, 5.0), (27.0, 5.0)]);
    for side in [-1.0, 1.0] {
        board.add_pad(("W", "1"), None, (15.0, 5.013 + side * 3.27), &land(1.0, 6.0), [0]);
    }
    board.rules = vec![least(Constraint::Width, 0.25, Condition::ALWAYS)];
    assert_eq!(routed(&board, &Settings::default()).summary.open, 1);
    let inside = area(&mut board, (13.0, 3.0), (17.0, 7.0));
    board.rules.push(least(Constraint::Width, 0.1, inside));
    let narrow = finished(&board, &Settings::default()).summary.narrow_length;
    assert!((1.0..2.0).contains(&narrow), "{narrow}");
}

#[test]
fn what_a_rule_disallows_is_avoided_and_found() {
    let mut board = blank(30.0, 20.0, 2);
    wire(&mut board, "A", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    let straight = finished(&board, &Settings::default()).wiring;
    let inside = area(&mut board, (12.0, 6.0), (18.0, 14.0));
    board.rules = vec![CustomRule::new("no", Constraint::Tracks, Range::default(), inside)];
    assert_eq!(verify(&board, &straight, &Settings::default()).unwrap().violations[0].rule, Rule::Disallowed);
    let tracks = finished(&board, &Settings::default()).wiring.tracks;
    assert!(tracks.iter().flat_map(segments).all(|shape| board.areas[0].shape.gap(&shape) > 0.0));
}

#[test]
fn a_via_is_small_only_where_the_class_s_does_not_fit() {
    let mut board = blank(30.0, 20.0, 2);
    board.classes[0].small_vias = vec![board.add_via("preset", 0.5, 0.25), board.add_via("least", 0.3, 0.15)];
    for (name, y) in [("A", 5.0), ("B", 15.0)] {
        let net = wire(&mut board, name, 0, &[(3.0, y)]);
        board.add_pad((name, "2"), Some(net), (27.0, y), &land(1.0, 1.0), [1]);
    }
    // Net A may change layer only in one small window.
    let mut closed = Shape::rect((-1.0, -1.0), (31.0, 10.0));
    closed.windows.push(Shape::rect((15.0, 5.0), (15.59, 5.59)).points);
    let mut keepout = Keepout::new(0, closed);
    keepout.bars_tracks = false;
    board.keepouts.extend([keepout, Keepout::new(0, Shape::rect((-1.0, 9.0), (31.0, 10.0)))]);
    let vias = finished(&board, &Settings::default()).wiring.vias;
    assert!(vias[0].padstack > 0 && vias[1].padstack == 0 && vias.len() == 2, "{vias:?}");
}

#[test]
fn a_stub_is_continued_from_its_end_at_its_width_and_loose_copper_is_joined() {
    let mut board = blank(30.0, 20.0, 2);
    board.judges_all_copper = true;
    let net = wire(&mut board, "A", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    board.wiring.tracks.push(Track::new(Some(net), 0, 0.8, [(3.0, 10.0), (3.0, 16.0)]));
    let wiring = finished(&board, &Settings::default()).wiring;
    assert!(wiring.tracks.iter().all(|track| track.width == 0.8));
    assert!(wiring.tracks[1].points.contains(&(3.0, 16.0).into()), "{wiring:?}");

    board.wiring = wiring;
    board.wiring.vias.push(Via::new(Some(net), 0, (15.0, 3.0)));
    assert_eq!(verify(&board, &board.wiring, &Settings::default()).unwrap().open[0].pin, "via");
    finished(&board, &Settings::default());
}

fn poured(change: impl Fn(&mut Pour)) -> Board {
    let mut board = blank(30.0, 20.0, 1);
    let net = wire(&mut board, "GND", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    let (mut plane, mut pour) =
        (Plane::new(net, 0, Shape::rect((0.0, 0.0), (30.0, 20.0))), Pour::new(0.3, 0.25));
    change(&mut pour);
    plane.pour = Some(pour);
    board.planes.push(plane);
    board
}

#[test]
fn a_plane_is_filled_by_its_own_pour() {
    let open = |board: &Board| verify(board, &board.wiring, &Settings::default()).unwrap().summary.open;
    assert_eq!(
        [Joint::Thermal, Joint::Solid, Joint::None].map(|joint| open(&poured(|pour| pour.joint = joint))),
        [0, 0, 1]
    );
    assert_eq!(open(&poured(|pour| pour.spoke = 0.2)), 1);
    // The fill is 0.4 mm wide past the gap, and a spoke ends at the middle of a hatch's line.
    for (width, expected) in [(0.3, 0), (1.0, 1)] {
        let mut board = poured(|pour| (pour.is_hatched, pour.hatch_width) = (true, width));
        board.planes[0].shape = Shape::rect((0.0, 10.3), (30.0, 11.2));
        assert_eq!(open(&board), expected);
    }
    // A wall leaves 1 mm, of which the edge takes 0.2 and the wall 0.3.
    for (neck, expected) in [(0.4, 0), (0.55, 1)] {
        let mut board = poured(|pour| (pour.neck, pour.spoke) = (neck, 0.6));
        board.wiring.tracks.push(Track::new(None, 0, 0.2, [(15.0, 0.0), (15.0, 18.9)]));
        assert_eq!(open(&board), expected);
    }
    for (priority, expected) in [(0, 0), (2, 1)] {
        let mut board = poured(|pour| pour.priority = 1);
        let mut band = board.planes[0].clone();
        (band.net, band.shape) = (board.add_net("VCC"), Shape::rect((14.0, -1.0), (16.0, 21.0)));
        band.pour.as_mut().unwrap().priority = priority;
        board.planes.push(band);
        assert_eq!(open(&board), expected);
    }
}

#[test]
fn a_pad_that_loses_spokes_gets_a_track() {
    let mut board = poured(|_| {});
    board.rules.push(least(Constraint::Spokes, 2.0, Condition::ALWAYS));
    let fence = [(25.0, 11.0), (26.0, 11.0), (26.0, 9.0), (25.0, 9.0)];
    board.wiring.tracks.push(Track::new(None, 0, 0.2, fence));
    let flaws = verify(&board, &board.wiring, &Settings::default()).unwrap().flaws;
    assert_eq!((flaws.len(), flaws[0].rule, flaws[0].found), (1, Rule::Spokes, 1.0));
    // Nothing is open but this net, so the board is routed.
    wire(&mut board, "A", 0, &[(10.0, 3.0), (20.0, 3.0)]);
    let tracks = finished(&board, &Settings::default()).wiring.tracks;
    assert!(tracks.iter().any(|track| track.net == Some(0) && track.points.contains(&(25.0, 10.0).into())));
}

#[test]
fn a_net_finds_its_way_out_of_a_large_opening_that_is_its_own() {
    let mut board = blank(30.0, 20.0, 2);
    let net = wire(&mut board, "S", 0, &[(10.0, 10.0)]);
    board.add_pad(("A", "1"), Some(net), (10.0, 10.0), &Shape::circle((0.0, 0.0), 0.5), [1]);
    let mut opening = Keepout::new(0, Shape::rect((5.0, 5.0), (15.0, 15.0)));
    (opening.net, opening.is_opening) = (Some(net), true);
    board.keepouts.push(opening);
    assert_eq!(finished(&board, &Settings::default()).summary.vias, 1);
}
