//! The editor of diagrams.

use blockroute_diagram::{
    Cause, Connection, Crossings, Diagram, DiagramEditor, Edit, End, LabelSize, Options, Outline, Port,
    Shape, Side, route, verify,
};

use crate::sketch::{boxed, flow, joined, pair};

fn editor(diagram: Diagram) -> DiagramEditor {
    DiagramEditor::new(diagram, Options::default()).unwrap()
}

fn cost(editor: &DiagramEditor) -> f64 {
    let report = verify(&editor.diagram(), &editor.drawing()).unwrap();
    assert_eq!(report.violations, []);
    report.cost
}

#[test]
fn many_edits_and_a_tidy_cost_little_more_than_routing_afresh() {
    let (mut editor, mut rng) = (editor(flow(36)), fastrand::Rng::with_seed(1));
    for _ in 0..150 {
        let k = rng.usize(..36);
        let [x, y] = [(k % 6) as f64 * 260.0, (k / 6) as f64 * 130.0].map(|at| at + rng.f64() * 120.0);
        editor.move_shape(&format!("n{k}"), x, y).unwrap();
        editor.reroute();
    }
    editor.tidy();
    assert!(editor.drawing().is_complete());
    assert!(cost(&editor) <= 1.05 * cost(&self::editor(editor.diagram())));
}

#[test]
fn a_drag_there_and_back_leaves_every_wire_as_it_was() {
    let mut editor = editor(flow(49));
    let (before, Shape { x, y, .. }) = (editor.drawing(), editor.shape("n24").unwrap().clone());
    let mut moved = std::collections::BTreeSet::new();
    for frame in (1..=40).chain((0..40).rev()) {
        editor.move_shape("n24", x + 6.0 * f64::from(frame), y + 3.0 * f64::from(frame)).unwrap();
        let changes = editor.reroute();
        assert!(changes.lost.is_empty() && changes.changed.len() < 10, "{changes:?}");
        moved.extend(changes.changed);
    }
    assert!(moved.iter().any(|id| !id.contains("24")), "no wire had to make way");
    assert_eq!(editor.drawing(), before);
}

#[test]
fn a_frame_takes_no_more_work_in_a_larger_diagram() {
    let work = |count: usize| {
        let mut editor = DiagramEditor::new(flow(count), Options::sequential()).unwrap();
        editor.move_shape("n0", 30.0, 60.0).unwrap();
        editor.reroute();
        editor.stats().expansions
    };
    assert!((1..2_000).contains(&work(25)) && (1..2_000).contains(&work(900)));
}

#[test]
fn a_wire_makes_way_and_goes_back_even_after_a_tidy() {
    let mut editor = editor(joined([boxed("a", 0, 0), boxed("b", 400, 0), boxed("c", 200, 200)], ["ab"]));
    let straight = editor.drawing();
    editor.move_shape("c", 200.0, 0.0).unwrap();
    assert_eq!(editor.tidy().changed, ["ab"]);
    editor.move_shape("c", 200.0, 300.0).unwrap();
    assert_eq!(editor.reroute().changed, ["ab"]);
    assert_eq!(editor.drawing(), straight);
}

#[test]
fn a_tidy_drops_a_detour_round_a_shape_that_has_left() {
    let with_c_at = |y| editor(joined([boxed("a", 0, 0), boxed("b", 400, 0), boxed("c", 200, y)], ["ab"]));
    let mut editor = with_c_at(0);
    editor.move_shape("c", 200.0, 300.0).unwrap();
    editor.reroute();
    editor.tidy();
    assert_eq!(editor.paths("ab"), with_c_at(300).paths("ab"));
}

#[test]
fn undo_and_redo_bring_back_the_wires_and_a_drag_is_one_step() {
    let mut editor = editor(flow(16));
    let mut states = vec![(editor.diagram(), editor.drawing())];
    for frame in 0..10 {
        editor.move_shape("n5", 300.0 + 20.0 * f64::from(frame), 200.0).unwrap();
        editor.reroute();
    }
    editor.tidy();
    states.push((editor.diagram(), editor.drawing()));
    editor.remove_shape("n6", false).unwrap();
    assert!(!editor.reroute().lost.is_empty());
    states.push((editor.diagram(), editor.drawing()));
    for (state, is_undo) in [(1, true), (0, true), (1, false), (2, false)] {
        assert!(
            if is_undo { editor.undo() } else { editor.redo() }.is_some_and(|changes| !changes.is_empty())
        );
        assert_eq!((editor.diagram(), editor.drawing()), states[state]);
    }
    assert!(editor.can_undo() && editor.redo().is_none());
}

#[test]
fn a_stored_drawing_is_kept() {
    let mut diagram = flow(25);
    diagram.connections[0].labels.push(LabelSize::new(20.0, 10.0));
    let mut stored = route(&diagram, &Options::sequential()).unwrap();
    stored.wires[0].labels[0].x += 1.0;
    let kept = DiagramEditor::with_drawing(diagram.clone(), &stored, Options::default()).unwrap();
    assert_eq!((kept.drawing(), kept.stats().expansions), (stored.clone(), 0));
    stored.wires[1].paths[0][0][0] = f64::NAN;
    let mended = DiagramEditor::with_drawing(diagram, &stored, Options::default()).unwrap();
    assert!(cost(&mended) > 0.0 && mended.drawing().is_complete());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut editor = editor(flow(9));
    let before = (editor.diagram(), editor.drawing());
    let good = Edit::MoveShape { id: "n4".into(), x: 0.0, y: 0.0 };
    for (bad, id) in [
        (Edit::MoveShape { id: "n1".into(), x: f64::NAN, y: 0.0 }, "n1"),
        (Edit::ResizeShape { id: "n1".into(), width: -1.0, height: 9.0 }, "n1"),
        (Edit::RemoveShape { id: "z".into(), children: true }, "z"),
        (Edit::AddShape { shape: boxed("n2", 0, 0) }, "n2"),
        (Edit::AddConnection { connection: pair("yz") }, "yz"),
    ] {
        assert_eq!(editor.apply_all([good.clone(), bad]).unwrap_err().id(), Some(id));
        assert!(editor.reroute().is_empty() && !editor.can_undo());
        assert_eq!((editor.diagram(), editor.drawing()), before);
    }
    assert!(editor.set_shape(boxed("n0", 0, 0)).unwrap_err().to_string().contains("has no port"));
}

#[test]
fn a_container_takes_its_children_and_their_wires_along() {
    let group = Shape::new("g", -20.0, -20.0, 300.0, 200.0);
    let mut editor =
        editor(joined([group, boxed("a", 0, 0), boxed("b", 200, 100), boxed("c", 330, 50)], ["ab"]));
    editor.set_locked("ab", true).unwrap();
    let mut path = editor.paths("ab").unwrap()[0].clone();
    for _ in 0..3 {
        editor.move_shapes(&["g"], 100.0, 0.0, true).unwrap();
        editor.reroute();
    }
    path.iter_mut().for_each(|point| point[0] += 300.0);
    assert_eq!(editor.connection("ab").unwrap().locked, [path]);
    assert_eq!(["a", "c"].map(|id| editor.shape(id).unwrap().x), [300.0, 330.0]);
    editor.move_shape("a", 300.0, 50.0).unwrap();
    assert!(editor.connection("ab").unwrap().locked.is_empty());
}

#[test]
fn resizing_keeps_ports_on_their_sides() {
    let mut editor = editor(joined([boxed("a", 0, 0).with_port("p", Side::East, 10.0)], []));
    editor.add_connection(Connection::new("e", [End::port("a", "p"), End::point(300.0, 20.0)])).unwrap();
    editor.resize_shape("a", 100.0, 80.0).unwrap();
    assert_eq!(editor.reroute().gained, ["e"]);
    assert_eq!(editor.paths("e").unwrap(), [[[100.0, 20.0], [300.0, 20.0]]]);
}

#[test]
fn failures_are_proved_on_request_and_mend_when_the_way_opens() {
    let ring = [("n", 0, -80), ("s", 0, 80), ("w", -80, 0), ("e", 80, 0)];
    let ring = ring.map(|(id, x, y)| Shape::new(id, f64::from(x) - 20.0, f64::from(y) - 20.0, 80.0, 80.0));
    let mut editor = editor(joined(ring.into_iter().chain([boxed("a", 0, 0), boxed("b", 400, 0)]), ["ba"]));
    let proof = editor.explain("ba").unwrap();
    assert_eq!((proof.cause, proof.end, proof.shapes.len()), (Cause::WalledIn, Some(1), 4));
    editor.move_shape("n", 0.0, -300.0).unwrap();
    assert_eq!(editor.reroute().gained, ["ba"]);
    assert_eq!(editor.explain("ba"), None);

    let shapes = ["a", "b", "c", "x", "y", "z"]
        .into_iter()
        .zip(0..)
        .map(|(id, k)| boxed(id, k % 3 * 150, k / 3 * 150));
    let mut diagram = joined(shapes, ["ax", "ay", "az", "bx", "by", "bz", "cx", "cy", "cz"]);
    diagram.rules.crossings = Crossings::None;
    let mut editor = self::editor(diagram);
    let unrouted = editor.drawing().unrouted;
    assert!(unrouted.len() == 1 && !unrouted[0].blockers.is_empty(), "{unrouted:?}");
    let proof = editor.explain(&unrouted[0].connection).unwrap();
    assert_eq!((proof.cause, proof.connections.len()), (Cause::MustCross, 9));
}

/// Two wires share the floating port `f` of an ellipse, and meet its outline off the middle.
fn shared_on_an_ellipse() -> Diagram {
    let mut ellipse = Shape::new("d", 240.0, 90.0, 100.0, 60.0);
    ellipse.outline = Outline::Ellipse;
    ellipse.ports.extend(["p", "q"].map(|id| Port::floating(id, Side::North)));
    let mut diagram = joined([boxed("a", 0, 0), boxed("b", 120, -70), ellipse], ["aD", "bD"]);
    diagram.connections.push(Connection::new("other", [End::shape("b"), End::port("d", "q")]));
    diagram
}

#[test]
fn locking_a_wire_as_it_is_drawn_changes_nothing_and_its_port_stays_open() {
    let mut editor = editor(shared_on_an_ellipse());
    let before = editor.drawing();
    assert!(before.wires[0].paths[0].last().unwrap()[1] > 90.0);
    editor.set_locked("aD", true).unwrap();
    assert!(editor.reroute().is_empty() && editor.drawing() == before);
    editor.move_shape("b", 100.0, -150.0).unwrap();
    assert_eq!((editor.reroute().lost, editor.stats().dropped), (vec![], 0));
    assert_eq!(editor.paths("bD").unwrap()[0].last(), before.wires[0].paths[0].last());
    assert!(route(&editor.diagram(), &Options::default()).unwrap().is_complete());
}

#[test]
fn a_wire_that_follows_a_locked_one_keeps_off_its_other_branches() {
    let shapes =
        [boxed("a", 0, 0), boxed("b", 400, 200).with_port("p", Side::West, 20.0), boxed("c", 0, -200)];
    let mut diagram = joined(shapes, ["aBc", "aB"]);
    let trunk = [[40.0, 20.0], [100.0, 20.0]];
    diagram.connections[0].locked = [[[100.0, 220.0], [400.0, 220.0]], [[100.0, -180.0], [40.0, -180.0]]]
        .map(|branch| [trunk, branch].concat())
        .into();
    let editor = editor(diagram);
    assert!(cost(&editor) > 0.0 && editor.drawing().is_complete() && editor.stats().dropped == 0);
}

#[test]
fn a_stored_wire_that_breaks_a_rule_is_not_kept() {
    let diagram = joined([boxed("a", 0, 0), boxed("b", 400, 0)], ["ab1", "ab2"]);
    let mut stored = route(&diagram, &Options::default()).unwrap();
    stored.wires[1].paths = stored.wires[0].paths.clone();
    let editor = DiagramEditor::with_drawing(diagram, &stored, Options::default()).unwrap();
    assert!(cost(&editor) > 0.0 && editor.drawing().is_complete());
}

#[test]
fn a_drag_takes_the_children_though_the_last_move_did_not() {
    let mut editor = editor(joined([Shape::new("g", -50.0, -50.0, 200.0, 200.0), boxed("a", 0, 0)], []));
    editor.move_shapes(&["g"], 5.0, 0.0, false).unwrap();
    editor.move_shapes(&["g"], 5.0, 0.0, true).unwrap();
    assert_eq!(editor.shape("a").unwrap().x, 5.0);
}
