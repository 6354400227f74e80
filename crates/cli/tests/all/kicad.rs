//! KiCad projects, end to end.

use crate::sandbox::Sandbox;

fn blinker() -> Sandbox {
    Sandbox::with_copies(&["examples/blinker.kicad_pcb", "examples/blinker.kicad_pro"])
}

#[test]
fn a_project_is_routed_checked_and_drawn() {
    let sandbox = blinker();
    sandbox
        .run("route blinker.kicad_pcb -o routed.kicad_pcb --report r.json")
        .exits(0)
        .says(&["Made 32 of 32 connections", "in the place of blinker.kicad_pcb"]);
    assert_eq!(sandbox.json("r.json")["warnings"], serde_json::json!([]));
    sandbox.run("verify blinker.kicad_pcb routed.kicad_pcb").exits(0).says(&["Legal, with 32 of 32"]);
    sandbox.run("verify routed.kicad_pcb").says(&["no .kicad_pro"]);
    sandbox.write("blinker.kicad_dru", "(rule wide (constraint track_width (min 0.3mm)))");
    sandbox
        .run("verify routed.kicad_pcb --project blinker.kicad_pro")
        .exits(1)
        .says(&["where 0.300 is the least"]);
    assert!(
        sandbox
            .run("render blinker.kicad_pcb routed.kicad_pcb")
            .exits(0)
            .out
            .contains("<title>CLOCK</title>")
    );
    let power =
        sandbox.run("route blinker.kicad_pcb --class Power --skip-net GND").exits(0).says(&["5 of 5"]).out;
    assert!(power.lines().filter(|line| line.contains("(segment")).all(|line| line.contains("(net 1)")));
}

#[test]
fn only_a_flag_replaces_the_board() {
    let sandbox = blinker();
    sandbox.run("route blinker.kicad_pcb -o blinker.kicad_pcb").refuses(&["--in-place"]);
    sandbox.run("route blinker.kicad_pcb -o blinker.kicad_pro").refuses(&[".kicad_pro"]);
    sandbox.run("route blinker.kicad_pcb -o b.ses").refuses(&["name it *.kicad_pcb"]);
    sandbox.run("route blinker.kicad_pro").refuses(&["blinker.kicad_pcb"]);
    let expected = sandbox.run("route blinker.kicad_pcb --threads 1").exits(0).out;
    sandbox.run("route blinker.kicad_pcb --in-place").exits(0);
    assert_eq!((sandbox.read("blinker.kicad_pcb"), sandbox.files().len()), (expected, 2));
}

#[test]
fn a_rule_that_cannot_be_evaluated_stops_the_run_unless_it_is_skipped() {
    let sandbox = blinker();
    sandbox.write("blinker.kicad_dru", "(version 1)\n(rule odd (constraint track_angle (min 135)))");
    sandbox.run("route blinker.kicad_pcb --in-place").refuses(&[
        "blinker.kicad_dru: line 2",
        "\"odd\"",
        "--skip-rule",
    ]);
    sandbox.run("route blinker.kicad_pcb --skip-rule even").refuses(&["no rule \"even\""]);
    sandbox.run("route blinker.kicad_pcb --skip-rule odd").exits(0).says(&["\"odd\" is skipped"]);
}

#[test]
fn targets_are_reported_and_those_missed_are_told() {
    let sandbox = blinker();
    let rule = "(rule short (condition \"A.NetName == 'CLOCK'\") (constraint length (max 1mm)))";
    sandbox.write("blinker.kicad_dru", rule);
    sandbox
        .run("route blinker.kicad_pcb -o routed.kicad_pcb --report r.json")
        .exits(0)
        .says(&["Targets that are missed", "mm long, where 1 is the most"]);
    assert_eq!(sandbox.json("r.json")["targets"][0]["is_met"], false);
    for flags in ["--pair CLOCK NONE", "--match-lengths CLOCK,NONE"] {
        sandbox.run(&format!("route blinker.kicad_pcb -o other.kicad_pcb {flags}")).exits(2).says(&["NONE"]);
    }
}
