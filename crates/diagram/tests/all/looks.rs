//! What is legal either way, but reads better one way.

use blockroute_diagram::{
    Access, Connection, Diagram, DiagramEditor, Direction, End, Label, LabelSize, Options, Outline, Point,
    Shape, Side, verify,
};

use crate::sketch::{boxed, drawn, joined, path};

fn sized(id: &str, [x, y, width, height]: [i32; 4]) -> Shape {
    Shape::new(id, x.into(), y.into(), width.into(), height.into())
}

/// Where each wire starts (0) or stops (1).
fn tips(diagram: &Diagram, end: usize) -> Vec<Point> {
    drawn(diagram).0.wires.iter().map(|wire| wire.paths[0][end * (wire.paths[0].len() - 1)]).collect()
}

#[test]
fn forward_wires_leave_and_enter_along_the_flow_and_others_go_as_they_like() {
    let mut diagram = joined([boxed("a", 0, 0), boxed("b", 200, 100)], ["ab"]);
    for (direction, expected) in [
        (Direction::Down, [[20.0, 40.0], [20.0, 70.0], [220.0, 70.0], [220.0, 100.0]]),
        (Direction::Right, [[40.0, 20.0], [120.0, 20.0], [120.0, 120.0], [200.0, 120.0]]),
    ] {
        diagram.rules.direction = Some(direction);
        assert_eq!(path(&diagram), expected);
    }
    diagram.rules.direction = Some(Direction::Up);
    assert_eq!(path(&diagram).len(), 3);
}

#[test]
fn a_wire_whose_side_along_the_flow_is_covered_takes_another() {
    let mut diagram =
        joined([boxed("a", 0, 0), sized("lid", [-50, 40, 140, 20]), boxed("b", 200, 200)], ["ab"]);
    diagram.rules.direction = Some(Direction::Down);
    assert_eq!(path(&diagram), [[40.0, 20.0], [220.0, 20.0], [220.0, 200.0]]);
}

#[test]
fn a_diamonds_branches_take_corners_of_their_own() {
    let mut diagram = joined(
        [boxed("d", 0, 0), sized("a", [120, -70, 80, 85]), sized("b", [120, 25, 80, 85])],
        ["da", "db"],
    );
    diagram.shapes[0].outline = Outline::Diamond;
    let (starts, corners) = (tips(&diagram, 0), [[20.0, 0.0], [40.0, 20.0], [20.0, 40.0]]);
    assert!(starts[0] != starts[1] && starts.iter().all(|start| corners.contains(start)), "{starts:?}");
}

#[test]
fn an_inline_label_lies_on_its_wire() {
    let mut editor =
        DiagramEditor::new(joined([boxed("a", 0, 0), boxed("b", 200, 0)], ["ab"]), Options::default())
            .unwrap();
    let mut connection = editor.connection("ab").unwrap().clone();
    connection.labels.push(LabelSize::new(30.0, 10.0));
    for (inline, y) in [(false, 7.0), (true, 15.0)] {
        connection.labels[0].inline = inline;
        editor.set_connection(connection.clone()).unwrap();
        editor.reroute();
        assert_eq!(editor.wire("ab").unwrap().labels, [Label::new(105.0, y, 30.0, 10.0)]);
    }
}

#[test]
fn a_tree_leaves_its_root_evenly_and_enters_each_child_in_the_middle() {
    let children = ["a", "b", "c", "d"].into_iter().zip(0..).map(|(id, k)| sized(id, [110 * k, 100, 90, 40]));
    let diagram = joined(children.chain([sized("r", [160, 0, 100, 40])]), ["ra", "rb", "rc", "rd"]);
    assert_eq!(tips(&diagram, 0), [180.0, 200.0, 220.0, 240.0].map(|x| [x, 40.0]));
    assert_eq!(tips(&diagram, 1), [45.0, 155.0, 265.0, 375.0].map(|x| [x, 100.0]));
}

#[test]
fn a_wire_bends_rather_than_end_by_a_corner_or_hug_a_shape() {
    let diagram = joined([sized("a", [0, 0, 100, 40]), sized("b", [86, 100, 100, 40])], ["ab"]);
    let ends = path(&diagram);
    assert!(ends.len() > 2 && [[50.0, 40.0], [100.0, 20.0]].contains(&ends[0]), "{ends:?}");

    let shapes = [sized("a", [0, 0, 80, 30]), sized("m", [0, 150, 80, 30]), sized("b", [40, 400, 54, 60])];
    assert!(path(&joined(shapes, ["ab"])).iter().any(|point| point[0] >= 90.0));
}

#[test]
fn a_label_that_juts_out_by_a_hair_moves_no_wire() {
    let mut diagram = joined([boxed("a", 0, 0), sized("b", [100, -20, 100, 80])], ["ab"]);
    diagram.shapes[1].labels.push(Label::new(99.0, 13.0, 102.0, 14.0));
    assert_eq!(path(&diagram), [[40.0, 20.0], [100.0, 20.0]]);
}

#[test]
fn a_trunk_lies_in_the_middle_of_its_channel() {
    let children = [("b", 100), ("c", 200), ("d", 300)]
        .map(|(id, x)| boxed(id, x, 140).with_port("p", Side::North, 20.0));
    let diagram = joined(
        children.into_iter().chain([boxed("a", 0, 0).with_port("p", Side::South, 20.0)]),
        ["AB", "AC", "AD"],
    );
    assert!(drawn(&diagram).0.wires.iter().all(|wire| wire.paths[0][1] == [20.0, 90.0]));
}

#[test]
fn wires_that_turn_away_from_each_other_do_not_line_up() {
    let mut diagram = Diagram::default();
    for (id, from, to) in [("1", 0.0, 100.0), ("2", 114.0, 214.0)] {
        let end = |x, y, side| {
            let mut end = End::point(x, y);
            end.side = Some(side);
            end
        };
        diagram
            .connections
            .push(Connection::new(id, [end(from, 0.0, Side::South), end(to, 100.0, Side::North)]));
    }
    let levels: Vec<f64> = drawn(&diagram).0.wires.iter().map(|wire| wire.paths[0][1][1]).collect();
    assert!((levels[0] - levels[1]).abs() >= 10.0, "{levels:?}");
}

#[test]
fn a_wire_goes_round_a_table_but_through_a_group() {
    let ends = [sized("a", [0, 80, 80, 30]), sized("b", [300, 80, 80, 30])];
    let mut diagram = joined(
        ends.into_iter().chain([sized("t", [130, 0, 120, 130]), sized("r", [130, 25, 120, 30])]),
        ["ab"],
    );
    assert_eq!(path(&diagram), [[40.0, 110.0], [40.0, 140.0], [340.0, 140.0], [340.0, 110.0]]);
    diagram.shapes[3] = sized("r", [160, 25, 60, 30]);
    diagram.connections.push(Connection::new("rb", [End::shape("r"), End::shape("b")]));
    assert_eq!(path(&diagram).len(), 2);
}

#[test]
fn an_empty_lane_is_open_while_it_is_lined_up_with_a_full_one() {
    let lanes = (0..5).map(|k| sized(&format!("lane {k}"), [0, 100 * k, 900, 100]));
    let mut diagram = joined(lanes.chain([boxed("a", 430, 30), boxed("b", 430, 430)]), ["ab"]);
    assert_eq!(path(&diagram), [[450.0, 70.0], [450.0, 430.0]]);

    let mut editor = DiagramEditor::new(diagram.clone(), Options::default()).unwrap();
    let straight = editor.drawing();
    for lane in ["lane 0", "lane 4"] {
        editor.resize_shape(lane, 800.0, 100.0).unwrap();
    }
    editor.reroute();
    assert!(!verify(&editor.diagram(), &straight).unwrap().is_legal());
    assert!(
        verify(&editor.diagram(), &editor.drawing()).unwrap().is_legal() && editor.drawing().is_complete()
    );

    diagram.rules.empty_cells = Access::Closed;
    assert!(path(&diagram).len() > 2);
}

#[test]
fn wires_move_apart_so_that_each_label_is_nearest_its_own() {
    let mut diagram =
        joined([sized("a", [0, 0, 100, 40]), sized("b", [0, 140, 100, 40])], ["ab1", "ab2", "ab3"]);
    diagram.connections.iter_mut().for_each(|it| it.text = Some("1..n".into()));
    let wires = drawn(&diagram).0.wires;
    for wire in &wires {
        let Label { x, width, .. } = wire.labels[0];
        let distance = |it: &[Vec<Point>]| (x - it[0][0][0]).max(it[0][0][0] - x - width);
        assert!((distance(&wire.paths) - 3.0).abs() < 1e-9);
        assert!(wires.iter().all(|other| other == wire || distance(&other.paths) > 7.9), "{wires:?}");
    }
}
