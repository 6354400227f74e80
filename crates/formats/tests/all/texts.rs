//! Texts and arrowheads in pictures.

use blockroute::{Options, world};
use blockroute_formats::{elk, json, svg};

fn texts(picture: &str) -> Vec<&str> {
    let mut texts: Vec<_> =
        picture.split("</text>").filter_map(|part| Some(part.rsplit_once('>')?.1)).collect();
    texts.pop();
    texts
}

#[test]
fn an_elk_picture_has_its_labels_and_no_ids() {
    let graph = br#"{"id": "root", "width": 400, "height": 100, "children": [
        {"id": "a", "x": 9, "y": 9, "width": 80, "height": 40, "labels": [{"text": "Pump"}]},
        {"id": "b", "x": 300, "y": 9, "width": 80, "height": 40, "labels": [{"text": "Tank", "x": 9, "y": 9, "width": 40, "height": 14}]}],
      "edges": [{"id": "e", "sources": ["a"], "targets": ["b"], "labels": [{"text": "<feeds>", "width": 50, "height": 14}]},
                {"id": "f", "sources": ["b"], "targets": ["a"], "labels": [{"text": "drains"}]}]}"#;
    let routed = elk::route(graph, &Default::default(), &Options::default()).unwrap();
    let (diagram, drawing) = elk::read(routed.json.as_bytes(), &Default::default()).unwrap();
    for picture in
        [svg::draw_diagram(&routed.diagram, &routed.drawing), svg::draw_diagram(&diagram, &drawing)]
    {
        assert_eq!(texts(&picture), ["Pump", "Tank", "&lt;feeds&gt;", "drains"]);
        assert_eq!(picture.matches("class=\"arrow\"").count(), 2);
    }
}

#[test]
fn a_long_text_is_broken_and_arrows_are_as_asked() {
    for (arrow, heads) in [("none", 0), ("start", 1), ("end", 1), ("both", 2)] {
        let diagram = format!(
            r#"{{"shapes": [{{"id": "a", "text": "Check the order", "x": 0, "y": 0, "width": 70, "height": 60}}],
                "connections": [{{"id": "e", "arrow": "{arrow}", "ends": [{{"shape": "a"}}, {{"point": [200, 30]}}]}}]}}"#
        );
        let diagram = json::read_diagram(diagram.as_bytes()).unwrap();
        let picture = svg::draw_diagram(&diagram, &world::route(&diagram, &Options::default()).unwrap());
        assert_eq!(texts(&picture), ["Check", "the", "order"]);
        let arrows =
            picture.split("class=\"arrow\" d=\"").nth(1).map_or("", |rest| rest.split('"').next().unwrap());
        assert_eq!(arrows.matches('z').count(), heads);
    }
}

#[test]
fn a_grid_shows_the_texts_of_blocks_and_nets() {
    let problem = br#"{"board": {"width": 30, "height": 9}, "blocks": [
        {"id": "a", "text": "RAM", "x": 1, "y": 1, "width": 6, "height": 6}, {"id": "b", "x": 22, "y": 1, "width": 6, "height": 6}],
      "nets": [{"id": "n", "text": "a&b", "terminals": [{"block": "a"}, {"block": "b"}]}]}"#;
    let problem = json::read_problem(problem).unwrap();
    let picture = svg::draw(&problem, &blockroute::route(&problem, &Options::default()).unwrap());
    assert_eq!(texts(&picture)[..3], ["RAM", "b", "a&amp;b"]);
}
