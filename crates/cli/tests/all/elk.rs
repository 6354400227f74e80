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
