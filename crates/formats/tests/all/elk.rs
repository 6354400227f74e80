//! ELK graphs, judged by the geometric checker from the JSON that comes back.
//!
//! The files in `tests/elk` are small graphs as elkjs 0.13.0 wrote them.

use std::collections::HashMap;

use blockroute::Options;
use blockroute_formats::elk::{self, Overrides, Routed};
use serde_json::{Value, json};

use crate::plane::{self, Point, Rect, Stroke};

fn route(text: &str) -> Result<Routed, blockroute_formats::Error> {
    elk::route(text.as_bytes(), &Overrides::default(), &Options::default())
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn remove(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Object(object) => {
            object.retain(|key, _| !keys.contains(&key.as_str()));
            object.values_mut().for_each(|value| remove(value, keys));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| remove(item, keys)),
        _ => {}
    }
}

/// A graph in the root's coordinates, with everything under its id as JSON.
#[derive(Default)]
struct Flat<'a> {
    nodes: Vec<(String, Rect)>,
    /// Each port's node and box.
    ports: HashMap<String, (usize, Rect)>,
    /// Each edge and the node that lists it.
    edges: Vec<(&'a Value, usize)>,
}

impl<'a> Flat<'a> {
    fn add(&mut self, node: &'a Value, origin: Point, absolute: bool) {
        let place = |it: &Value, [left, top]: Point| {
            let [x, y, width, height] =
                ["x", "y", "width", "height"].map(|key| it[key].as_f64().unwrap_or(0.0));
            [left + x, top + y, left + x + width, top + y + height]
        };
        let (index, rect) = (self.nodes.len(), place(node, origin));
        let inner = if absolute { [0.0; 2] } else { [rect[0], rect[1]] };
        self.nodes.push((node["id"].to_string(), rect));
        self.ports
            .extend(list(node, "ports").iter().map(|it| (it["id"].to_string(), (index, place(it, inner)))));
        self.edges.extend(list(node, "edges").iter().map(|edge| (edge, index)));
        list(node, "children").iter().for_each(|child| self.add(child, inner, absolute));
    }

    /// The node and the box that an id names.
    fn find(&self, id: &Value) -> (usize, Rect) {
        let text = id.to_string();
        let node = self.nodes.iter().position(|(known, _)| *known == text);
        node.map_or_else(|| self.ports[&id.to_string()], |node| (node, self.nodes[node].1))
    }
}

/// Checks that each edge's sections join its ends, overlap no other edge's, and cross no node.
fn check(graph: &Value) -> Vec<Stroke> {
    let option = |key: &str| graph["layoutOptions"][key].as_str();
    let mut flat = Flat::default();
    flat.add(graph, [0.0; 2], option("elk.json.shapeCoords") == Some("ROOT"));
    let rects: Vec<Rect> = flat.nodes.iter().map(|node| node.1).collect();
    let ends = |edge: &Value| [list(edge, "sources"), list(edge, "targets")].concat();
    let port_boxes = |edge| ends(edge).iter().filter_map(|id| flat.ports.get(&id.to_string())).collect();
    let signals =
        plane::groups(&flat.edges.iter().map(|(edge, _)| port_boxes(edge)).collect::<Vec<Vec<_>>>());
    let mut strokes = Vec::new();
    for (&(edge, parent), signal) in flat.edges.iter().zip(signals) {
        let origin = match option("elk.json.edgeCoords") {
            Some("ROOT") => rects[0],
            Some("PARENT") => rects[parent],
            _ => flat.find(&edge["container"]).1,
        };
        let point =
            |it: &Value| [it["x"].as_f64().unwrap() + origin[0], it["y"].as_f64().unwrap() + origin[1]];
        let (name, sections, mut unreached) = (edge["id"].to_string(), list(edge, "sections"), ends(edge));

        let is_open =
            |&it: &usize| (0..rects.len()).any(|node| node != it && plane::holds(rects[it], rects[node]));
        for section in sections {
            for (at, shape, others, their, role) in [
                ("startPoint", "incomingShape", "incomingSections", "endPoint", "sources"),
                ("endPoint", "outgoingShape", "outgoingSections", "startPoint", "targets"),
            ] {
                if let Some(id) = section.get(shape) {
                    assert!(list(edge, role).contains(id), "{name} has {id} on the wrong end");
                    assert!(plane::on_outline(flat.find(id).1, point(&section[at])), "{name} is off {id}");
                    unreached.retain(|other| other != id);
                }
                assert_eq!(section.get(shape).is_some(), list(section, others).is_empty(), "{section}");
                for id in list(section, others) {
                    assert_eq!(sections.iter().find(|other| other["id"] == *id).unwrap()[their], section[at]);
                }
            }
            let (start, end) = (&section["startPoint"], &section["endPoint"]);
            let points =
                [start].into_iter().chain(list(section, "bendPoints")).chain([end]).map(point).collect();
            let open = (1..rects.len()).filter(is_open).chain([0]).collect();
            strokes.push(Stroke { name: name.clone(), signal, points, open });
        }
        assert!(unreached.is_empty(), "{name} does not reach {unreached:?}");
    }
    plane::check(&rects, &strokes);
    strokes
}

fn routed_and_checked(mut graph: Value) -> Value {
    elk::route_value(&mut graph, &Overrides::default(), &Options::default()).unwrap();
    check(&graph);
    graph
}

fn fixtures() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/elk");
    let read =
        |entry: std::io::Result<std::fs::DirEntry>| std::fs::read_to_string(entry.unwrap().path()).unwrap();
    let texts: Vec<String> = std::fs::read_dir(folder).unwrap().map(read).collect();
    assert!(!texts.is_empty());
    texts
}

fn node(id: impl Into<Value>, x: i32, y: i32) -> Value {
    json!({"id": id.into(), "x": x, "y": y, "width": 40, "height": 40})
}

#[test]
fn graphs_from_elkjs_get_their_edges_back() {
    for text in fixtures() {
        let mut bare: Value = serde_json::from_str(&text).unwrap();
        remove(&mut bare, &["sections", "junctionPoints"]);
        let mut routed = routed_and_checked(bare.clone());
        assert_eq!(
            serde_json::from_str::<Value>(&route(&text).unwrap().json).unwrap(),
            routed,
            "stale routes"
        );
        remove(&mut routed, &["sections", "junctionPoints"]);
        assert_eq!(routed, bare);
    }
}

#[test]
fn a_missing_container_is_the_one_that_elkjs_names() {
    let text = include_str!("../elk/nested.elk.json");
    let mut graph: Value = serde_json::from_str(text).unwrap();
    remove(&mut graph, &["container"]);
    assert_eq!(routed_and_checked(graph), serde_json::from_str::<Value>(&route(text).unwrap().json).unwrap());
}

#[test]
fn edges_end_on_the_points_of_ports_where_elkjs_ends_them() {
    for text in [include_str!("../elk/nested.elk.json"), include_str!("../elk/nested-parent.elk.json")] {
        let [theirs, ours] =
            [text, &route(text).unwrap().json].map(|it| serde_json::from_str::<Value>(it).unwrap());
        for (theirs, ours) in list(&theirs, "edges").iter().zip(list(&ours, "edges")) {
            for (ends, at) in [("sources", "startPoint"), ("targets", "endPoint")] {
                let is_port = ours[ends][0].as_str().unwrap().contains(['p', 'i']);
                let off = |key| {
                    ours["sections"][0][at][key].as_f64().unwrap()
                        - theirs["sections"][0][at][key].as_f64().unwrap()
                };
                assert!(!is_port || off("x").abs() + off("y").abs() < 1e-9, "{ours} against {theirs}");
            }
        }
    }
}

#[test]
fn everything_but_the_route_is_kept_byte_for_byte() {
    let text = |edge: &str| {
        format!(
            "{{\"z\": 1.50, \"id\": \"r\", \"big\": 123456789012345678901234567890,\r\n \"edges\": [{edge}],\n\
             \"children\": [{}, {}], \"a\": \"\\u00e9\"}}\n",
            node("a", 0, 0),
            node("b", 100, 0),
        )
    };
    let stale = r#"{ "junctionPoints": [{"x": 1, "y": 1}], "id": "e", "w,{": 1E2, "sections": [], "sources": ["a"], "targets": ["b"] }"#;
    let fresh = r#"{ "id": "e", "w,{": 1E2, "sections": [{"id":"e_s0","startPoint":{"x":40,"y":20},"endPoint":{"x":100,"y":20},"incomingShape":"a","outgoingShape":"b"}], "sources": ["a"], "targets": ["b"], "container": "r" }"#;
    assert_eq!(route(&text(stale)).unwrap().json, text(fresh));
    assert_eq!(route(&format!("\u{feff}{}", text(fresh))).unwrap().json, text(fresh));
}

#[test]
fn legacy_edges_and_numeric_ids() {
    let mut first = node(1, 0, 0);
    first["ports"] = json!([{"id": 2, "x": 40, "y": 8, "width": 4, "height": 4}]);
    let edge = json!({"id": 7, "source": 1, "sourcePort": 2, "target": 2, "bendPoints": [{"x": 9, "y": 9}]});
    let mut graph = json!({"id": 0, "children": [first, node(2, 100, 0)], "edges": [edge]});
    elk::route_value(&mut graph, &Overrides::default(), &Options::default()).unwrap();
    let (start, end) = (json!({"x": 44, "y": 10}), json!({"x": 100, "y": 10}));
    let section =
        json!({"id": "7_s0", "startPoint": start, "endPoint": end, "incomingShape": 2, "outgoingShape": 2});
    let expected = json!({
        "id": 7, "source": 1, "sourcePort": 2, "target": 2, "container": 0,
        "sourcePoint": start, "targetPoint": end, "bendPoints": [], "sections": [section],
    });
    assert_eq!(graph["edges"][0], expected);
}

#[test]
fn a_hyperedge_becomes_linked_sections() {
    let ported = |id: &str, x: i32, y: i32| {
        let mut node = node(id, x, y);
        node["ports"] = json!([{"id": id.to_uppercase(), "x": if x == 0 { 40 } else { 0 }, "y": 20}]);
        node
    };
    let children = [
        ported("a", 0, 0),
        ported("b", 0, 90),
        ported("c", 200, -40),
        ported("d", 200, 50),
        ported("e", 200, 140),
    ];
    for (sources, targets) in [(["A", "B"], ["C", "D", "E"]), (["a", "b"], ["c", "d", "e"])] {
        let edges = [json!({"id": "bus", "sources": sources, "targets": targets})];
        let graph = routed_and_checked(json!({"id": "root", "children": children, "edges": edges}));
        assert!(list(&graph["edges"][0], "sections").len() >= 4);
        assert!(!list(&graph["edges"][0], "junctionPoints").is_empty());
    }
}

#[test]
fn edges_may_be_listed_at_any_level_and_end_on_the_root() {
    let inner = [
        json!({"id": "in", "sources": ["a"], "targets": ["b"]}),
        json!({"id": "out", "sources": ["a"], "targets": ["c"]}),
    ];
    let group = json!({"id": "g", "x": 30, "y": 20, "width": 200, "height": 100,
        "children": [node("a", 20, 30), node("b", 130, 20)], "edges": inner});
    let graph = routed_and_checked(json!({"id": "root", "width": 400, "height": 200,
        "ports": [{"id": "exit", "x": 400, "y": 50, "width": 5, "height": 5}],
        "edges": [{"id": "up", "sources": ["b"], "targets": ["exit"]}], "children": [group, node("c", 300, 120)]}));
    assert_eq!(graph["children"][0]["edges"][0]["container"], "g");
    assert_eq!(graph["children"][0]["edges"][1]["container"], "root");
}

#[test]
fn layout_options_set_the_rules_unless_overridden() {
    let mut first = node("a", 0, 0);
    first["ports"] = json!([{"id": "p", "x": 40, "y": 0, "width": 8, "height": 8, "properties": {"port.anchor": "(8, 6)"}}]);
    let options = json!({"org.eclipse.elk.spacing.edgeEdge": "4", "spacing.edgeNode": 7});
    let edges = [json!({"id": "e", "sources": ["p"], "targets": ["b"]})];
    let text =
        json!({"id": "r", "layoutOptions": options, "children": [first, node("b", 99, 0)], "edges": edges})
            .to_string();
    let routed = route(&text).unwrap();
    assert_eq!((routed.diagram.rules.spacing, routed.diagram.rules.margin), (4.0, Some(7.0)));
    assert_eq!(routed.drawing.wires[0].paths[0][0], [48.0, 6.0]);
    let mut overrides = Overrides::default();
    overrides.spacing = Some(2.5);
    assert_eq!(
        elk::route(text.as_bytes(), &overrides, &Options::default()).unwrap().diagram.rules.spacing,
        2.5
    );
}

#[test]
fn bad_graphs_are_refused_with_the_place_and_the_cause() {
    let graph = |second: Value, edge: Value| {
        json!({"id": "r", "children": [node("a", 0, 0), second], "edges": [edge]}).to_string()
    };
    let edge = json!({"id": "e", "sources": ["a"], "targets": ["b"]});
    for (text, words) in [
        (graph(node("c", 99, 0), edge.clone()), "edge \"e\": the node or port \"b\" does not exist"),
        (graph(node("a", 99, 0), edge.clone()), "node \"a\": its id is used twice"),
        (
            graph(json!({"id": "b", "width": 40, "height": 40}), edge.clone()),
            "node \"b\": it has no `x` and `y`",
        ),
        (graph(json!({"id": "b", "x": "9"}), edge), "expected a number"),
        (graph(node("b", 99, 0), json!({"id": "e", "sources": ["a"]})), "edge \"e\": it has no `targets`"),
        ("{\"id\": \"r\",\n \"edges\": [\n  {\"id\": true}]}".into(), "line 3, column 13"),
        (r#"{"board": {}, "nets": []}"#.into(), "not an ELK graph"),
        (r#"{"children":["#.repeat(10_000), "recursion limit"),
    ] {
        let message = route(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

fn points(edge: &Value) -> Vec<Point> {
    let section = &edge["sections"][0];
    let all =
        [&section["startPoint"]].into_iter().chain(list(section, "bendPoints")).chain([&section["endPoint"]]);
    all.map(|it| ["x", "y"].map(|key| it[key].as_f64().unwrap())).collect()
}

/// Routes one edge, from the node `a` or its port `p` to the node `b` at (200, 0).
fn routed_pair(first: Value, extra: Value, others: &[Value]) -> Value {
    let source = if first["ports"].is_array() { "p" } else { "a" };
    let mut edge = json!({"id": "e", "sources": [source], "targets": ["b"]});
    edge.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    let children = [&[first, node("b", 200, 0)], others].concat();
    let text = route(&json!({"id": "r", "children": children, "edges": [edge]}).to_string()).unwrap().json;
    serde_json::from_str(&text).unwrap()
}

fn with(mut element: Value, key: &str, value: Value) -> Value {
    element[key] = value;
    element
}

#[test]
fn an_unrouted_edge_gets_a_marked_fallback_until_it_is_routed() {
    let ring = [(0, -80), (0, 80), (-80, 0), (80, 0)]
        .map(|(x, y)| json!({"id": format!("{x} {y}"), "x": x - 20, "y": y - 20, "width": 80, "height": 80}));
    let mut graph = routed_pair(node("a", 0, 0), json!({}), &ring);
    assert_eq!(graph["edges"][0]["blockroute.unrouted"], "unreachable");
    assert_eq!(points(&graph["edges"][0]), [[40.0, 20.0], [200.0, 20.0]]);
    graph["children"].as_array_mut().unwrap().pop();
    assert_eq!(routed_and_checked(graph)["edges"][0].get("blockroute.unrouted"), None);
}

#[test]
fn labels_are_avoided_and_placed() {
    let text = json!({"id": "text", "x": 100, "y": 15, "labels": ["mine", {"width": 40, "height": 12}]});
    let graph = routed_pair(
        node("a", 0, 0),
        json!({"labels": [{"text": "no size"}, {"width": 20, "height": 8, "x": 999}]}),
        &[text],
    );
    let (edge, level) = (&graph["edges"][0], points(&graph["edges"][0])[0][1]);
    assert!(!(15.0..=27.0).contains(&level), "{edge}");
    assert_eq!(edge["labels"][0], json!({"text": "no size"}));
    let [x, y] = ["x", "y"].map(|key| edge["labels"][1][key].as_f64().unwrap());
    assert!((40.0..180.0).contains(&x) && (y + 4.0 - level).abs() == 7.0, "{edge}");
}

#[test]
fn a_port_takes_its_declared_side_when_it_has_no_place_or_lies_deep() {
    let port = json!({"id": "p", "width": 8, "height": 8, "layoutOptions": {"elk.port.side": "EAST"}});
    let graph = routed_pair(with(node("a", 0, 0), "ports", json!([port])), json!({}), &[]);
    assert_eq!(["x", "y"].map(|key| &graph["children"][0]["ports"][0][key]), [40, 16]);
    assert_eq!(points(&graph["edges"][0]), [[48.0, 20.0], [200.0, 20.0]]);
    assert_eq!(routed_and_checked(graph.clone()), graph);

    let deep = with(with(port, "x", json!(10)), "y", json!(6));
    let graph = routed_pair(with(node("a", 0, 0), "ports", json!([deep])), json!({}), &[]);
    assert_eq!(points(&graph["edges"][0]), [[18.0, 10.0], [200.0, 10.0]]);
}

#[test]
fn what_the_user_drew_is_kept() {
    let drawn = json!([{"id": "s", "startPoint": {"x": 20, "y": 40}, "bendPoints": [{"x": 20, "y": 90}, {"x": 220, "y": 90}], "endPoint": {"x": 220, "y": 40}}]);
    let graph = routed_pair(
        node("a", 0, 0),
        json!({"sections": drawn, "layoutOptions": {"elk.noLayout": true}}),
        &[],
    );
    assert_eq!(graph["edges"][0]["sections"], drawn);
    for waypoints in [json!("(100, 90)"), json!([[100, 90]]), json!([{"x": 100, "y": 90}])] {
        let graph =
            routed_pair(node("a", 0, 0), json!({"layoutOptions": {"blockroute.waypoints": waypoints}}), &[]);
        assert_eq!(points(&graph["edges"][0]), points(&json!({"sections": drawn})));
    }
}

#[test]
fn groups_may_repeat_edge_ids_lose_their_names_and_pass_edges_through() {
    let group = |id: &str, y: i32| {
        let [first, last] = ["i", "o"].map(|end| format!("{id}{end}"));
        json!({"id": id, "x": 0, "y": y, "width": 100, "height": 100, "children": [node(format!("{id}k"), 30, 40)],
            "ports": [{"id": first, "x": 0, "y": 20}, {"id": last, "x": 100, "y": 20}],
            "edges": [{"id": "e", "sources": [first], "targets": [last], "container": "removed"}]})
    };
    let graph = routed_and_checked(json!({"id": "r", "children": [group("g", 0), group("h", 200)]}));
    for (group, y) in list(&graph, "children").iter().zip([20.0, 220.0]) {
        assert_eq!(
            (&group["edges"][0]["container"], points(&group["edges"][0])),
            (&json!("r"), vec![[0.0, y], [100.0, y]])
        );
    }
}

#[test]
fn the_direction_inline_labels_and_inside_loops_are_read_as_elk_reads_them() {
    let read = |direction: &str, is_activated: bool| {
        let first = with(node("a", 0, 0), "layoutOptions", json!({"insideSelfLoops.activate": is_activated}));
        let label = json!({"width": 9, "height": 9, "layoutOptions": {"elk.edgeLabels.inline": true}});
        let edge = json!({"id": "e", "sources": ["a"], "targets": ["a"], "labels": [label],
            "layoutOptions": {"elk.insideSelfLoops.yo": true}});
        let graph =
            json!({"layoutOptions": {"elk.direction": direction}, "children": [first], "edges": [edge]});
        let diagram = route(&graph.to_string()).unwrap().diagram;
        (diagram.rules.direction, diagram.connections[0].inside, diagram.connections[0].labels[0].inline)
    };
    assert_eq!(read("UP", true), (Some(blockroute::world::Direction::Up), true, true));
    assert_eq!(read("UNDEFINED", false), (None, false, true));
}
