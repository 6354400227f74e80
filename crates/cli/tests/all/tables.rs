//! Problems given as CSV.

use crate::sandbox::{Sandbox, pair};

const TABLES: &str = "--blocks blocks.csv --nets nets.csv";

fn example() -> Sandbox {
    Sandbox::with_copies(&["examples/blocks.csv", "examples/nets.csv"])
}

#[test]
fn the_example_tables_are_routed_verified_and_drawn() {
    let sandbox = example();
    sandbox.run(&format!("route {TABLES} --layers 2 -o r.json")).exits(0).says(&["8 of 8", "1 signal"]);
    sandbox.run(&format!("verify {TABLES} --layers 2 r.json")).exits(0);
    let picture = sandbox.run(&format!("render {TABLES} --layers 2 r.json")).exits(0).out;
    assert!(picture.contains("<title>Power.north-Sensor.south</title>"));
}

#[test]
fn nets_go_with_a_json_board_and_its_ports() {
    let mut problem = pair();
    problem.as_object_mut().unwrap().remove("nets");
    let run =
        Sandbox::with(&problem).feed("route p.json --nets -", "from,from_port,to\ncpu,clk,ram").exits(0);
    assert_eq!(run.json()["routes"][0].to_string(), r#"{"net":"cpu.clk-ram","paths":[[[5,2,0],[11,2,0]]]}"#);
}

#[test]
fn a_bad_cell_is_named_by_file_row_and_column() {
    let sandbox = example();
    sandbox.write("nets.csv", "Wiring\n\nfrom;to\nPower;Motor\nPower;Moter\n");
    sandbox.run(&format!("route {TABLES}")).refuses(&["nets.csv: row 5, column `to`", "\"Moter\""]);
}

#[test]
fn a_misspelt_column_is_pointed_out() {
    let sandbox = example();
    sandbox.write("nets.csv", "from,to,form_side\nPower,Motor,east\n");
    sandbox.run(&format!("route {TABLES}")).exits(0).says(&["nets.csv", "\"form_side\""]);
}
