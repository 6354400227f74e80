//! `verify` and `render` on routings from elsewhere.

use serde_json::json;

use crate::sandbox::{Sandbox, cross};

fn crossed() -> Sandbox {
    let sandbox = Sandbox::with(&cross());
    let routes = json!([
        {"net": "across", "paths": [[[0, 1, 0], [6, 1, 0]]]},
        {"net": "down", "paths": [[[3, 0, 0], [3, 2, 0]]]}
    ]);
    sandbox.write("r.json", json!({"routes": routes, "unrouted": []}).to_string());
    sandbox
}

#[test]
fn a_broken_rule_is_exit_1_with_its_nets_and_cell() {
    let phrases = ["1 violation", "\"down\"", "overlaps", "\"across\"", "(3, 1) on layer 0"];
    assert_eq!(crossed().run("verify p.json r.json").exits(1).says(&phrases).out, "");
}

#[test]
fn a_legal_routing_is_recounted() {
    let run = crossed().run("verify p.json r.json --crossings perpendicular").exits(0);
    run.says(&["Legal", "length 8, 0 bends, 0 vias, 1 crossing, cost 18"]);
}

#[test]
fn json_has_the_counts_and_every_violation() {
    let report = crossed().run("verify p.json r.json --json").exits(1).json();
    assert_eq!(report["summary"]["routed"], 2);
    let overlap = json!({"rule": "overlap", "net": "down", "cell": [3, 1, 0], "other": "across"});
    assert_eq!(report["violations"], json!([overlap]));
}

#[test]
fn a_wrong_count_is_illegal() {
    let sandbox = crossed();
    let mut routing = sandbox.json("r.json");
    routing["summary"] = json!({"length": 7});
    sandbox
        .feed("verify p.json - --crossings perpendicular", &routing.to_string())
        .exits(1)
        .says(&["length 7"]);
}

#[test]
fn a_file_that_is_no_routing_is_bad_input() {
    crossed().run("verify p.json p.json").refuses(&["p.json", "missing key `routes`"]);
    crossed().run("route p.json --from p.json").refuses(&["p.json", "missing key `routes`"]);
}

#[test]
fn an_illegal_routing_is_drawn_with_a_warning() {
    let run = crossed().run("render p.json r.json").exits(0).says(&["illegal"]);
    assert!(run.out.contains("<title>across</title>"));
}

#[test]
fn a_problem_alone_is_drawn_with_dashed_nets() {
    let run = crossed().run("render p.json").exits(0);
    assert!(run.out.contains("stroke-dasharray") && run.out.contains("<title>across (unrouted"));
    assert_eq!(run.err, "");
}

#[test]
fn complete_fails_a_legal_routing_that_lacks_a_net() {
    let sandbox = crossed();
    sandbox.run("verify p.json r.json --crossings perpendicular --complete").exits(0);
    sandbox.run("route p.json -o r.json").exits(1);
    sandbox.run("verify p.json r.json").exits(0);
    sandbox
        .run("verify p.json r.json --complete")
        .exits(1)
        .says(&["Legal", "Incomplete, with 1 net unrouted"]);
}
