//! Tables as people save and type them.

use blockroute::{Block, Net, Problem, Side, Terminal};
use blockroute_formats::{Error, csv};
use proptest::prelude::*;

const BLOCKS: &str = "id,x,y,width,height\ncpu,2,3,6,4\nmain ram,1200,4,5,5\n";
const NETS: &str = "from,to,from_side,from_offset,priority\ncpu,main ram,east,1,-2\nmain ram,cpu,,,\n";

fn read(blocks: &str, nets: &str) -> Result<Problem, Error> {
    let mut problem = csv::read_blocks(blocks.as_bytes())?;
    csv::add_nets(&mut problem, nets.as_bytes())?;
    Ok(problem)
}

#[test]
fn clean_tables_give_blocks_ports_nets_and_a_board_with_a_margin() {
    let problem = read(BLOCKS, NETS).unwrap();
    assert_eq!((problem.board.width, problem.board.height), (1213, 17));
    assert_eq!(problem.blocks[0], Block::new("cpu", 2, 3, 6, 4).with_port("east1", Side::East, 1));
    let [first, second] = &problem.nets[..] else { panic!("{problem:?}") };
    assert_eq!((&*first.id, first.priority, &*second.id), ("cpu.east1-main ram", -2, "main ram-cpu"));
    assert_eq!(first.terminals, [Terminal::port("cpu", "east1"), Terminal::block("main ram")]);
}

#[test]
fn every_spelling_gives_the_clean_result() {
    let spellings: &[fn(&str) -> String] = &[
        |text| text.replace(',', ";"),
        |text| text.replace(',', "\t"),
        |text| text.replace(',', " | "),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| format!("sep=;\n{}", text.replace(',', ";")),
        |text| format!("Wiring, from; to\n,,,\n\n{text}"),
        |text| text.replace('\n', "\n\n,,,,\n"),
        |text| text.replace('\n', ",a note\n"),
        |text| text.lines().map(|line| format!(",{line},,\n")).collect(),
        |text| text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        |text| text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect(),
        |text| text.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect(),
        |text| text.replace("from_side", " From Side ").replace("id,x", "ID,X").replace("east", "Right"),
        |text| text.replace("id,x,y,width,height", "Name,Left,Top,W,H"),
        |text| text.replace("from,to,from_side", "source,target,Source Side"),
        |text| text.replace("width", "Width (cells)"),
        |text| text.replace("1200", "1\u{a0}200").replace(",6,", ",6.0,").replace("-2", "\u{2212}2"),
        |text| text.replace(',', ";").replace("1200", "1200,00"),
        |text| text.replace("1200", "1.20E+03"),
        |text| text.replace(",,,\n", ""),
    ];
    for spell in spellings {
        let (blocks, nets) = (spell(BLOCKS), spell(NETS));
        assert_eq!(read(&blocks, &nets), read(BLOCKS, NETS), "{blocks}{nets}");
    }
}

#[test]
fn rows_with_one_name_form_one_net() {
    let blocks = "id,x,y,width,height\na,0,0,4,4\nb,10,0,4,4\nc.1,20,0,4,4";
    let expected = [
        Net::new("gnd", ["a", "b", "c.1"].map(Terminal::block)),
        Net::new("sck", ["b", "c.1"].map(Terminal::block)),
    ];
    for nets in [
        "net,from,to\ngnd,a,b\nsck,b,c.1\ngnd,a,c.1",
        "Name,Source,Target\ngnd,a,b\ngnd,b,c.1\ngnd,c.1,a\nsck,b,c.1",
        "id,name,signal,from,to\n1,x,gnd,a,b\n2,x,gnd,a,c.1\n3,x,sck,b,c.1",
        "Net,Block\ngnd,a\ngnd,b\nsck,b\ngnd,c.1\nsck,c.1",
        "Ref;Pin;Net Name\na;1;gnd\nb;1;gnd\nb;2;sck\nc.1;1;gnd\nc.1;2;sck",
        "net,pin\ngnd,a.g\ngnd,b.g\ngnd,c.1.g\nsck,b.k\nsck,c.1.k",
    ] {
        assert_eq!(read(blocks, nets).unwrap().nets, expected, "{nets}");
    }
}

#[test]
fn a_dot_names_a_port() {
    let mut problem = csv::read_blocks(BLOCKS.as_bytes()).unwrap();
    problem.blocks[0] = problem.blocks[0].clone().with_port("pwm", Side::East, 1);
    let error = csv::add_nets(&mut problem, b"from,to\ncpu.pmw,main ram").unwrap_err();
    assert!(error.to_string().contains("has no port \"pmw\""));
    csv::add_nets(&mut problem, b"from,to\ncpu.pwm,main ram").unwrap();
    assert_eq!(problem.nets[0].terminals[0], Terminal::port("cpu", "pwm"));

    let placed = read(BLOCKS, "from,to,to_side,to_offset\ncpu.a,main ram\nmain ram,cpu.a,west,2").unwrap();
    assert_eq!(placed.nets[0].terminals[0], Terminal::port("cpu", "a"));
    let unplaced = read(BLOCKS, "from,to\ncpu.a,main ram.x\nmain ram.y,cpu.a").unwrap();
    assert_eq!(unplaced.nets, [Net::new("cpu.a", ["cpu", "main ram", "main ram"].map(Terminal::block))]);
}

#[test]
fn made_ids_are_distinct_and_do_not_depend_on_the_order_of_rows() {
    let mut rows = [",cpu,main ram,1", ",cpu,main ram,0", "cpu-main ram#2,main ram,cpu,5", ",cpu,cpu,7"];
    for _ in 0..rows.len() {
        rows.rotate_left(1);
        let mut nets = read(BLOCKS, &format!("id,from,to,priority\n{}", rows.join("\n"))).unwrap().nets;
        nets.sort_by_key(|net| net.priority);
        let ids: Vec<_> = nets.iter().map(|net| &net.id).collect();
        assert_eq!(ids, ["cpu-main ram#3", "cpu-main ram", "cpu-main ram#2", "cpu-cpu"]);
    }
}

#[test]
fn a_bad_cell_is_named_by_row_and_column() {
    let blocks = |rows: &str| read(&format!("{BLOCKS}{rows}"), NETS);
    let nets = |rows: &str| read(BLOCKS, &format!("id,from,to,to_side,to_offset,to_port\n{rows}"));
    for (result, message) in [
        (blocks("a,one,1,1,1"), "row 4, column `x`: \"one\" is not a whole number"),
        (blocks("\n\r\na,1,1.5,1,1"), "row 6, column `y`: \"1.5\""),
        (blocks("a,1 2,1,1,1"), "row 4, column `x`: \"1 2\""),
        (blocks("a,1.200,1,1,1"), "row 4, column `x`: \"1.200\" could be thousands"),
        (blocks("a,1,1,0,1"), "row 4, column `width`"),
        (blocks("a,1,1,1"), "row 4, column `height`: the cell is empty"),
        (blocks("a,1,200,1,1,1"), "row 4: it has more cells than the header"),
        (blocks("\"two\nlines\",1,1,1,1\ncpu,1,1,1,1"), "row 5, column `id`"),
        (blocks("5\" disk,1,1,1,1\nb,1,1,1,1\ncpu,1,1,1,1"), "row 6, column `id`"),
        (read("id,x,y,wide,height\n", NETS), "row 1: the header has no column `width`"),
        (read("id,x,X,y,width,height\n", NETS), "row 1, column `x`: the header has it twice"),
        (read("", NETS), "row 1: the header has no column `id`"),
        (nets(",cpu,CPU"), "row 2, column `to`: no block has the id \"CPU\"; letter case counts"),
        (read(BLOCKS, "net,from,to\na,cpu,cpu\nA,cpu,cpu"), "row 3, column `net`: \"A\" differs from"),
        (nets(",cpu,cpu,up"), "row 2, column `to_side`"),
        (nets(",cpu,cpu,east,4"), "row 2, column `to_offset`: \"4\" is not a whole number from 0 to 3"),
        (nets(",cpu,cpu,,1"), "row 2, column `to_offset`: an offset needs a `to_side`"),
        (nets(",cpu,cpu.a,,,b"), "row 2, column `to_port`"),
        (nets(",cpu,cpu.a,east,1\n,cpu,cpu.a,west"), "row 3, column `to`: port \"a\" is not at"),
        (nets(",cpu,cpu.a,east\n,cpu,cpu.a,west"), "row 3, column `to_side`: an earlier row"),
        (read(BLOCKS, "net,block\na,cpu\n,main ram"), "row 3, column `net`: the cell is empty"),
        (read(BLOCKS, "net,block\na,cpu\nb,main ram"), "row 2, column `block`: \"cpu\" is the only end"),
        (read(BLOCKS, "net,pin\na,cpu.1\nb,cpu.1"), "row 3, column `net`: \"b\" shares a port with \"a\""),
        (nets("a,cpu,cpu\na,cpu,cpu"), "row 3, column `id`"),
        (nets("\"a,cpu,cpu\nb,cpu,cpu\nc,cpu,cpu"), "row 2: a quote is never closed"),
    ] {
        let error = result.expect_err(message).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_refused_table_changes_nothing() {
    let mut problem = csv::read_blocks(BLOCKS.as_bytes()).unwrap();
    let before = problem.clone();
    csv::add_nets(&mut problem, format!("{NETS}cpu,gpu").as_bytes()).unwrap_err();
    assert_eq!(problem, before);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_rows_give_a_valid_problem_or_a_row_that_exists(rows in "(cpu|cpu\\.a|east|1|é|\"|,|,|;| |\r|\n){0,30}") {
        let text = format!("from,to,to_side,to_offset\n{rows}");
        match read(BLOCKS, &text) {
            Ok(problem) => prop_assert_eq!(problem.validate(), Ok(())),
            Err(Error::Table { row, .. }) => prop_assert!((2..=text.split(['\r', '\n']).count()).contains(&row)),
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
