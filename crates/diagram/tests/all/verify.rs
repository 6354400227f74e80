//! The check of drawings, on drawings that break each rule.

use blockroute_diagram::{Crossings, Diagram, Drawing, Point, Rule, Sharing, Side, verify};

use crate::sketch::{boxed, drawn, joined};

/// a's port leads to b, level with it, and to c below; d and e stand above and below the way to b.
fn fork() -> (Diagram, Drawing) {
    let a = boxed("a", 0, 0).with_port("p", Side::East, 20.0);
    let diagram = joined(
        [a, boxed("b", 400, 0), boxed("c", 100, 200), boxed("d", 200, -100), boxed("e", 200, 100)],
        ["Ab", "Ac", "de"],
    );
    let mut drawing = drawn(&diagram).0;
    drawing.wires[0].paths = vec![points(&[40, 20, 400, 20])];
    drawing.wires[1].paths = vec![points(&[40, 20, 120, 20, 120, 200])];
    drawing.wires[2].paths = vec![points(&[220, -60, 220, 100])];
    (diagram, drawing)
}

fn points(numbers: &[i32]) -> Vec<Point> {
    numbers.chunks(2).map(|pair| [pair[0].into(), pair[1].into()]).collect()
}

fn broken(damage: impl Fn(&mut Diagram, &mut Drawing)) -> Vec<Rule> {
    let (mut diagram, mut drawing) = fork();
    damage(&mut diagram, &mut drawing);
    let mut rules: Vec<Rule> =
        verify(&diagram, &drawing).unwrap().violations.iter().map(|it| it.rule).collect();
    rules.dedup();
    rules
}

#[test]
fn a_legal_drawing_is_counted() {
    let (diagram, drawing) = fork();
    let report = verify(&diagram, &drawing).unwrap();
    assert_eq!(
        (report.is_legal(), report.length, report.bends, report.crossings, report.cost),
        (true, 700.0, 1, 1, 840.0)
    );
}

#[test]
fn each_broken_rule_is_found() {
    let redrawn =
        |wire: usize, numbers: &[i32]| broken(|_, drawing| drawing.wires[wire].paths = vec![points(numbers)]);
    assert_eq!(redrawn(0, &[40, 20, 400, 30]), [Rule::Path]);
    assert_eq!(redrawn(0, &[40, 20, 390, 20]), [Rule::End]);
    assert_eq!(redrawn(1, &[40, 20, 60, 20, 60, 120, 300, 120, 300, 220, 140, 220]), [Rule::Shape]);
    assert!(redrawn(2, &[220, -60, 220, 20, 230, 20, 230, 100]).contains(&Rule::Overlap));
    // They name the same port, but have parted.
    assert_eq!(redrawn(1, &[40, 20, 60, 20, 60, 0, 80, 0, 80, 20, 120, 20, 120, 200]), [Rule::Overlap]);
    assert_eq!(broken(|_, drawing| drop(drawing.wires.pop())), [Rule::Listing]);
    assert_eq!(broken(|diagram, _| diagram.rules.sharing = Sharing::None).first(), Some(&Rule::Overlap));
    assert_eq!(broken(|diagram, _| diagram.rules.crossings = Crossings::None), [Rule::Crossing]);
    assert_eq!(broken(|diagram, _| diagram.connections[0].waypoints = points(&[9, 99])), [Rule::Waypoint]);
    assert_eq!(
        broken(|diagram, _| diagram.connections[0].locked = vec![points(&[0, 0, 9, 9])]),
        [Rule::Lock]
    );
}
