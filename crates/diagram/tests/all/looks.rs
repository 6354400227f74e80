//! What is legal either way, but reads better one way.

use blockroute_diagram::{
    Diagram, DiagramEditor, Direction, Label, LabelSize, Options, Outline, Point, Shape,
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
