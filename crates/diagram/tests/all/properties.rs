//! What holds of the drawing of any diagram.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use blockroute_diagram::{Cancel, Crossings, DiagramEditor, Options, Reason, Stage, route, verify};

use crate::jumble::{Jumble, seeds};
use crate::sketch::flow;

#[test]
fn any_jumble_is_drawn_legally() {
    let (mut routed, mut all) = (0, 0);
    for seed in seeds(60) {
        let diagram = Jumble::new(seed).diagram();
        let drawing = route(&diagram, &Options::default()).unwrap();
        assert_eq!(verify(&diagram, &drawing).unwrap().violations, [], "seed {seed}");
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

#[test]
fn a_cancel_or_a_time_limit_leaves_a_legal_drawing_that_says_so() {
    let (diagram, cancel) = (flow(100), Cancel::new());
    let (stopper, last) = (cancel.clone(), Arc::new(Mutex::new(None)));
    let seen = last.clone();
    let late = Options::default().with_cancel(&cancel).with_progress(move |progress| {
        *seen.lock().unwrap() = Some(progress);
        if progress.stage == Stage::Polish {
            stopper.cancel();
        }
    });
    let drawing = route(&diagram, &late).unwrap();
    assert!(drawing.stats.stopped && drawing.is_complete());
    assert_eq!(last.lock().unwrap().unwrap().routed, diagram.connections.len() as u64);
    for options in
        [Options::default().with_cancel(&cancel), Options::default().with_time_limit(Duration::ZERO)]
    {
        let drawing = route(&diagram, &options).unwrap();
        assert!(drawing.stats.stopped && verify(&diagram, &drawing).unwrap().is_legal());
        assert_eq!(drawing.unrouted.len(), diagram.connections.len());
        assert!(drawing.unrouted.iter().all(|it| it.reason == Reason::Stopped && it.fallback.len() == 1));

        let mut editor = DiagramEditor::new(diagram.clone(), options).unwrap();
        editor.set_options(Options::sequential());
        assert_eq!(editor.reroute().gained.len(), diagram.connections.len());
    }
}
