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
fn a_routing_of_any_size_is_written_whole_and_in_order() {
    for count in [0, 1, 32, 1024, 1025, 5000] {
        let mut routing = blockroute::Routing::default();
        routing
            .routes
            .extend((0..count).map(|at| blockroute::Route::new(at.to_string(), vec![vec![[at, 0, 0]]])));
        assert_eq!(
            json::read_routing(json::write_routing(&routing).as_bytes()).unwrap().routes,
            routing.routes
        );
        assert!(json::stream_routing(&routing, &mut [0; 10].as_mut_slice()).is_err());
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
    for (kind, generated) in [
        ("problem", schema::problem()),
        ("routing", schema::routing()),
        ("diagram", schema::diagram()),
        ("drawing", schema::drawing()),
    ] {
        let committed = std::fs::read_to_string(format!("../../docs/schemas/{kind}.schema.json")).unwrap();
        let command =
            format!("cargo run --bin blockroute -- schema {kind} -o docs/schemas/{kind}.schema.json");
        assert!(generated == committed, "the schema is out of date; run `{command}`");
    }
}

#[test]
fn whole_numbers_may_have_a_point_or_an_exponent() {
    let read = |width: &str| {
        let net = format!(r#"{{"id": "\"1.0", "terminals": [], "priority": -{width}}}"#);
        json::read_problem(
            format!(r#"{{"board": {{"width": {width}, "height": 2}}, "nets": [{net}]}}"#).as_bytes(),
        )
    };
    for width in ["300.0", "3e2", "3.00E+02"] {
        assert_eq!(read(width).unwrap(), read("300").unwrap());
    }
    assert!(read("300.5").unwrap_err().to_string().contains("`300.5`, expected a whole number"));
    let routing = json::read_routing(ROUTING.replace(",0]", ",0.0]").as_bytes()).unwrap();
    assert_eq!(routing, json::read_routing(ROUTING.as_bytes()).unwrap());
    assert_eq!(json::read_board(br#"{"board": {"width": 3.0, "height": 2}}"#).unwrap().board.width, 3);
}

#[test]
fn empty_layers_and_regions_that_add_up_past_the_limit_stay_readable() {
    let region = r#"{"x": 0, "y": 0, "width": 9, "height": 9, "cost": 4000}"#;
    let text = format!(
        r#"{{"board": {{"width": 9, "height": 9}}, "regions": [{region}, {region}],
        "nets": [{{"id": "a", "terminals": [{{"x": 0, "y": 0}}, {{"x": 8, "y": 0}}], "layers": []}}]}}"#
    );
    let routing = route(&json::read_problem(text.as_bytes()).unwrap(), &Options::default()).unwrap();
    assert_eq!(routing.paths("a").unwrap(), [[[0, 0, 0], [8, 0, 0]]]);
}

#[test]
fn a_problem_saved_with_its_routing_is_read_as_either() {
    let saved = PROBLEM.replacen('{', &format!(r#"{{"routing": {ROUTING},"#), 1);
    assert_eq!(json::read_problem(saved.as_bytes()), json::read_problem(PROBLEM.as_bytes()));
    assert_eq!(json::read_routing(saved.as_bytes()), json::read_routing(ROUTING.as_bytes()));
}

#[test]
fn a_problem_may_name_its_schema() {
    let named = PROBLEM.replacen('{', r#"{"$schema": "problem.schema.json","#, 1);
    let written = json::write_problem(&json::read_problem(named.as_bytes()).unwrap());
    assert_eq!(written.parse::<Value>().unwrap()["$schema"], "problem.schema.json");
}

#[test]
fn a_large_file_reads_alike_on_any_number_of_threads_however_it_is_damaged() {
    let nets = (0..900).map(|at| {
        format!(r#"{{"id": "n{at}\\\",]{{\\", "terminals": [{{"x": {at}, "y": 0}}, {{"x": {at}, "y": 1}}]}}"#)
    });
    let clean = format!(
        r#"{{"nets" : [{}], "board": {{"width": 900, "height": 2}}}}"#,
        Vec::from_iter(nets).join(",\n")
    );
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let read = |bytes: &[u8]| {
        pools.each_ref().map(|pool| pool.install(|| json::read_problem(bytes).map_err(|it| it.to_string())))
    };
    assert!(read(clean.as_bytes()).iter().all(|problem| problem.as_ref().unwrap().nets.len() == 900));

    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let mut bytes = clean.clone().into_bytes();
        let at = [random.usize(..90), bytes.len() - 1 - random.usize(..90)][random.usize(..2)];
        bytes.splice(at..at + random.usize(..2), random.choice(*b",[]{}\"\\ "));
        let [one, two] = read(&bytes);
        assert!(one == two, "byte {at}");
    }
}
