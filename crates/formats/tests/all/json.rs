//! Problems and routings as JSON. Every release must read the files in `v1`, so they are never edited.

use blockroute::{Options, route, verify};
use blockroute_formats::{json, schema};
use serde_json::Value;

pub const PROBLEM: &str = include_str!("../v1/problem.json");
pub const ROUTING: &str = include_str!("../v1/routing.json");

/// Whether `new` is `old` with at most some keys added.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().all(|(key, old)| extends(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn version_1_files_are_written_back_with_every_key_and_one_item_a_line() {
    let problem = json::write_problem(&json::read_problem(PROBLEM.as_bytes()).unwrap());
    let routing = json::write_routing(&json::read_routing(ROUTING.as_bytes()).unwrap());
    for (new, old) in [(problem, PROBLEM), (routing, ROUTING)] {
        assert!(extends(&new.parse().unwrap(), &old.parse().unwrap()), "{new}");
        assert_eq!(new.lines().count(), old.lines().count());
    }
}

#[test]
fn version_1_files_keep_their_meaning() {
    let problem = json::read_problem(PROBLEM.as_bytes()).unwrap();
    let report = verify(&problem, &json::read_routing(ROUTING.as_bytes()).unwrap()).unwrap();
    assert_eq!(report.violations, []);
    assert_eq!(report.summary.cost(&problem.rules), 70);

    let routing = route(&problem, &Options::default()).unwrap();
    assert_eq!(routing.unrouted.iter().map(|failure| &failure.net).collect::<Vec<_>>(), ["walled"]);
}

#[test]
fn version_1_defaults_stay() {
    let bare = r#"{"board": {"width": 3, "height": 2}, "nets": []}"#;
    let full = r#"{"version": 1, "board": {"width": 3, "height": 2, "layers": 1}, "nets": [], "rules": {
        "crossings": "none", "clearance": 0, "bend_cost": 1, "via_cost": 3, "crossing_cost": 10,
        "margin": 0, "lead_out": 0, "directions": [], "wrong_way_cost": 1}}"#;
    assert_eq!(json::read_problem(bare.as_bytes()).unwrap(), json::read_problem(full.as_bytes()).unwrap());
}

#[test]
fn a_routing_may_have_keys_of_other_tools() {
    let extended =
        ROUTING.replace(r#""net":"#, r#""colour":"red","net":"#).replacen('{', r#"{"tool": {},"#, 1);
    assert_eq!(
        json::read_routing(extended.as_bytes()).unwrap(),
        json::read_routing(ROUTING.as_bytes()).unwrap()
    );
}

#[test]
fn a_board_without_nets_still_has_its_faults_named_by_line() {
    let error = json::read_board(b"{\"board\": {\"width\": 3, \"height\": 2},\n\"blokcs\": []}").unwrap_err();
    assert!(error.to_string().starts_with("line 2, column 8: unknown key `blokcs`"), "{error}");
}

#[test]
fn the_committed_schemas_are_those_of_the_types() {
    for (kind, generated) in [("problem", schema::problem()), ("routing", schema::routing())] {
        let committed = std::fs::read_to_string(format!("../../docs/schemas/{kind}.schema.json")).unwrap();
        let command =
            format!("cargo run --bin blockroute -- schema {kind} -o docs/schemas/{kind}.schema.json");
        assert!(generated == committed, "the schema is out of date; run `{command}`");
    }
}
