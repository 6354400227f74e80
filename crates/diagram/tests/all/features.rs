//! Each rule and kind of end, on the smallest diagram that shows it.

use blockroute_diagram::{
    Access, Connection, Crossings, End, Label, LabelSize, Options, Outline, PathStyle, Pen, Port, Shape,
    Sharing, Side, route,
};

use crate::sketch::{boxed, drawn, joined, pair, path};

fn out(id: &str, x: i32, y: i32) -> Shape {
    boxed(id, x, y).with_port("p", Side::East, 20.0)
}

fn into(id: &str, x: i32, y: i32) -> Shape {
    boxed(id, x, y).with_port("p", Side::West, 20.0)
}

#[test]
fn sharing_goes_by_port_by_signal_or_not_at_all() {
    let shapes = [out("a", 0, 0), out("b", 0, 100), into("x", 600, 0), into("y", 600, 100)];
    let mut diagram = joined(shapes, ["AX", "AY", "BX", "BY"]);
    let lengths = [Sharing::Signal, Sharing::Port, Sharing::None].map(|sharing| {
        diagram.rules.sharing = sharing;
        let (drawing, report) = drawn(&diagram);
        assert_eq!(drawing.wires.iter().all(|wire| wire.junctions.is_empty()), sharing == Sharing::None);
        report.length
    });
    assert!(lengths[0] < lengths[1] && lengths[1] < lengths[2] && lengths[2] > 4.0 * 560.0, "{lengths:?}");
}

#[test]
fn a_covered_port_leaves_by_the_shortest_way_out() {
    let cover = Shape::new("cover", 30.0, 10.0, 300.0, 200.0);
    let path = path(&joined([out("a", 0, 0), cover, into("b", 500, 150)], ["AB"]));
    assert!(path[1][0] <= 50.0 && path[2][1] <= 0.0, "{path:?}");
}

#[test]
fn ends_that_touch_get_a_point() {
    assert_eq!(path(&joined([out("a", 0, 0), into("b", 40, 0)], ["AB"])), [[40.0, 20.0]; 2]);
    assert_eq!(path(&joined([out("a", 0, 0), boxed("b", 40, 0)], ["Ab"])), [[40.0, 20.0]; 2]);
}

#[test]
fn inner_ports_in_a_row_share_no_stretch() {
    let mut a = Shape::new("a", 0.0, 0.0, 160.0, 80.0).with_port("p", Side::East, 40.0).with_port(
        "q",
        Side::East,
        40.0,
    );
    (a.ports[0].x, a.ports[1].x) = (110.0, 30.0);
    let mut diagram = joined([a, boxed("b", 260, -40), boxed("c", 260, 80)], ["Ab"]);
    diagram.connections.push(Connection::new("q", [End::port("a", "q"), End::shape("c")]));
    assert!(drawn(&diagram).0.wires.iter().all(|wire| wire.junctions.is_empty()));
}

#[test]
fn a_lane_is_crossed_unless_it_is_closed() {
    let lane = Shape::new("lane", -400.0, 100.0, 900.0, 100.0);
    let mut diagram = joined([lane, boxed("x", -350, 130), boxed("a", 0, 0), boxed("b", 0, 260)], ["ab"]);
    assert_eq!(path(&diagram), [[20.0, 40.0], [20.0, 260.0]]);
    diagram.rules.containers = Access::Closed;
    assert!(drawn(&diagram).1.length > 900.0);
    diagram.shapes[0].access = Some(Access::Open);
    diagram.shapes.remove(1);
    assert_eq!(path(&diagram).len(), 2);
}

#[test]
fn wires_avoid_labels_and_their_own_labels_stand_clear() {
    let mut diagram = joined([out("a", 0, 0), into("b", 300, 0), boxed("c", 150, 32)], ["AB"]);
    diagram.shapes[2].labels.push(Label::new(150.0, 12.0, 40.0, 15.0));
    diagram.connections[0].labels = vec![LabelSize::new(50.0, 12.0); 2];
    let wire = &drawn(&diagram).0.wires[0];
    let boxes = wire.labels.iter().map(|it| [it.x, it.y, it.x + it.width, it.y + it.height]);
    let legs = wire.paths[0].windows(2).map(|it| {
        [it[0][0].min(it[1][0]), it[0][1].min(it[1][1]), it[0][0].max(it[1][0]), it[0][1].max(it[1][1])]
    });
    let (boxes, legs): (Vec<_>, Vec<_>) =
        (boxes.chain([[150.0, 12.0, 190.0, 72.0]]).collect(), legs.collect());
    let gap = |a: &[f64; 4], b: &[f64; 4]| {
        (0..2).map(|k| (a[k] - b[k + 2]).max(b[k] - a[k + 2])).fold(f64::MIN, f64::max)
    };
    for (index, label) in boxes.iter().enumerate() {
        assert!(legs.iter().chain(&boxes[..index]).all(|other| gap(label, other) > 0.0), "{wire:?}");
        assert!(index == 2 || legs.iter().any(|leg| gap(label, leg) < 5.0), "{wire:?}");
    }
}

#[test]
fn waypoints_locks_and_free_points_are_followed() {
    let mut diagram = joined([out("a", 0, 0), into("b", 300, 0)], ["AB"]);
    diagram.connections[0].waypoints = vec![[100.0, 90.5], [200.0, 90.5]];
    assert!(
        path(&diagram).windows(2).any(|leg| leg[0][1] == 90.5 && leg[0][0] <= 100.0 && leg[1][0] >= 200.0)
    );

    let locked = vec![vec![[40.0, 20.0], [60.0, 200.0], [280.0, 200.0], [300.0, 20.0]]];
    (diagram.connections[0].waypoints, diagram.connections[0].locked) = (Vec::new(), locked.clone());
    diagram.connections.push(Connection::new("free", [End::point(0.0, 200.0), End::point(400.0, 200.0)]));
    let drawing = drawn(&diagram).0;
    assert_eq!(drawing.wires[0].paths, locked);
    assert!(drawing.wires[1].paths[0].len() > 2);
}

#[test]
fn ends_lie_on_ellipses_and_diamonds() {
    for (outline, [x, y]) in
        [(Outline::Ellipse, [16.0 * 0.75_f64.sqrt(), 10.0]), (Outline::Diamond, [16.0, 0.0])]
    {
        let mut diagram = joined([Shape::new("a", -16.0, -20.0, 32.0, 40.0), into("b", 200, -10)], ["aB"]);
        diagram.shapes[0].outline = outline;
        let path = path(&diagram);
        assert!((path[0][0] - x).abs() < 1e-9 && path[0][1] == y, "{path:?}");
    }
}

#[test]
fn the_router_picks_ports_and_places_floating_ones_so_that_nothing_crosses() {
    let mut hub = Shape::new("h", 0.0, 0.0, 40.0, 100.0).with_port("n", Side::North, 20.0).with_port(
        "w",
        Side::West,
        50.0,
    );
    hub.ports.extend(["1", "2", "3"].map(|id| Port::floating(id, Side::East)));
    let mut diagram = joined(
        [hub, boxed("1", 200, 200), boxed("2", 200, -150), boxed("3", 200, 30), boxed("l", -200, 30)],
        [],
    );
    diagram.connections.push(Connection::new("pick", [End::any_port("h", ["n", "w"]), End::shape("l")]));
    diagram
        .connections
        .extend(["1", "2", "3"].map(|id| Connection::new(id, [End::port("h", id), End::shape(id)])));
    let (drawing, report) = drawn(&diagram);
    let starts: Vec<_> = drawing.wires.iter().map(|wire| wire.paths[0][0]).collect();
    assert_eq!((starts, report.crossings), (vec![[0.0, 50.0], [40.0, 80.0], [40.0, 20.0], [40.0, 50.0]], 0));
}

#[test]
fn nearly_level_ports_get_one_line_within_the_tolerance() {
    let mut diagram = joined([out("a", 0, 0), boxed("b", 200, 0).with_port("p", Side::West, 20.5)], ["AB"]);
    assert_eq!(path(&diagram).len(), 4);
    diagram.rules.straighten = 0.5;
    assert_eq!(path(&diagram), [[40.0, 20.0], [200.0, 20.0]]);
}

#[test]
fn wires_close_up_evenly_in_a_narrow_channel_down_to_the_least_spacing() {
    let walls = [Shape::new("v", 200.0, -400.0, 100.0, 405.0), Shape::new("w", 200.0, 35.0, 100.0, 400.0)];
    let ends = [Shape::new("a", 0.0, -30.0, 40.0, 100.0), Shape::new("b", 460.0, -30.0, 40.0, 100.0)];
    let mut diagram = joined(walls.into_iter().chain(ends), ["ab1", "ab2", "ab3", "ab4"]);
    let mut levels: Vec<f64> =
        drawn(&diagram).0.wires.iter().flat_map(|wire| wire.paths[0].iter().map(|it| it[1])).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let gaps: Vec<f64> = [&[5.0], &levels[..], &[35.0]].concat().windows(2).map(|it| it[1] - it[0]).collect();
    assert!(gaps[1..4].iter().all(|gap| (4.5..6.0).contains(gap)) && gaps[0].min(gaps[4]) > 7.0, "{gaps:?}");
    diagram.rules.min_spacing = Some(10.0);
    assert!(drawn(&diagram).1.length > 4.0 * 420.0 + 700.0);
}

#[test]
fn without_crossings_the_higher_priority_stays() {
    let shapes = ["a", "b", "c", "x", "y", "z"]
        .into_iter()
        .zip(0..)
        .map(|(id, k)| boxed(id, k % 3 * 150, k / 3 * 150));
    let mut diagram = joined(shapes, ["ax", "ay", "az", "bx", "by", "bz", "cx", "cy", "cz"]);
    diagram.rules.crossings = Crossings::None;
    diagram.connections[4].priority = -1;
    let drawing = route(&diagram, &Options::default()).unwrap();
    assert_eq!(drawing.unrouted.iter().map(|it| &it.connection).collect::<Vec<_>>(), ["by"]);
}

#[test]
fn a_loop_may_run_inside_its_shape() {
    let mut diagram = joined([Shape::new("g", 0.0, 0.0, 200.0, 100.0).with_port("p", Side::West, 50.0)], []);
    diagram.connections.push(pair("Gg"));
    diagram.connections[0].ends[1].side = Some(Side::East);
    diagram.connections[0].inside = true;
    assert_eq!(path(&diagram), [[0.0, 50.0], [200.0, 50.0]]);
}

#[test]
fn path_data_rounds_corners_and_joins_close_hops() {
    let uprights = [[[50.0, -9.0], [50.0, 9.0]], [[54.0, -9.0], [54.0, 9.0]], [[20.0, 0.0], [20.0, 9.0]]];
    let pen = Pen::new(PathStyle::new(5.0, 3.0), uprights.iter().map(|it| &it[..]));
    let data = pen.path_data(&[vec![[100.0, 0.0], [0.0, 0.0], [0.0, 4.0]]]);
    assert_eq!(data, "M100 0H57A5 3 0 0 0 47 0H2Q0 0 0 2V4");
}

#[test]
fn a_narrow_door_is_found_among_more_edges_than_a_search_has_tracks() {
    let walls = [
        (-100, -100, 240, 20),
        (-100, 120, 240, 20),
        (-100, -80, 20, 200),
        (120, -80, 20, 61),
        (120, -13, 20, 133),
    ];
    let walls = walls.map(|(x, y, width, height)| {
        Shape::new(format!("{x},{y}"), x.into(), y.into(), width.into(), height.into())
    });
    let specks = (0..1500).map(|k| {
        Shape::new(format!("s{k}"), 300.0 + 50.0 * f64::from(k), 200.0 + 50.0 * f64::from(k), 9.0, 9.0)
    });
    let ends = [boxed("a", 0, 0), boxed("b", 76_000, 76_000)];
    drawn(&joined(walls.into_iter().chain(specks).chain(ends), ["ab"]));
}
