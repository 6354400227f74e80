//! Diagrams in world coordinates, judged by the geometric checker.

use blockroute::world::{self, Access, Connection, Diagram, Drawing, End, Port, Shape};
use blockroute::{Crossings, Options, Reason, Side};
use blockroute_formats::svg;
use fastrand::Rng;

use crate::plane::{self, Rect, Stroke};

fn rect(shape: &Shape) -> Rect {
    [shape.x, shape.y, shape.x + shape.width, shape.y + shape.height]
}

/// Routes a diagram and checks all that must hold of any drawing.
fn checked(diagram: &Diagram) -> (Drawing, Vec<Stroke>) {
    let drawing = world::route(diagram, &Options::default()).unwrap();
    assert_eq!(drawing.wires.len() + drawing.unrouted.len(), diagram.connections.len());
    let rects: Vec<Rect> = diagram.shapes.iter().map(rect).collect();
    let index = |end: &End| diagram.shapes.iter().position(|shape| shape.id == end.shape).unwrap();
    let port = |end: &End| {
        let port =
            diagram.shapes[index(end)].ports.iter().find(|port| Some(&port.id) == end.port.as_ref())?;
        Some([port.x, port.y])
    };
    // Ports in line with each other are reached by one wire.
    let approach = |end: &End| {
        let port =
            diagram.shapes[index(end)].ports.iter().find(|port| Some(&port.id) == end.port.as_ref())?;
        Some((
            index(end),
            port.side,
            if matches!(port.side?, Side::East | Side::West) { port.y } else { port.x },
        ))
    };
    let ports: Vec<Vec<_>> =
        diagram.connections.iter().map(|it| it.ends.iter().filter_map(approach).collect()).collect();
    let mut strokes = Vec::new();
    for (connection, signal) in diagram.connections.iter().zip(plane::groups(&ports)) {
        let Some(paths) = drawing.paths(&connection.id) else { continue };
        assert_eq!(paths.len(), connection.ends.len() - 1);
        let around = |&shape: &usize| {
            connection
                .ends
                .iter()
                .any(|end| index(end) != shape && plane::holds(rects[shape], rects[index(end)]))
        };
        for (path, last) in paths.iter().zip(&connection.ends[1..]) {
            for (end, point) in [(&connection.ends[0], path[0]), (last, path[path.len() - 1])] {
                let [left, top, right, bottom] = rects[index(end)];
                let lands = match (port(end), end.side) {
                    (Some(port), _) => port == point,
                    (_, Some(Side::North)) => point[1] == top,
                    (_, Some(Side::East)) => point[0] == right,
                    (_, Some(Side::South)) => point[1] == bottom,
                    (_, Some(Side::West)) => point[0] == left,
                    _ => true,
                };
                let attached = end.port.is_some() || plane::on_outline(rects[index(end)], point);
                assert!(lands && attached, "{} ends at {point:?}, off {end:?}", connection.id);
            }
            let open = (0..rects.len()).filter(around).collect();
            strokes.push(Stroke { name: connection.id.clone(), signal, points: path.clone(), open });
        }
    }
    let crossings = plane::check(&rects, &strokes);
    assert!(crossings == 0 || diagram.rules.crossings == Crossings::Perpendicular);
    (drawing, strokes)
}

fn complete(diagram: &Diagram) -> (Drawing, Vec<Stroke>) {
    let (drawing, strokes) = checked(diagram);
    assert_eq!(drawing.unrouted, []);
    (drawing, strokes)
}

fn diagram(shapes: impl IntoIterator<Item = Shape>, ends: impl IntoIterator<Item = [End; 2]>) -> Diagram {
    let mut diagram = closed(10.0);
    diagram.shapes.extend(shapes);
    diagram
        .connections
        .extend(ends.into_iter().enumerate().map(|(n, ends)| Connection::new(format!("c{n}"), ends)));
    diagram
}

/// The plain checker knows only closed containers.
fn closed(spacing: f64) -> Diagram {
    let mut diagram = Diagram::new(spacing);
    diagram.rules.containers = Access::Closed;
    diagram
}

fn square(id: &str, x: f64, y: f64, size: f64) -> Shape {
    Shape::new(id, x, y, size, size)
}

/// Fills an area with shapes, one in each of some cells of a loose grid, and some of those with more.
fn scatter(rng: &mut Rng, area: Rect, cells: usize, round: bool, shapes: &mut Vec<Shape>) {
    let size = [0, 1].map(|k| (area[k + 2] - area[k]) / cells as f64);
    let snap = |value: f64| if round { (value / 5.0).round() * 5.0 } else { value };
    for cell in 0..cells * cells {
        let room = size.map(|size| size - 26.0);
        let is_frame = room[0] > 150.0 && rng.u8(..4) == 0;
        let [width, height] =
            room.map(|room| snap(room * if is_frame { 0.95 } else { 0.05 + 0.5 * rng.f64() }).max(2.0));
        let x = snap(area[0] + size[0] * (cell % cells) as f64 + 13.0 + (room[0] - width) * rng.f64());
        let y = snap(area[1] + size[1] * (cell / cells) as f64 + 13.0 + (room[1] - height) * rng.f64());
        let mut shape = Shape::new(format!("s{}", shapes.len()), x, y, width, height);
        for port in 0..rng.usize(..5) {
            let side = Side::ALL[rng.usize(..4)];
            let length = if matches!(side, Side::East | Side::West) { height } else { width };
            let offset = if round { f64::from(rng.u8(1..10)) / 10.0 } else { rng.f64() } * length;
            shape = shape.with_port(format!("p{port}"), side, offset);
            if side == Side::East && rng.bool() {
                shape.ports[port].x += 4.0;
            }
        }
        let inner = rect(&shape);
        shapes.push(shape);
        if is_frame {
            scatter(rng, inner, 2, round, shapes);
        }
    }
}

fn random(seed: u64) -> Diagram {
    let rng = &mut Rng::with_seed(seed);
    let mut diagram = closed([4.0, 7.3, 10.0, 16.0][rng.usize(..4)]);
    let (cells, size) = (rng.usize(2..5), [70.0, 120.0, 200.0][rng.usize(..3)]);
    let far = size * cells as f64 - 150.0;
    scatter(rng, [-150.0, -150.0, far, far], cells, seed.is_multiple_of(3), &mut diagram.shapes);
    connect(rng, &mut diagram);
    diagram
}

fn connect(rng: &mut Rng, diagram: &mut Diagram) {
    for id in 0..rng.usize(1..=diagram.shapes.len() + 4) {
        let count = if rng.u8(..8) == 0 { 3 } else { 2 };
        let mut end = || {
            let shape = &diagram.shapes[rng.usize(..diagram.shapes.len())];
            match (rng.u8(..6), rng.choice(&shape.ports)) {
                (0..3, Some(port)) => End::port(&shape.id, &port.id),
                (3, _) => End::side(&shape.id, Side::ALL[rng.usize(..4)]),
                _ => End::shape(&shape.id),
            }
        };
        diagram.connections.push(Connection::new(format!("c{id}"), (0..count).map(|_| end())));
    }
}

#[test]
fn random_diagrams_are_complete_and_legal() {
    let (mut crowded, mut length) = (0.0, 0.0);
    for seed in 0..100 {
        println!("seed {seed}");
        let mut diagram = random(seed);
        let spacing = diagram.rules.spacing;
        diagram.rules.min_spacing = (seed % 2 == 0).then_some(spacing);
        let (_, strokes) = complete(&diagram);
        crowded += plane::crowded_length(
            &strokes,
            diagram.rules.min_spacing.unwrap_or(0.4 * spacing),
            3.0 * spacing,
        );
        let legs = strokes.iter().flat_map(|stroke| plane::middle(stroke, 0.0));
        length += legs.map(|leg| leg[2] - leg[0] + leg[3] - leg[1]).sum::<f64>();
    }
    assert!(crowded < 0.01 * length, "{crowded} of {length} is crowded");
}

#[test]
fn without_crossings_what_is_routed_is_legal() {
    for seed in 0..15 {
        let mut diagram = random(seed);
        diagram.rules.crossings = Crossings::None;
        diagram.connections.truncate(6);
        assert!(!checked(&diagram).0.wires.is_empty());
    }
}

#[test]
fn the_order_of_the_input_changes_no_wire() {
    for seed in 0..15 {
        let (mut diagram, mut rng) = (random(seed), Rng::with_seed(seed));
        let before = checked(&diagram).0;
        rng.shuffle(&mut diagram.shapes);
        rng.shuffle(&mut diagram.connections);
        diagram.shapes.iter_mut().for_each(|shape| rng.shuffle(&mut shape.ports));
        let after = checked(&diagram).0;
        assert!(before.wires.iter().all(|wire| after.wires.contains(wire)), "seed {seed}");
    }
}

#[test]
fn aligned_ports_get_a_straight_wire_and_nearly_aligned_ones_a_centred_jog() {
    for (offset, expected) in [
        (13.3, vec![[0.0, 13.3], [100.0, 13.3]]),
        (13.31, vec![[0.0, 13.3], [50.0, 13.3], [50.0, 13.31], [100.0, 13.31]]),
    ] {
        let shapes = [
            square("a", -40.0, 0.0, 40.0).with_port("p", Side::East, 13.3),
            square("b", 100.0, 0.0, 40.0).with_port("p", Side::West, offset),
        ];
        let (drawing, _) = complete(&diagram(shapes, [[End::port("a", "p"), End::port("b", "p")]]));
        assert_eq!(drawing.wires[0].paths, [expected]);
    }
}

#[test]
fn wires_from_close_ports_spread_to_the_spacing() {
    let (mut a, mut b) = (square("a", 0.0, 0.0, 40.0), square("b", 600.0, 0.0, 40.0));
    for n in 0..5 {
        a = a.with_port(n.to_string(), Side::East, 15.0 + 1.5 * f64::from(n));
        b = b.with_port(n.to_string(), Side::West, 15.0 + 1.5 * f64::from(n));
    }
    let ends = (0..5).map(|n| ["a", "b"].map(|shape| End::port(shape, n.to_string())));
    let (_, strokes) = complete(&diagram([a, b], ends));
    assert_eq!(plane::crowded_length(&strokes, 10.0, 70.0), 0.0);
}

#[test]
fn wires_keep_the_margin_from_a_shape_in_their_way() {
    let shapes =
        [square("a", 0.0, 0.0, 40.0), square("wall", 150.3, -30.7, 100.0), square("b", 400.0, 0.0, 40.0)];
    let mut diagram = diagram(shapes, (0..4).map(|_| [End::shape("a"), End::shape("b")]));
    diagram.rules.margin = Some(25.0);
    let (_, strokes) = complete(&diagram);
    assert_eq!(plane::crowded_length(&strokes, 10.0, 0.0), 0.0);
    for leg in strokes.iter().flat_map(|stroke| plane::middle(stroke, 0.0)) {
        assert!(!plane::enters([125.3, -55.7, 275.3, 94.3], leg), "{leg:?}");
    }
}

#[test]
fn a_shape_smaller_than_the_spacing_takes_many_wires() {
    let ring = (0..12).map(|n| {
        let (sin, cos) = (f64::from(n) * std::f64::consts::TAU / 12.0).sin_cos();
        square(&format!("s{n}"), 200.0 * cos, 200.0 * sin, 30.0)
    });
    let ends = (0..12).map(|n| [End::shape("hub"), End::shape(format!("s{n}"))]);
    complete(&diagram(ring.chain([square("hub", 11.0, 12.0, 3.0)]), ends));
}

#[test]
fn ports_in_a_narrow_gap_get_out() {
    let (mut a, mut b) = (square("a", 0.0, 0.0, 60.0), square("b", 62.5, 0.0, 60.0));
    for n in 0..4 {
        a = a.with_port(n.to_string(), Side::East, 10.0 + 12.0 * f64::from(n));
        b = b.with_port(n.to_string(), Side::West, 10.0 + 12.0 * f64::from(n));
    }
    let ends = (0..8).map(|n| [End::port(["a", "b"][n % 2], (n / 2).to_string()), End::shape("far")]);
    complete(&diagram([a, b, square("far", 30.0, 200.0, 80.0)], ends));
}

#[test]
fn self_loops_of_every_kind() {
    let shape = square("a", 0.0, 0.0, 50.0).with_port("p", Side::East, 20.0).with_port("q", Side::West, 20.0);
    let (p, q, any) = (End::port("a", "p"), End::port("a", "q"), End::shape("a"));
    for ends in [[&p, &p], [&p, &q], [&p, &any], [&any, &any]] {
        let (drawing, _) = complete(&diagram([shape.clone()], [ends.map(End::clone)]));
        assert!(drawing.wires[0].paths[0].len() >= 4);
    }
    complete(&diagram([square("a", 0.0, 0.0, 2.0)], (0..3).map(|_| [any.clone(), any.clone()])));
}

#[test]
fn a_fan_out_shares_a_trunk_and_has_a_junction() {
    let source = square("a", 0.0, 0.0, 40.0).with_port("p", Side::East, 20.5);
    let shapes = [source, square("b", 200.0, -80.0, 40.0), square("c", 200.0, 80.0, 40.0)];
    let (drawing, _) = complete(&diagram(shapes, ["b", "c"].map(|to| [End::port("a", "p"), End::shape(to)])));
    assert!(drawing.wires.iter().any(|wire| !wire.junctions.is_empty()));
}

#[test]
fn a_frame_is_solid_only_to_wires_with_no_end_inside() {
    let frame = square("frame", 100.0, -80.0, 200.0).with_port("p", Side::West, 30.0);
    let shapes =
        [square("a", 0.0, 0.0, 40.0), frame, square("in", 180.0, 50.0, 40.0), square("b", 360.0, 0.0, 40.0)];
    let (gate, to) = (End::port("frame", "p"), End::shape);
    let ends = [
        [to("a"), to("b")],
        [to("a"), to("in")],
        [to("in"), to("frame")],
        [to("b"), to("frame")],
        [to("a"), gate.clone()],
        [gate, to("in")],
        [to("frame"), to("frame")],
    ];
    let (drawing, _) = complete(&diagram(shapes.clone(), ends));
    for inner in ["c2", "c5"] {
        let path = &drawing.paths(inner).unwrap()[0];
        assert!(path.windows(2).all(|leg| plane::holds(rect(&shapes[1]), plane::bounds(leg))), "{path:?}");
    }
}

#[test]
fn shapes_may_touch_despite_rounding() {
    let shapes = [square("a", 0.1, 0.0, 0.2), square("b", 0.3, 0.0, 0.2), square("dot", 2.0, 2.0, 0.0)];
    let mut diagram = diagram(shapes, ["b", "dot"].map(|to| [End::shape("a"), End::shape(to)]));
    diagram.rules.spacing = 0.05;
    complete(&diagram);
}

#[test]
fn corner_ports_of_touching_shapes_get_wires_of_their_own() {
    let long = Shape::new("long", 0.0, 0.0, 20.0, 60.0).with_port("p", Side::South, 20.0);
    let short = Shape::new("short", 20.0, 0.0, 20.0, 30.0).with_port("p", Side::South, 0.0);
    complete(&diagram(
        [long, short, square("a", -40.0, 150.0, 20.0), square("b", 30.0, 190.0, 20.0)],
        [[End::port("long", "p"), End::shape("a")], [End::port("short", "p"), End::shape("b")]],
    ));
}

#[test]
fn an_end_that_is_walled_in_is_reported_and_drawn_dashed() {
    let walls = [
        [-50.0, -50.0, 140.0, 10.0],
        [-50.0, 80.0, 140.0, 10.0],
        [-50.0, -40.0, 10.0, 120.0],
        [80.0, -40.0, 10.0, 120.0],
    ];
    let walls = walls
        .iter()
        .enumerate()
        .map(|(n, &[x, y, width, height])| Shape::new(n.to_string(), x, y, width, height));
    let diagram = diagram(
        walls.chain([square("a", 0.0, 0.0, 40.0), square("b", 200.0, 0.0, 40.0)]),
        [[End::shape("b"), End::shape("a")]],
    );
    let (drawing, _) = checked(&diagram);
    assert_eq!((&*drawing.unrouted[0].connection, drawing.unrouted[0].reason), ("c0", Reason::Unreachable));
    assert_eq!(drawing.unrouted[0].fallback, [[[200.0, 20.0], [40.0, 20.0]]]);
    assert!(svg::draw_diagram(&diagram, &drawing).contains("c0 (unrouted)"));
}

#[test]
fn distance_and_a_fine_spacing_cost_no_work() {
    let shapes =
        [square("a", -1e6, 0.0, 40.0), square("b", 1e6, 5e5, 40.0), square("c", 1e6, 5e5 + 90.0, 40.0)];
    let mut diagram = diagram(shapes, ["a", "c"].map(|from| [End::shape(from), End::shape("b")]));
    diagram.rules.spacing = 0.01;
    assert!(complete(&diagram).0.stats.expansions < 100_000);
}

#[test]
fn bad_input_is_refused_by_id() {
    let good = || {
        let shapes =
            [square("a", 0.0, 0.0, 40.0).with_port("p", Side::East, 5.0), square("b", 90.0, 0.0, 40.0)];
        diagram(shapes, [[End::port("a", "p"), End::shape("b")]])
    };
    let refused = |damage: fn(&mut Diagram), id: Option<&str>, words: &str| {
        let mut diagram = good();
        damage(&mut diagram);
        let error = world::route(&diagram, &Options::default()).unwrap_err();
        assert!(error.id() == id && error.to_string().contains(words), "{error}");
    };
    refused(|it| it.shapes[1].x = f64::NAN, Some("b"), "the x is NaN");
    refused(|it| it.shapes[1].width = -1.0, Some("b"), "the width is -1");
    refused(|it| it.shapes[0].ports[0].y = f64::INFINITY, Some("a"), "its port \"p\" is inf");
    refused(|it| it.shapes[0].ports[0].y = 41.0, Some("a"), "not in line with its east side");
    refused(|it| it.shapes[0].ports.push(Port::new("p", 0.0, 1.0)), Some("a"), "used twice");
    refused(|it| it.shapes[1].id = "a".into(), Some("a"), "used twice");
    refused(|it| it.connections[0].ends[1] = End::shape("z"), Some("c0"), "\"z\" does not exist");
    refused(|it| it.connections[0].ends[1] = End::port("b", "z"), Some("c0"), "has no port \"z\"");
    refused(|it| it.connections[0].ends.truncate(1), Some("c0"), "two or more ends");
    refused(|it| it.connections.push(it.connections[0].clone()), Some("c0"), "used twice");
    refused(|it| it.rules.spacing = 0.0, None, "the spacing is 0");
    refused(|it| it.rules.margin = Some(f64::NAN), None, "the margin is NaN");
}

#[test]
fn diagrams_and_drawings_pass_through_json() {
    let diagram = random(1);
    let drawing = checked(&diagram).0;
    let text = serde_json::to_string(&(&diagram, &drawing)).unwrap();
    assert_eq!(serde_json::from_str::<(Diagram, Drawing)>(&text).unwrap(), (diagram, drawing));
}
