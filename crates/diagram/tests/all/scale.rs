//! Work follows the job, and not the size of the diagram.

use blockroute_diagram::{Connection, Diagram, DiagramEditor, End, Options, Side, route, verify};

use crate::sketch::{boxed, drawn, flow};

fn link(diagram: &mut Diagram, from: usize, to: usize) {
    let ends = [from, to].map(|k| End::shape(format!("n{k}")));
    diagram.connections.push(Connection::new(format!("{from} to {to}"), ends));
}

/// Drags a shape, and gives the median of the frames' expansions. Every frame must be complete and legal.
fn drag(editor: &mut DiagramEditor, id: &str, step: [f64; 2]) -> u64 {
    let mut frames = Vec::new();
    for _ in 0..15 {
        let shape = editor.shape(id).unwrap().clone();
        editor.move_shape(id, shape.x + step[0], shape.y + step[1]).unwrap();
        editor.reroute();
        let drawing = editor.drawing();
        assert!(drawing.is_complete() && verify(&editor.diagram(), &drawing).unwrap().is_legal());
        frames.push(editor.stats().expansions);
    }
    frames.sort_unstable();
    frames[7]
}

#[test]
fn a_wire_that_must_cross_many_does_not_flood() {
    let mut diagram = Diagram::default();
    let end = |x: f64, y: f64| End::point(x, y);
    for k in 0..60 {
        let at = 30.0 * f64::from(k);
        for (id, a, b) in [(format!("h{k}"), [-3e3, at], [5e3, at]), (format!("v{k}"), [at, -3e3], [at, 5e3])]
        {
            let mut rail = Connection::new(id, [end(a[0], a[1]), end(b[0], b[1])]);
            rail.locked = vec![vec![a, b]];
            diagram.connections.push(rail);
        }
    }
    diagram.connections.push(Connection::new("across", [end(15.0, 15.0), end(1755.0, 1755.0)]));
    let (drawing, report) = drawn(&diagram);
    assert_eq!((report.crossings, report.bends), (3600 + 2 * 58, 1));
    assert!(drawing.stats.expansions < 3000, "{:?}", drawing.stats);
}

#[test]
fn a_long_wire_is_mended_near_the_edit() {
    let mut diagram = flow(225);
    link(&mut diagram, 16, 208);
    let mut editor = DiagramEditor::new(diagram, Options::default()).unwrap();
    let tail = |editor: &DiagramEditor| {
        editor.paths("16 to 208").unwrap()[0].iter().rev().take(2).copied().collect::<Vec<_>>()
    };
    let before = tail(&editor);
    assert!(drag(&mut editor, "n16", [9.0, 4.5]) < 2000);
    assert_eq!(tail(&editor), before);
    // A shape that lands on its middle.
    let path = editor.paths("16 to 208").unwrap()[0].clone();
    let [x, y] = path[path.len() / 2];
    editor.add_shape(boxed("in the way", x as i32 - 80, y as i32 - 20)).unwrap();
    drag(&mut editor, "in the way", [5.0, 0.0]);
}

#[test]
fn the_wires_of_a_hub_are_stretched() {
    let mut diagram = flow(49);
    (0..49).step_by(2).filter(|&k| k != 24).for_each(|k| link(&mut diagram, 24, k));
    let mut editor = DiagramEditor::new(diagram, Options::default()).unwrap();
    let (before, work) = (editor.drawing(), editor.stats().expansions);
    assert!(drag(&mut editor, "n24", [2.0, 1.0]) < work / 20);
    drag(&mut editor, "n24", [-30.0, 17.0]);
    editor.undo();
    assert_eq!(editor.drawing(), before);
}

#[test]
fn an_edge_of_many_ends_joins_each_to_the_nearest_trunk() {
    let mut diagram = Diagram::default();
    diagram.shapes = (0..144)
        .map(|k| boxed(&k.to_string(), k % 12 * 100, k / 12 * 100).with_port("p", Side::West, 20.0))
        .collect();
    diagram.connections.push(Connection::new("bus", (0..144).map(|k| End::port(k.to_string(), "p"))));
    let (drawing, report) = drawn(&diagram);
    assert!(
        report.length < 144.0 * 135.0 && drawing.stats.expansions < 144 * 200,
        "{report:?} {:?}",
        drawing.stats
    );
}

#[test]
fn districts_give_the_same_wires_on_any_threads() {
    let mut diagram = flow(484);
    link(&mut diagram, 0, 483);
    let [one, three] =
        [1, 3].map(|threads| route(&diagram, &Options::default().with_threads(threads)).unwrap());
    assert!(diagram.connections.len() > 600 && one.is_complete() && one.stats.dropped == 0);
    assert!(one == three && one.stats.expansions == three.stats.expansions);
    assert!(one.stats.serial_expansions < one.stats.expansions);
}
