//! What `dot -Tjson` writes.

use blockroute::world::{self, Arrow, Direction, End, Outline};
use blockroute::{Options, Side};
use blockroute_formats::{graphviz, svg};
use serde_json::Value;

/// Graphviz 2.43's output for `shop.dot`, without the steps that draw outlines and curves.
const SHOP: &str = include_str!("../graphviz/shop.dot.json");

#[test]
fn nodes_clusters_edges_and_texts_are_read() {
    let diagram = graphviz::read(format!("\u{feff}{SHOP}").as_bytes()).unwrap();
    let shape = |id: &str| diagram.shapes.iter().find(|it| it.id == id).unwrap();
    let edge = |id: &str| diagram.connections.iter().find(|it| it.id == id).unwrap();
    let ids: Vec<&str> = diagram.shapes.iter().map(|it| it.id.as_str()).collect();
    assert_eq!(ids, ["cluster_back", "api", "db", "web", "ok"]);
    assert_eq!(diagram.rules.direction, Some(Direction::Right));
    assert_eq!(
        ["api", "db", "ok"].map(|id| shape(id).outline),
        [Outline::Rectangle, Outline::Ellipse, Outline::Diamond]
    );
    assert_eq!([shape("db").width, shape("db").height], [54.0, 36.0]);

    assert_eq!(diagram.connections.len(), 5);
    assert_eq!(edge("web->api").ends[1], End::shape("cluster_back"));
    assert_eq!(edge("ok->web").ends[0], End::side("ok", Side::South));
    assert_eq!(edge("web->ok").ends[0], End::port("web", "pay east"));
    assert_eq!([edge("api->db").arrow, edge("api->db#2").arrow], [Some(Arrow::Both), Some(Arrow::None)]);

    let drawing = world::route(&diagram, &Options::default()).unwrap();
    assert!(drawing.is_complete() && world::verify(&diagram, &drawing).unwrap().is_legal());
    let picture = svg::draw_diagram(&diagram, &drawing);
    for text in ["Back end", "two", "lines", "cart", "&lt;no&gt;"] {
        assert!(picture.contains(&format!(">{text}</text>")), "{text}");
    }
}

#[test]
fn a_graph_that_is_not_placed_or_not_whole_is_refused() {
    let refusal = |change: fn(&mut Value)| {
        let mut graph: Value = serde_json::from_str(SHOP).unwrap();
        change(&mut graph);
        graphviz::read(graph.to_string().as_bytes()).unwrap_err().to_string()
    };
    assert!(refusal(|it| it["objects"][2]["pos"] = "".into()).starts_with("node \"api\": it has no `pos`"));
    assert!(refusal(|it| it["edges"][0]["head"] = 99.into()).contains("no node's `_gvid`"));
    assert!(refusal(|it| *it = serde_json::json!({"id": "root"})).contains("directed"));
}
