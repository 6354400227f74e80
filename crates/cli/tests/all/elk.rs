//! `blockroute route` on ELK graphs.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn edges_cross_unless_told_not_to() {
    let node = |id: &str, x: i32, y: i32| json!({"id": id, "x": x, "y": y, "width": 20, "height": 20});
    let edge = |id: &str| json!({"id": id, "sources": [id[..1]], "targets": [id[1..]]});
    let children = [node("a", 0, 200), node("b", 400, 200), node("c", 200, 0), node("d", 200, 400)];
    let sandbox = Sandbox::new();
    sandbox.write("g.elk.json", json!({"children": children, "edges": [edge("ab"), edge("cd")]}).to_string());
    let bent_edges = |flags: &str| {
        let graph = sandbox.run(&format!("route g.elk.json {flags}")).exits(0).says(&["2 of 2 edges"]).json();
        (0..2).filter(|&edge| graph["edges"][edge]["sections"][0]["bendPoints"].is_array()).count()
    };
    assert_eq!(bent_edges("--spacing 5"), 0);
    assert!(bent_edges("--crossings none") > 0);
}

#[test]
fn flags_close_containers_and_keep_routes() {
    let node = |id: &str, x: i32, y: i32| json!({"id": id, "x": x, "y": y, "width": 20, "height": 20});
    let lane =
        json!({"id": "l", "x": -300, "y": 60, "width": 600, "height": 60, "children": [node("x", 9, 9)]});
    let edges = [json!({"id": "e", "sources": ["a"], "targets": ["b"]})];
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.elk.json",
        json!({"children": [node("a", 0, 0), lane, node("b", 0, 160)], "edges": edges}).to_string(),
    );
    let is_bent = |command: &str| {
        sandbox.run(command).exits(0).json()["edges"][0]["sections"][0]["bendPoints"].is_array()
    };
    sandbox.run("route g.elk.json --containers closed --sharing none --min-spacing 2 --straighten 1 -o round.elk.json").exits(0);
    assert!(is_bent("route round.elk.json --keep-routes") && !is_bent("route round.elk.json"));
}

#[test]
fn a_routed_graph_is_checked_and_drawn() {
    for name in ["layered-ports", "nested", "nested-root", "stress"] {
        let sandbox = Sandbox::with_copies(&[&format!("crates/formats/tests/elk/{name}.elk.json")]);
        sandbox.run(&format!("route {name}.elk.json -o r.elk.json")).exits(0);
        sandbox.run("verify r.elk.json --complete").exits(0).says(&["Legal"]);
        assert!(sandbox.run("render r.elk.json").exits(0).out.starts_with("<svg"));
    }
}

#[test]
fn an_edge_of_many_ends_is_followed_through_its_sections() {
    let node = |id: &str, x: i32, y: i32| json!({"id": id, "x": x, "y": y, "width": 20, "height": 20});
    let children = [node("a", 0, 0), node("b", 0, 90), node("c", 200, 140), node("d", 200, 20)];
    let edges = [json!({"id": "e", "sources": ["b", "a"], "targets": ["c", "d"]})];
    let sandbox = Sandbox::new();
    sandbox.write("g.elk.json", json!({"children": children, "edges": edges}).to_string());
    sandbox.run("verify g.elk.json --complete").exits(1).says(&["1 edge unrouted"]);
    let mut routed = sandbox.run("route g.elk.json").exits(0).json();
    sandbox.feed("verify - --format elk --complete", &routed.to_string()).exits(0);
    routed["children"][2]["x"] = 300.into();
    sandbox.feed("verify - --format elk", &routed.to_string()).exits(1).says(&["misses its end"]);
}
