//! Why nets are unrouted: in the routing, the summary and the picture.

use serde_json::json;

use crate::sandbox::{Sandbox, board, cross, net};

#[test]
fn a_narrow_gap_is_named_everywhere() {
    let nets: Vec<_> = (0..3).map(|at| net(&format!("n{at}"), [1, 2 + 2 * at], [10, 2 + 2 * at])).collect();
    let mut problem = board(12, 9, &nets);
    problem["obstacles"] =
        json!([{"x": 6, "y": 0, "width": 1, "height": 4}, {"x": 6, "y": 6, "width": 1, "height": 3}]);
    let sandbox = Sandbox::with(&problem);
    sandbox.run("route p.json -o r.json --svg r.svg --effort draft").exits(1).says(&[
        "3 signals must pass the gap at (6, 4) to (6, 5), with room for 2",
        "proved impossible",
        "a wider gap",
    ]);
    let proof = &sandbox.json("r.json")["unrouted"][0]["proof"];
    assert_eq!([&proof["cause"], &proof["capacity"]], [&json!("narrow_gap"), &json!(2)]);
    let svg = sandbox.read("r.svg");
    assert!(svg.contains("narrow gap: 3 signals, room for 2") && svg.contains(r#"class="heat""#));
    assert_eq!(sandbox.run("render p.json r.json").exits(0).out, svg);
}

#[test]
fn nets_that_must_cross_are_told_to_allow_it() {
    let sandbox = Sandbox::with(&cross());
    sandbox.run("route p.json --svg r.svg").exits(1).says(&["on one layer", "perpendicular"]);
    assert!(sandbox.read("r.svg").contains(r#"class="rivals""#));
}

#[test]
fn a_net_that_could_be_routed_gets_no_proof() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --style puzzle --size 20 -o p.json").exits(0);
    let run = sandbox.run("route p.json --no-rip-up").exits(1).says(&["no way was found within the effort"]);
    assert!(run.json()["unrouted"].as_array().unwrap().iter().all(|failure| failure["proof"].is_null()));
    assert!(!run.err.contains("impossible"));
}
