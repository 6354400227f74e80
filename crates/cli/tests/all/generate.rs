//! `generate`

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_style_has_the_size_asked_for_and_a_complete_planted_routing() {
    let sandbox = Sandbox::new();
    for style in ["ports", "free", "puzzle"] {
        let recipe = format!("--size 60x40 --layers 2 --nets 30 --reach 20 --style {style}");
        sandbox.run(&format!("generate {recipe} -o p.json --solution s.json --svg s.svg")).exits(0);
        assert_eq!(sandbox.json("p.json")["board"], json!({"width": 60, "height": 40, "layers": 2}));
        sandbox.run("verify p.json s.json").exits(0).says(&["30 of 30 nets"]);
        assert_eq!(sandbox.run("render p.json s.json").out, sandbox.read("s.svg"));
    }
}

#[test]
fn the_seed_decides_the_board() {
    let sandbox = Sandbox::new();
    let [first, again, other] =
        [1, 1, 2].map(|seed| sandbox.run(&format!("generate --seed {seed}")).exits(0).out);
    assert!(first == again && first != other);
    sandbox.feed("route -", &first).exits(0);
}

#[test]
fn what_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 1000000").refuses(&["1000000", "65000"]);
    sandbox.run("generate --size 16 --nets 5000").refuses(&["nets", "5000"]);
    sandbox.run("generate --solution -").refuses(&["standard output"]);
}

#[test]
fn a_kind_of_board_is_made_routed_and_benched() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --kind Bus:12 -o p.json --solution s.json").exits(0).says(&["12 nets"]);
    sandbox.run("verify p.json s.json").exits(0);
    sandbox.run("route p.json").exits(0);
    let rows = sandbox.run("bench --kinds wrap:10,clock:20 --threads 1 --runs 1 --json").exits(0).json();
    assert_eq!([&rows[0]["board"], &rows[1]["board"]], ["wrap:10", "clock:20"]);
    sandbox.run("generate --kind clock:5 --solution s.json").refuses(&["no --solution"]);
    sandbox.run("generate --kind buss").refuses(&["bus, wrap"]);
}
