//! Bad input and usage: exit 2, with the file, the place and the cause.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, board, net, pair};

/// The pair of blocks with one key set, given as a JSON pointer.
fn pair_with(pointer: &str, value: Value) -> Value {
    let mut problem = pair();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match problem.pointer_mut(parent).unwrap() {
        Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
        object => object[key] = value,
    }
    problem
}

#[test]
fn every_command_names_the_file_and_the_fault_of_an_invalid_problem() {
    let port = |id: &str, offset: u32| json!({"id": id, "side": "east", "offset": offset});
    let cases: &[(&str, Value, &[&str])] = &[
        ("/colour", json!("red"), &["line 1", "unknown key `colour`"]),
        ("/blocks/0/widht", json!(1), &["unknown key `widht`"]),
        ("/nets/0/terminals/0/pin", json!(1), &["unknown key `pin`"]),
        ("/rules", json!({"crossings": "any"}), &["unknown value `any`", "`perpendicular`"]),
        ("/board/width", json!("wide"), &["\"wide\"", "a whole number"]),
        ("/board/width", json!(-1), &["-1", "a whole number"]),
        ("/blocks/0/id", json!(7), &["`7`", "a string"]),
        ("/version", json!(2), &["version 2"]),
        ("/blocks/1/id", json!("cpu"), &["block id \"cpu\" is used twice"]),
        ("/nets/1/id", json!("clock"), &["net id \"clock\" is used twice"]),
        ("/nets/1/terminals/0/block", json!("gpu"), &["net \"data\"", "block \"gpu\""]),
        ("/nets/0/terminals/0/port", json!("rst"), &["net \"clock\"", "port \"rst\""]),
        ("/nets/0/terminals", json!([{"block": "cpu"}]), &["net \"clock\"", "two or more"]),
        ("/nets/0/terminals/0", json!({"x": 1}), &["line 1", "`x` and `y`"]),
        ("/nets/0/terminals/0", json!({"x": 20, "y": 0}), &["net \"clock\"", "(20, 0) is off"]),
        ("/nets/0/terminals/0", json!({"x": 2, "y": 2}), &["net \"clock\"", "inside block \"cpu\""]),
        ("/nets/1/terminals/0/layer", json!(1), &["net \"data\"", "layer 1 does not exist"]),
        ("/blocks/1/x", json!(17), &["block \"ram\"", "off the 20 x 10 board"]),
        ("/blocks/1/x", json!(4), &["\"cpu\" and \"ram\" overlap"]),
        ("/blocks/0/ports/0", port("clk", 4), &["block \"cpu\"", "offset 4"]),
        ("/blocks/0/ports/0", json!({"id": "clk", "offset": 1}), &["missing key `side`"]),
        ("/blocks/0/ports", json!([port("clk", 1), port("clk", 2)]), &["\"clk\" is used twice"]),
        ("/rules", json!({"directions": ["any", "any"]}), &["2 directions", "1 layers"]),
        ("/board", json!({"width": 1_000_000, "height": 1_000_000}), &["width is 1000000", "65000"]),
        ("/board", json!({"width": 60_000, "height": 60_000}), &["cells", "1073741824"]),
        ("/board/layers", json!(65), &["layers is 65", "1 to 64"]),
        ("/board/height", json!(0), &["height is 0"]),
        ("/rules", json!({"via_cost": 1_000_001}), &["via_cost is 1000001", "1000000"]),
    ];
    for (pointer, value, phrases) in cases {
        let sandbox = Sandbox::with(&pair_with(pointer, value.clone()));
        sandbox.write("r.json", r#"{"routes": [], "unrouted": []}"#);
        for command in ["route p.json", "verify p.json r.json", "render p.json", "bench p.json"] {
            sandbox.run(command).says(&["error: p.json: "]).refuses(phrases);
        }
    }
}

#[test]
fn pins_within_the_clearance_are_named() {
    let sandbox = Sandbox::with(&board(9, 9, &[net("a", [0, 0], [8, 0]), net("b", [1, 1], [8, 8])]));
    sandbox.run("route p.json --clearance 1").refuses(&["\"a\"", "\"b\"", "clearance"]);
}

#[test]
fn malformed_text_is_named_by_line() {
    let sandbox = Sandbox::new();
    let nested = "[".repeat(100_000);
    let cases: &[(&[u8], &str)] = &[
        (b"", "the file is empty"),
        (
            b"{\n\"board\": {\"width\": 1, \"height\": 1},\n\"nets\": [],\n}",
            "line 4, column 1: trailing comma",
        ),
        (b"{\n\"board\": {", "line 2, column 10: the file ends within"),
        (b"{\n\"b\xe9\": 1}", "line 2, column 3: the file is not UTF-8"),
        (br#"{"board": {"width": 1, "height": 1}}"#, "missing key `nets`"),
        (br#"{"nets": [], "nets": []}"#, "repeated key `nets`"),
        (br#"{"future": true, "version": 2}"#, "version 2 is unknown"),
        (br#"{"a\u001b[2J": 1}"#, r"`a\u{1b}[2J`"),
        (nested.as_bytes(), "line 1"),
    ];
    for (text, message) in cases {
        sandbox.write("p.json", text);
        sandbox.run("route p.json").refuses(&["p.json: ", message]);
    }
}

#[test]
fn a_missing_or_oversized_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("route p.json").refuses(&["cannot read p.json"]);
    sandbox.run("route .").refuses(&["cannot read ."]);
    std::fs::File::create(sandbox.path("p.json")).unwrap().set_len((2 << 30) + 1).unwrap();
    sandbox.run("route p.json").refuses(&["p.json", "limit of 2 GiB"]);
}

#[test]
fn bad_usage_names_the_flag() {
    let sandbox = Sandbox::with(&pair());
    for (command, message) in [
        ("", "Usage"),
        ("route", "<PROBLEM>"),
        ("route p.json --effort hard", "draft, normal, best"),
        ("route p.json --threads 0", "--threads"),
        ("route p.json --time-limit=-1", "--time-limit"),
        ("route p.json --time-limit nan", "--time-limit"),
        ("route p.json --candidates 0", "--candidates"),
        ("route p.json --rip-up 3 --no-rip-up", "--no-rip-up"),
        ("route p.json --size 3by4", "640x480"),
        ("route p.json --blocks b.csv --nets n.csv", "not both"),
        ("route --blocks b.csv", "--nets"),
        ("route p.json --format elk --layers 2", "--layers"),
        ("verify p.json", "name the routing"),
        ("render g.elk.json r.json", "holds its own routes"),
        ("route p.json r.json", "-o names the output"),
        ("route p.json --spacing 4", "for diagrams"),
        ("route p.json --encoding gbk", "--nets"),
        ("route g.elk.json --min-width 1", "circuit boards"),
        ("route d.diagram.json --keep-routes", "--from"),
    ] {
        sandbox.run(command).refuses(&[message]);
    }
}

#[test]
fn the_largest_boards_and_prices_are_accepted() {
    let sandbox = Sandbox::with(&board(16_384, 16_384, &[net("a", [16_000, 16_000], [16_383, 16_383])]));
    let prices = "--bend-cost 1000000 --via-cost 1000000 --crossing-cost 1000000";
    sandbox.run(&format!("route p.json {prices}")).exits(0).says(&["length 766, 1 bend,", "cost 1,000,766"]);
}

#[test]
fn a_byte_order_mark_and_utf_16_give_the_clean_result() {
    let sandbox = Sandbox::with(&board(5, 5, &[net("größe", [0, 0], [4, 0])]));
    let clean = sandbox.run("route p.json").exits(0).out;
    let marked = format!("\u{feff}{}", sandbox.read("p.json"));
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|it| marked.encode_utf16().flat_map(it).collect());
    for bytes in [marked.into_bytes(), little, big] {
        sandbox.write("p.json", bytes);
        assert_eq!(sandbox.run("route p.json").exits(0).out, clean);
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    let sandbox = Sandbox::with(&pair());
    sandbox.write("graph.json", r#"{"id": "root", "children": [], "edges": []}"#);
    sandbox.write("r.json", r#"{"routes": [], "unrouted": []}"#);
    sandbox.write("list.json", "[[5, 5, 1], []]");
    sandbox.run("route graph.json").refuses(&["this is an ELK graph", "--format elk"]);
    sandbox.run("verify r.json p.json").refuses(&["r.json", "expected a problem, but this is a routing"]);
    sandbox.run("verify p.json p.json").refuses(&["expected a routing, but this is a problem"]);
    sandbox.run("route list.json").refuses(&["expected an object"]);
}

#[test]
fn a_fault_beside_a_saved_routing_is_named_by_its_own_line() {
    let sandbox = Sandbox::new();
    let (routing, board) =
        ("\"routing\": {\"routes\": [],\n\"unrouted\": []}", r#""board": {"width": 1, "height": 1}"#);
    for members in [format!("{routing}, {board}"), format!("{board}, {routing}")] {
        sandbox.write("p.json", format!("{{{members},\n\"nets\": []}}"));
        sandbox.run("route p.json --from p.json").exits(0);
        sandbox.write("p.json", format!("{{{members},\n\"nest\": []}}"));
        sandbox.run("route p.json").refuses(&["line 3", "unknown key `nest`"]);
    }
}
