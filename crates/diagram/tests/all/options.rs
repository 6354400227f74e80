//! Each option has its effect.

use std::sync::{Arc, Mutex};

use blockroute_diagram::{
    Connection, Crossings, Diagram, DiagramEditor, Drawing, Effort, End, Options, Order, Stage, route, verify,
};

use crate::sketch::{boxed, flow};

/// A wheel with its shapes in random places. It can be drawn without a crossing, though not in just any order.
fn tangle(seed: u64) -> Diagram {
    let (mut diagram, mut places) = (Diagram::default(), (0..16).collect::<Vec<i32>>());
    fastrand::Rng::with_seed(seed).shuffle(&mut places);
    diagram.rules.crossings = Crossings::None;
    diagram.shapes =
        (0..8).map(|k| boxed(&k.to_string(), places[k] % 4 * 130, places[k] / 4 * 130)).collect();
    for [a, b] in (0..7).flat_map(|k| [[k, 7], [k, (k + 1) % 7]]) {
        diagram
            .connections
            .push(Connection::new(format!("{a}-{b}"), [a, b].map(|k| End::shape(k.to_string()))));
    }
    diagram
}

fn tangles(change: impl Fn(&mut Options)) -> Vec<Drawing> {
    let mut options = Options::sequential();
    change(&mut options);
    let drawn = |seed| {
        let drawing = route(&tangle(seed), &options).unwrap();
        assert!(verify(&tangle(seed), &drawing).unwrap().is_legal() && drawing.stats.dropped == 0);
        drawing
    };
    (0..6).map(drawn).collect()
}

fn missing(drawings: &[Drawing]) -> usize {
    drawings.iter().map(|drawing| drawing.unrouted.len()).sum()
}

#[test]
fn ripping_up_and_candidates_each_route_more_and_alike_on_any_threads() {
    let plain = missing(&tangles(|_| {}));
    let raced = [1, 3].map(|threads| tangles(|it| (it.candidates, it.threads) = (Some(9), Some(threads))));
    assert!(raced[0] == raced[1] && missing(&raced[0]) < plain);
    assert!(missing(&tangles(|it| it.rip_up = Some(4))) < plain);
}

#[test]
fn the_order_and_its_seed_change_the_wires() {
    let orders = [(Order::Listed, 0), (Order::Shortest, 0), (Order::Random, 0), (Order::Random, 1)];
    let drawings = orders.map(|order| tangles(|it| (it.order, it.seed) = order));
    assert!((1..4).all(|index| !drawings[..index].contains(&drawings[index])));
}

#[test]
fn polish_and_the_effort_lower_the_cost() {
    let diagram = flow(100);
    let cost = |effort, polish| {
        let mut options = Options::default().with_effort(effort);
        options.polish = polish;
        verify(&diagram, &route(&diagram, &options).unwrap()).unwrap().cost
    };
    assert!(cost(Effort::Normal, None) < cost(Effort::Draft, None));
    assert!(cost(Effort::Draft, Some(true)) < cost(Effort::Normal, Some(false)));
}

#[test]
fn progress_counts_the_wires_that_there_are() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let seen = reports.clone();
    let options =
        Options::default().with_progress(move |it| seen.lock().unwrap().push((it.stage, it.routed, it.nets)));
    let mut editor = DiagramEditor::new(flow(25), options).unwrap();
    let all = editor.diagram().connections;
    let count = all.len() as u64;
    let told = std::mem::take(&mut *reports.lock().unwrap());
    assert_eq!((told[0], told[told.len() - 1]), ((Stage::Draft, 0, count), (Stage::Polish, count, count)));

    editor.remove_connection(&all[0].id).unwrap();
    editor.set_locked(&all[1].id, true).unwrap();
    editor.move_shape("n12", 500.0, 330.0).unwrap();
    editor.reroute();
    assert_eq!(reports.lock().unwrap().last(), Some(&(Stage::Polish, count - 1, count - 1)));
}
