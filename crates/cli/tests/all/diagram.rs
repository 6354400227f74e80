//! The commands on `*.diagram.json`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn plant() -> Value {
    let shape = |id: &str, x: i32| json!({"id": id, "x": x, "y": 0, "width": 60, "height": 40});
    let feed = json!({"id": "feed", "ends": [{"shape": "pump"}, {"shape": "tank"}]});
    json!({"shapes": [shape("pump", 0), shape("tank", 200)], "connections": [feed]})
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.diagram.json", plant().to_string());
    sandbox
}

#[test]
fn a_diagram_is_routed_checked_and_drawn() {
    let sandbox = sandbox();
    sandbox.run("route d.diagram.json -o w.json --svg w.svg").exits(0).says(&["1 of 1 connection"]);
    assert_eq!(sandbox.json("w.json")["wires"][0]["paths"], json!([[[60.0, 20.0], [200.0, 20.0]]]));
    assert_eq!(
        sandbox.run("verify d.diagram.json w.json --complete --json").exits(0).json()["length"],
        140.0
    );
    assert_eq!(sandbox.run("render d.diagram.json w.json").exits(0).out, sandbox.read("w.svg"));
    assert_eq!(sandbox.feed("route - --format diagram", &plant().to_string()).out, sandbox.read("w.json"));
    assert_eq!(sandbox.run("render d.diagram.json").exits(0).err, "");

    sandbox.write("w.json", sandbox.read("w.json").replace("200.0", "190.0"));
    sandbox.run("verify d.diagram.json w.json").exits(1).says(&["\"feed\" misses its end"]);
    sandbox.write("w.json", r#"{"wires": [], "unrouted": [{"connection": "feed", "reason": "stopped"}]}"#);
    sandbox.run("verify d.diagram.json w.json").exits(0);
    sandbox.run("verify d.diagram.json w.json --complete").exits(1).says(&["1 connection unrouted"]);
}

#[test]
fn a_saved_drawing_keeps_its_wires() {
    let (sandbox, mut saved) = (Sandbox::new(), plant());
    let wire =
        json!({"connection": "feed", "paths": [[[30.0, 40.0], [30.0, 90.0], [230.0, 90.0], [230.0, 40.0]]]});
    saved["drawing"] = json!({"wires": [wire], "unrouted": []});
    sandbox.write("s.diagram.json", saved.to_string());
    sandbox.run("verify s.diagram.json s.diagram.json").exits(0).says(&["2 bends"]);
    assert_eq!(sandbox.run("route s.diagram.json --from s.diagram.json").exits(0).json(), saved["drawing"]);
}

#[test]
fn bad_diagrams_are_named() {
    let sandbox = sandbox();
    sandbox.run("route d.diagram.json --spacing -1").refuses(&["d.diagram.json", "spacing"]);
    sandbox
        .run("verify d.diagram.json d.diagram.json")
        .refuses(&["expected a drawing, but this is a diagram"]);
    sandbox.feed("route -", &plant().to_string()).refuses(&["--format diagram"]);
    sandbox.write("d.diagram.json", plant().to_string().replace("width", "w"));
    sandbox.run("route d.diagram.json").refuses(&["d.diagram.json: line 1", "unknown key `w`"]);
}

#[test]
fn a_graphviz_graph_is_routed_checked_and_drawn() {
    let (sandbox, graph) = (Sandbox::new(), include_str!("../../../formats/tests/graphviz/shop.dot.json"));
    sandbox.write("g.dot.json", graph);
    sandbox.run("route g.dot.json -o w.json --svg w.svg").exits(0).says(&["5 of 5 connections"]);
    sandbox.run("verify g.dot.json w.json --complete").exits(0);
    assert_eq!(sandbox.run("render g.dot.json w.json").exits(0).out, sandbox.read("w.svg"));
    assert_eq!(sandbox.feed("route - --format dot", graph).out, sandbox.read("w.json"));
    sandbox.feed("route -", graph).refuses(&["a Graphviz graph", "--format dot"]);
}

#[test]
fn net_names_are_for_the_pictures_of_grids() {
    let sandbox = sandbox();
    let pins = json!([{"x": 0, "y": 1}, {"x": 19, "y": 1}]);
    sandbox.write(
        "p.json",
        json!({"board": {"width": 20, "height": 3}, "nets": [{"id": "clock", "terminals": pins}]})
            .to_string(),
    );
    sandbox.run("route p.json -o r.json --svg r.svg --net-names").exits(0);
    assert!(sandbox.read("r.svg").contains(">clock</text>"));
    assert_eq!(sandbox.run("render p.json r.json --net-names").exits(0).out, sandbox.read("r.svg"));
    assert!(!sandbox.run("render p.json r.json").exits(0).out.contains(">clock</text>"));
    sandbox.run("render d.diagram.json --net-names").refuses(&["picture of a grid"]);
}
