//! `route`: results, messages and flags.

use serde_json::json;

use crate::sandbox::{Sandbox, board, cross, net, pair};

#[test]
fn the_routing_goes_to_standard_output_and_the_summary_to_standard_error() {
    let run = Sandbox::with(&pair()).run("route p.json").exits(0);
    let counts = json!({"nets": 2, "routed": 2, "length": 12, "bends": 0, "vias": 0, "crossings": 0});
    assert_eq!(run.json()["summary"], counts);
    assert_eq!(run.json()["routes"][0], json!({"net": "clock", "paths": [[[5, 2, 0], [11, 2, 0]]]}));
    assert_eq!(run.json()["unrouted"], json!([]));
    run.says(&["Routed 2 of 2 nets in ", " s: length 12, 0 bends, 0 vias"]);
}

#[test]
fn a_dash_reads_standard_input() {
    let sandbox = Sandbox::with(&pair());
    let routing = sandbox.feed("route -", &sandbox.read("p.json")).exits(0).out;
    assert_eq!(routing, sandbox.run("route p.json").out);
    sandbox.feed("verify p.json -", &routing).exits(0);
    sandbox.run("verify - -").refuses(&["only one file can come from standard input"]);
}

#[test]
fn the_readme_example_is_complete_and_render_draws_the_same_picture() {
    let sandbox = Sandbox::with_copies(&["examples/computer.json"]);
    assert_eq!(sandbox.run("route computer.json -o r.json --svg r.svg").exits(0).out, "");
    sandbox.run("verify computer.json r.json").exits(0).says(&["13 of 13 nets"]);
    assert_eq!(sandbox.run("render computer.json r.json").exits(0).out, sandbox.read("r.svg"));
}

#[test]
fn an_unrouted_net_is_exit_1_with_its_blocker_and_a_legal_routing() {
    let sandbox = Sandbox::with(&cross());
    sandbox.run("route p.json -o r.json --no-rip-up").exits(1).says(&[
        "Routed 1 of 2",
        "\"across\"",
        "\"down\"",
    ]);
    let failure = &sandbox.json("r.json")["unrouted"][0];
    assert_eq!(
        [&failure["net"], &failure["reason"], &failure["blockers"]],
        [&json!("across"), &json!("congested"), &json!(["down"])]
    );
    sandbox.run("verify p.json r.json").exits(0);
}

#[test]
fn a_walled_in_terminal_is_unreachable_and_reported_once() {
    let mut problem = board(9, 3, &[net("walled", [0, 0], [8, 0]), net("free", [0, 2], [3, 2])]);
    problem["obstacles"] = json!([{"x": 6, "y": 0, "width": 1, "height": 3}]);
    let run = Sandbox::with(&problem).run("route p.json --stats").exits(1).says(&[" 0 evictions"]);
    assert_eq!(run.json()["unrouted"][0]["reason"], "unreachable");
    assert_eq!(run.err.matches("\"walled\"").count(), 1);
}

#[test]
fn a_shared_pin_is_pointed_out() {
    let problem = board(9, 9, &[net("a", [0, 0], [8, 0]), net("b", [0, 0], [0, 8])]);
    Sandbox::with(&problem).run("route p.json").exits(0).says(&["2 nets share", "joined into 1 signal."]);
}

#[test]
fn quiet_prints_nothing() {
    assert_eq!(Sandbox::with(&cross()).run("route p.json --quiet").exits(1).err, "");
}

#[test]
fn flags_override_the_board_and_rules() {
    let sandbox = Sandbox::with(&cross());
    let summary =
        |flags: &str| sandbox.run(&format!("route p.json {flags}")).exits(0).json()["summary"].take();
    assert_eq!(summary("--crossings perpendicular")["crossings"], 1);
    assert_eq!(summary("--layers 2")["length"], 8);
    assert_eq!(summary("--size 7x4")["length"], 12);
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 200 --seed 5 -o p.json").exits(0);
    let [one, two, five] =
        [1, 2, 5].map(|n| sandbox.run(&format!("route p.json --threads {n}")).exits(0).out);
    assert!(one == two && one == five);
}

const PLAIN: &str = "--no-rip-up --candidates 1 --no-polish";

#[test]
fn with_every_stage_off_the_order_decides_who_wins() {
    let sandbox = Sandbox::with(&cross());
    let winner = |order: &str| {
        sandbox.run(&format!("route p.json {PLAIN} --order {order}")).exits(1).json()["routes"][0]["net"]
            .take()
    };
    assert_eq!(winner("listed"), "across");
    assert_eq!(winner("shortest"), "down");
    let random: Vec<_> = (0..12).map(|seed| winner(&format!("random --seed {seed}"))).collect();
    assert!(random.contains(&json!("across")) && random.contains(&json!("down")), "{random:?}");
}

#[test]
fn rip_up_adds_nets_and_polish_cuts_cost() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 128 --seed 1 -o p.json").exits(0);
    let count = |flags: &str, key: &str| {
        sandbox.run(&format!("route p.json {flags}")).json()["summary"][key].as_u64().unwrap()
    };
    sandbox.run(&format!("route p.json {PLAIN} --stats")).exits(1).says(&[" 0 evictions"]);
    assert_eq!(count("--rip-up 0 --candidates 1 --no-polish", "routed"), count(PLAIN, "routed"));
    assert!(count(PLAIN, "routed") < count("--candidates 1 --no-polish", "routed"));
    assert!(count("", "length") < count("--no-polish", "length"));
}

#[test]
fn every_effort_gives_a_legal_routing() {
    let sandbox = Sandbox::with(&pair());
    for effort in ["draft", "normal", "BEST"] {
        sandbox.run(&format!("route p.json -o r.json --effort {effort}")).exits(0);
        sandbox.run("verify p.json r.json").exits(0);
    }
}

#[test]
fn a_time_limit_gives_the_legal_routing_so_far() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 300 -o p.json").exits(0);
    sandbox.run("route p.json -o r.json --time-limit 0").exits(1).says(&["Stopped early"]);
    sandbox.run("verify p.json r.json").exits(0);
}

#[test]
fn from_keeps_legal_wires_and_redoes_the_others_in_place() {
    let mut problem = board(12, 12, &[net("kept", [0, 0], [6, 0]), net("cut", [0, 8], [6, 8])]);
    problem["obstacles"] = json!([{"x": 3, "y": 8, "width": 1, "height": 1}]);
    let sandbox = Sandbox::with(&problem);
    let detour = json!({"net": "kept", "paths": [[[0, 0, 0], [0, 3, 0], [6, 3, 0], [6, 0, 0]]]});
    let cut = json!({"net": "cut", "paths": [[[0, 8, 0], [6, 8, 0]]]});
    let gone = json!({"net": "gone", "paths": [[[0, 9, 0], [6, 9, 0]]]});
    sandbox.write("r.json", json!({"routes": [cut, gone, detour], "unrouted": []}).to_string());

    sandbox.run("route p.json --from r.json -o r.json").exits(0).says(&["Kept 1 of 3 earlier wires."]);
    assert_eq!(sandbox.json("r.json")["routes"][0], detour);
    sandbox.run("route p.json --from r.json -o r.json --time-limit 0").says(&["Kept 2 of 2 earlier wires."]);
    sandbox.run("verify p.json r.json").exits(0).says(&["length 20"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_best_routing_so_far() {
    use std::{io::Read, process::Command};

    let sandbox = Sandbox::new();
    sandbox.run("generate --size 1024 -o p.json").exits(0);
    let mut child =
        sandbox.spawn("route p.json -o r.json --effort best --threads 1 --time-limit 100 --progress");
    let (id, mut first) = (child.id(), [0; 16]);
    child.stderr.as_mut().unwrap().read_exact(&mut first).unwrap();
    assert_eq!(&first, br#"{"stage":"draft""#);
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {id}; kill -INT {id}")])
            .status()
            .unwrap()
            .success()
    );

    crate::sandbox::Outcome::of(child).exits(1).says(&["Interrupted"]);
    sandbox.run("verify p.json r.json").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_is_an_error() {
    // A tree with a waypoint is searched for in one piece.
    let ends = r#"[{"x": 0, "y": 0}, {"x": 64999, "y": 15999}, {"x": 9, "y": 15999}], "waypoints": [{"x": 5, "y": 5}]"#;
    let problem = format!(
        r#"{{"board": {{"width": 65000, "height": 16000}}, "nets": [{{"id": "a", "terminals": {ends}}}]}}"#
    );
    let script = r#"ulimit -v 2000000; echo "$1" | "$0" route - --threads 1"#;
    let run = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_blockroute"), &problem])
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&run.stderr).contains("MB of memory"));
}
