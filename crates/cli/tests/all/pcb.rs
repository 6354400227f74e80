//! Circuit boards, end to end.

use crate::sandbox::Sandbox;

fn blinker() -> Sandbox {
    Sandbox::with_copies(&["examples/blinker.dsn"])
}

#[test]
fn a_design_is_routed_checked_and_drawn() {
    let sandbox = blinker();
    sandbox
        .run("route blinker.dsn -o b.ses --svg b.svg --stats")
        .exits(0)
        .says(&["Made 32 of 32 connections", "expansions"]);
    let checked =
        sandbox.run("verify blinker.dsn b.ses --json").exits(0).says(&["Legal, with 32 of 32"]).json();
    assert_eq!(checked["flaws"], serde_json::json!([]));
    assert!(sandbox.read("b.svg").contains("data-layer=\"B.Cu\""));
    assert!(sandbox.run("render blinker.dsn b.ses").exits(0).out.contains("<title>CLOCK</title>"));
    assert_eq!(sandbox.run("route blinker.dsn --threads 1").exits(0).out, sandbox.read("b.ses"));
}

#[test]
fn a_session_that_breaks_a_rule_is_illegal() {
    let sandbox = blinker();
    sandbox.run("route blinker.dsn -o b.ses").exits(0);
    sandbox.write("b.ses", sandbox.read("b.ses").replace("F.Cu 2500", "F.Cu 9000"));
    sandbox.run("verify blinker.dsn b.ses").exits(1).says(&["Illegal", "on \"F.Cu\" at ("]);
}

#[test]
fn an_unfinished_board_is_written_with_its_causes() {
    let sandbox = blinker();
    sandbox.write("off.dsn", sandbox.read("blinker.dsn").replace("C2 19 8", "C2 19 -8"));
    sandbox.run("route off.dsn -o b.ses --report r.json").exits(1).says(&["pad \"C2-1\"", "off the board"]);
    assert_eq!(sandbox.json("r.json")["open"][0]["cause"]["kind"], "off_board");
    sandbox.run("verify off.dsn b.ses").exits(0).says(&["30 of 32", "Left open"]);
    sandbox.run("verify off.dsn b.ses --complete").exits(1).says(&["2 connections unrouted"]);
}

#[test]
fn flags_reach_the_router() {
    let outcome =
        blinker().run("route blinker.dsn --class Power --skip-net GND --direction F.Cu=vertical --progress");
    assert_eq!(outcome.exits(0).says(&["{\"stage\":\"draft\""]).out.matches("(net ").count(), 1);
    blinker().run("route blinker.dsn --class-layers Power=In9.Cu").refuses(&["no layer \"In9.Cu\""]);
    blinker().run("route blinker.dsn --layers 4").refuses(&["its own size, layers and rules"]);
    blinker().run("route p.json --min-width 1").refuses(&["*.dsn"]);
}

#[test]
fn freeroutings_flags_are_understood() {
    let sandbox = blinker();
    sandbox
        .run("-de blinker.dsn -do out.ses -mp 100 -inc power,Absent --gui.enabled=false --user_data_path=x")
        .exits(0)
        .says(&["-mp is ignored"]);
    assert!(sandbox.read("out.ses").contains("(net CLOCK") && !sandbox.read("out.ses").contains("(net VCC"));
}

#[test]
fn freeroutings_form_succeeds_whenever_it_writes_its_files() {
    let sandbox = blinker();
    sandbox.write("off.dsn", sandbox.read("blinker.dsn").replace("C2 19 8", "C2 19 -8"));
    sandbox.run("-de off.dsn -do off.ses").exits(0).says(&["30 of 32"]);
    let session = sandbox.read("off.ses");
    sandbox.run("-de off.dsn+off.ses -drc drc.json").exits(0);
    let report = sandbox.json("drc.json");
    assert_eq!(
        (&report["violations"], report["unconnected_items"].as_array().unwrap().len()),
        (&serde_json::json!([]), 2)
    );
    sandbox.run("-de off.dsn -drc drc.json").exits(0);
    sandbox.run("-de off.dsn").refuses(&["off.ses would be replaced"]);
    assert_eq!(sandbox.read("off.ses"), session);
    for ending in ["dsn", "scr"] {
        sandbox.run(&format!("-de off.dsn -do out.{ending}")).refuses(&["name it *.ses"]);
    }
}

#[test]
fn freeroutings_rules_file_is_obeyed() {
    let sandbox = blinker();
    sandbox.write("b.rules", "(rules PCB blinker (rule (width 0.21)))");
    for inputs in ["blinker.dsn+b.rules", "blinker.dsn b.rules", "blinker.dsn -dr b.rules"] {
        assert!(sandbox.run(&format!("-de {inputs} -do -")).exits(0).out.contains("F.Cu 2100"), "{inputs}");
    }
}

#[test]
fn verify_takes_the_rules_that_route_takes() {
    let sandbox = blinker();
    sandbox.run("route blinker.dsn -o b.ses").exits(0);
    for (flag, phrase) in [
        ("--min-width 0.3", "0.300 is the least"),
        ("--hole-spacing 3", "between holes"),
        ("--class-layers default=B.Cu", "may not use"),
    ] {
        sandbox.run(&format!("verify blinker.dsn b.ses {flag}")).exits(1).says(&[phrase]);
    }
    sandbox.run("verify blinker.dsn b.ses --complete --plane-clearance 9").exits(1).says(&["Incomplete"]);
}

#[test]
fn bench_takes_designs() {
    let rows = blinker().run("bench blinker.dsn --runs 1 --threads 1 --json").exits(0).json();
    assert_eq!((&rows[0]["nets"], &rows[0]["routed"]), (&32.into(), &32.into()));
}
