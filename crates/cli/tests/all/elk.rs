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
