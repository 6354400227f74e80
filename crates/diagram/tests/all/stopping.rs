//! Time limits and cancels.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use blockroute_diagram::{
    Cancel, Connection, Diagram, DiagramEditor, End, LabelSize, Options, Reason, Shape, Side, Stage, route,
    verify,
};

use crate::sketch::flow;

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

/// Diagrams that take very long, each in a way of its own.
fn laborious(size: usize) -> Vec<(&'static str, Diagram)> {
    let (nodes, mut random) = (flow(size), fastrand::Rng::with_seed(1));
    let node = |k: usize| End::shape(format!("n{k}"));
    let with = |connections: Vec<Connection>| {
        let mut diagram = nodes.clone();
        diagram.connections = connections;
        diagram
    };
    let each = |ends: &mut dyn FnMut(usize) -> [End; 2]| {
        with((1..size).map(|k| Connection::new(k.to_string(), ends(k))).collect())
    };
    let mut labelled = with(vec![Connection::new("e", [node(0), node(1)])]);
    labelled.connections[0].labels = vec![LabelSize::new(30.0, 10.0); 10 * size];
    let mut stacked = nodes.clone();
    stacked.shapes.extend((0..10 * size).map(|k| Shape::new(format!("s{k}"), -900.0, 0.0, 400.0, 400.0)));
    let mut pins = each(&mut |k| [End::port("chip", k.to_string()), node(k)]);
    let chip = Shape::new("chip", -500.0, 0.0, 100.0, 10.0 * size as f64);
    pins.shapes
        .push((1..size).fold(chip, |chip, k| chip.with_port(k.to_string(), Side::East, 10.0 * k as f64)));
    vec![
        ("many ends", with(vec![Connection::new("e", (0..size).map(node))])),
        ("one port", each(&mut |k| [End::port("n0", "out"), node(k)])),
        ("long wires", each(&mut |k| [node(k), node(random.usize(..size))])),
        ("labels", labelled),
        ("stacked shapes", stacked),
        ("pins", pins),
    ]
}

#[test]
fn a_time_limit_holds_in_every_stage() {
    // Each takes minutes without the limit, so the bound can leave room for a busy machine.
    let (options, bound) =
        (Options::default().with_time_limit(Duration::from_millis(100)), Duration::from_secs(10));
    for (name, diagram) in laborious(2500) {
        let started = Instant::now();
        let drawing = route(&diagram, &options).unwrap();
        let mut editor = DiagramEditor::new(diagram.clone(), options.clone()).unwrap();
        editor.move_shape("n0", -40.0, -40.0).unwrap();
        editor.tidy();
        assert!(started.elapsed() < bound && drawing.stats.stopped, "{name}");
        assert!(verify(&diagram, &drawing).unwrap().is_legal(), "{name}");
        assert!(verify(&editor.diagram(), &editor.drawing()).unwrap().is_legal(), "{name}");
    }
}
