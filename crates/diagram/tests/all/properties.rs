//! What holds of the drawing of any diagram.

use blockroute_diagram::{Crossings, Options, route, verify};

use crate::jumble::{Jumble, seeds};

#[test]
fn any_jumble_is_drawn_legally() {
    let (mut routed, mut all) = (0, 0);
    for seed in seeds(60) {
        let diagram = Jumble::new(seed).diagram();
        let drawing = route(&diagram, &Options::default()).unwrap();
        assert_eq!(verify(&diagram, &drawing).unwrap().violations, [], "seed {seed}");
        assert_eq!(drawing.stats.dropped, 0, "seed {seed}");
        for failure in &drawing.unrouted {
            let is_orthogonal = |path: &Vec<[f64; 2]>| {
                path.windows(2).all(|leg| leg[0][0] == leg[1][0] || leg[0][1] == leg[1][1])
            };
            assert!(failure.fallback.iter().all(|path| path.len() > 1 && is_orthogonal(path)), "seed {seed}");
            assert!(!failure.fallback.is_empty());
        }
        if diagram.rules.crossings == Crossings::Perpendicular {
            (routed, all) = (routed + drawing.wires.len(), all + diagram.connections.len());
        }
    }
    // Shapes without width have room for few wires.
    assert!(routed * 100 >= all * 97, "{routed} of {all}");
}

#[test]
fn neither_threads_nor_the_order_of_the_input_change_a_wire() {
    for seed in 0..12 {
        let mut jumble = Jumble::new(seed);
        let mut diagram = jumble.diagram();
        let before = route(&diagram, &Options::default().with_threads(1)).unwrap();
        jumble.rng.shuffle(&mut diagram.shapes);
        jumble.rng.shuffle(&mut diagram.connections);
        let after = route(&diagram, &Options::default().with_threads(4)).unwrap();
        assert!(before.wires.iter().all(|wire| after.wires.contains(wire)), "seed {seed}");
    }
}
