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
fn a_misspelt_column_is_refused_and_another_is_pointed_out() {
    let sandbox = example();
    sandbox.write("nets.csv", "from,to,form_side\nPower,Motor,east\n");
    sandbox.run(&format!("route {TABLES}")).refuses(&["nets.csv", "\"form_side\" is nearly `from_side`"]);
    sandbox.write("nets.csv", "from,to,colour\nPower,Motor,red\n");
    sandbox.run(&format!("route {TABLES}")).exits(0).says(&["nets.csv", "\"colour\""]);
}

#[test]
fn excels_plain_csv_is_read_with_its_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("blocks.csv", b"id;x;y;width;height\r\nK\xfchler;4;4;10;6\r\nPumpe;24;4;10;6\r\n");
    sandbox.write("nets.csv", b"from;to\r\nK\xfchler;Pumpe\r\n");
    sandbox.run(&format!("route {TABLES}")).refuses(&["blocks.csv", "--encoding windows-1252"]);
    sandbox.run(&format!("route {TABLES} --encoding morse")).refuses(&["expected an encoding"]);
    let run = sandbox.run(&format!("route {TABLES} --encoding windows-1252")).exits(0);
    assert_eq!(run.json()["routes"][0]["net"], "Kühler-Pumpe");
}

#[test]
fn a_row_of_sums_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("nets.csv", "from,to,priority\nA,B,2\nTotal,,2\n");
    let draw = |last: &str| {
        sandbox.write("blocks.csv", format!("id,x,y,width,height\nA,4,4,10,6\nB,24,4,10,6\n{last}"));
        sandbox.run(&format!("render {TABLES}")).exits(0).says(&["nets.csv: skipped row 3"])
    };
    let clean = draw("").out;
    for sums in ["Total,28,8,20,12", "SUMME:,,,20,12", ",28,8,20,12", "Total,,,,2"] {
        assert_eq!(draw(sums).says(&["blocks.csv: skipped row 4, which is a row of sums"]).out, clean);
    }
    assert!(!draw("C,28,18,20,12").err.contains("blocks.csv"));
    assert!(draw("Sum,4,20,3,3").says(&["row 4 looks like a row of sums"]).out.contains(">Sum<"));
    sandbox.write("blocks.csv", "id,x,y,width,height\nA,4,4,2,2\nB,24,4,2,2\nYhteensä,28,8,4,4");
    sandbox.run(&format!("render {TABLES}")).exits(0).says(&["row 4 looks like a row of sums"]);
}

#[test]
fn a_table_in_place_of_the_problem_is_told_its_flags() {
    for command in
        ["route nets.csv", "route blocks.csv nets.csv", "verify nets.csv r.json", "render nets.csv"]
    {
        example().run(command).refuses(&["is a table", "--blocks BLOCKS.csv --nets NETS.csv"]);
    }
}
