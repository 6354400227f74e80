//! `search` on maps and scenario files.

use crate::sandbox::{Outcome, Sandbox, committed};

const HEADER: &str = "type octile\nheight 3\nwidth 5\nmap\n";
/// The east column is walled off.
const ROWS: &str = ".T.@.\n...@.\n...@.\n";
const SCENARIOS: &str = "version 1\n\
    0\tm.map\t5\t3\t0\t0\t2\t0\t4\n\
    0\tm.map\t5\t3\t0\t0\t2\t2\t3.41421\n\
    0\tm.map\t5\t3\t0\t0\t4\t0\t0\n\
    0\tm.map\t5\t3\t1\t1\t1\t1\t0\n";
const COSTS: &str = "4.0000\n3.4142\nunreachable\n0.0000\n";

fn search(map: &str, scenarios: &str, arguments: &str) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.write("m.map", map);
    sandbox.write("m.scen", scenarios);
    sandbox.run(&format!("search m.map {arguments}"))
}

fn column(table: &str, place: usize) -> Vec<&str> {
    table.lines().skip(1).map(|row| row.split_whitespace().nth(place).unwrap()).collect()
}

#[test]
fn each_scenario_gets_a_line() {
    let map = format!("{HEADER}{ROWS}");
    let run = |arguments| search(&map, SCENARIOS, &format!("--scen m.scen {arguments}")).exits(0).out;
    assert_eq!(run("--moves 4"), "4.0000\n4.0000\nunreachable\n0.0000\n");
    for arguments in ["--moves 8", "--moves 8 --algorithm dijkstra", "--moves 8 --algorithm A*"] {
        assert_eq!(run(arguments), COSTS);
    }
    assert_eq!(run("--algorithm all").lines().nth(2), Some(&*["unreachable"; 5].join("\t")));
}

#[test]
fn maps_are_read_as_people_save_them() {
    let clean = format!("{HEADER}{ROWS}");
    let maps = [
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n"),
        clean.to_uppercase(),
        format!("My first map\n\n{clean}"),
        format!("Width: 5\nHeight: 3\n{ROWS}"),
        ROWS.trim_end().to_lowercase(),
        "S#.#.\n. .#.\n. E#.".into(),
        ". # . # .\n1  1.0 1 # 1\n. . . # 200".into(),
        ".,#,.,#,.,\n., ., ., #, .,\n\".\",\".\",\".\",\"#\",\".\",\n,,,,,".into(),
        ".;#;.;#;.\n.;.;.;#;.\n.;.;.;#;.".into(),
        ".\t#\t.\t#\t.\n.\t.\t.\t#\t.\n.\t.\t.\t#\t.".into(),
    ];
    for map in maps {
        assert_eq!(search(&map, SCENARIOS, "--scen m.scen --moves 8").exits(0).out, COSTS, "{map:?}");
    }
}

#[test]
fn scenarios_are_read_as_people_save_them() {
    let files = [
        format!("\u{feff}{}\r\n\r\n", SCENARIOS.replace('\n', "\r\n")),
        SCENARIOS.replace('\t', "  ").replace("m.map", "my maps/m 2.map"),
        SCENARIOS.replace('\t', ","),
        SCENARIOS.replace('\t', ";").replace("3.4", "3,4"),
        SCENARIOS.replace("version 1", "Trial 7\nbucket\tmap\twidth\theight\tx\ty\tx\ty\tlength"),
        SCENARIOS.replace("version 1", ""),
    ];
    for file in files {
        assert_eq!(search(ROWS, &file, "--scen m.scen --moves 8").exits(0).out, COSTS, "{file:?}");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    let faults = [
        (format!("{HEADER}.....\r\n....\r\n....."), "line 6, column 1: the map is 5 wide, but this row is 4"),
        (format!("{HEADER}.....\n..?..\n....."), "line 6, column 3: `?` is not a known cell"),
        (format!("{HEADER}....."), "line 2, column 1: the height is 3, but the rows number 1"),
        ("height many\n..".into(), "line 1, column 8: `many` is no valid number for the height"),
        ("width 4000000000\n..".into(), "line 2, column 1: the map is 4000000000 wide"),
        ("..\n.\u{1b}".into(), "line 2, column 2: `\\u{1b}`"),
        ("01\n10".into(), "line 1, column 1: `0` could mean open or blocked"),
        ("1,,1\n1,,1".into(), "line 1, column 3: this cell is empty"),
        ("1 256".into(), "line 1, column 3: `256` is not a whole weight"),
        (".".repeat(65_001), "65001 x 1 is too large"),
        ("\n".into(), "no rows"),
    ];
    for (map, message) in faults {
        search(&map, "", "--from 0,0 --to 0,0").refuses(&["m.map", message]);
    }
}

#[test]
fn a_bad_scenario_is_refused_with_its_place() {
    let faults = [
        ("0 m 5 3 1 0 2 2 1", "line 2, column 9: the start 1,0 is blocked"),
        ("0 m 5 3 0 0 2 3 1", "line 2, column 13: the goal 2,3 is off the map"),
        ("0 m 9 9 0 0 2 2 1", "line 2, column 5: this is for a map of 9 x 9, not 5 x 3"),
        ("0 m 5 3 0 -1 2 2 1", "line 2, column 11: `-1`"),
        ("0 m 5 3", "line 2, column 1: a scenario has nine fields"),
    ];
    for (line, message) in faults {
        search(ROWS, &format!("version 1\n{line}"), "--scen m.scen").refuses(&["m.scen", message]);
    }
    search(ROWS, ROWS, "--scen m.scen").refuses(&["m.scen", "found no scenario"]);
}

#[test]
fn bad_ends_and_options_are_refused() {
    let faults = [
        ("--from 1,0 --to 0,0", "the start 1,0 is blocked"),
        ("--from 0,0 --to 5,0", "the goal 5,0 is off the map"),
        ("--from 0 --to 0,0", "two whole numbers"),
        ("--from 0,0", "--to"),
        ("--scen m.scen --moves 6", "4 or 8"),
        ("--scen m.scen --svg s.svg", "--svg"),
        ("--from 0,0 --to 0,0 --animate", "--svg"),
        ("--from 0,0 --to 0,0 --svg m.map", "is an input"),
    ];
    for (arguments, message) in faults {
        search(ROWS, SCENARIOS, arguments).refuses(&[message]);
    }
}

#[test]
fn a_map_on_standard_input_gives_a_path_or_exit_1() {
    let found = Sandbox::new().feed("search - --from 0,0 --to 2,0 --path", ROWS).exits(0);
    assert!(found.out.ends_with("fastest: 0,0 0,1 1,1 2,1 2,0\n"), "{}", found.out);
    let missed = Sandbox::new().feed("search - --from 0,0 --to 4,0", ROWS).exits(1);
    assert_eq!(column(&missed.out, 1), ["unreachable"]);
}

#[test]
fn a_seed_fixes_the_depth_first_path() {
    let path = |seed| {
        let arguments = format!("--from 0,0 --to 7,7 --algorithm dfs --path --seed {seed}");
        search(&"........\n".repeat(8), "", &arguments).exits(0).out.lines().last().unwrap().to_owned()
    };
    assert_eq!(path(1), path(1));
    assert_ne!(path(1), path(2));
}

const COMPARE: &str = "search marsh.txt --from 8,16 --to 44,14 --algorithm all";

#[test]
fn the_manual_shows_the_five_as_they_run() {
    let sandbox = Sandbox::with_copies(&["examples/marsh.txt"]);
    let table = sandbox.run(&format!("{COMPARE} --svg s.svg")).exits(0).out;
    assert_eq!(column(&table, 0), ["depth-first", "breadth-first", "dijkstra", "greedy", "astar"]);
    let manual = committed("docs/search.md");
    for row in table.lines().skip(1) {
        let untimed = row.rsplitn(3, ' ').last().unwrap().trim_end();
        assert!(manual.contains(untimed), "{untimed}");
    }
    assert!(sandbox.read("s.svg") == committed("docs/search.svg"));
}

#[test]
fn an_animation_on_standard_output_leaves_the_table_to_standard_error() {
    let sandbox = Sandbox::with_copies(&["examples/marsh.txt"]);
    let svg = sandbox.run(&format!("{COMPARE} --svg - --animate")).exits(0).says(&["peak frontier"]).out;
    assert!(svg.starts_with("<svg") && svg.ends_with("</svg>\n"));
    assert!(svg.contains("@keyframes f40{") && svg.contains("class=\"f40\""));
}

#[test]
fn spaces_at_the_ends_of_a_mazes_rows_are_cells() {
    let cost = |map: &str, ends: &str| column(&search(map, "", ends).exits(0).out, 1).concat();
    let left = "#####\n    #\n### #\n#####\n";
    for map in [left.into(), left.replace('\n', "  \r\n"), format!("  {}", left.replace('\n', "\n  "))] {
        assert_eq!(cost(&map, "--from 0,1 --to 3,2"), "4.0000", "{map:?}");
    }
    assert_eq!(cost("#   #\n##   \n#####", "--from 1,0 --to 4,1"), "4.0000");
    assert_eq!(cost("# ###\n     \n### #", "--from 1,0 --to 3,2"), "4.0000");
    assert_eq!(cost("  ##\n#   \n", "--from 0,0 --to 3,1"), "4.0000");
    search("#####\n#\n#####", "", "--from 1,1 --to 1,1").refuses(&["line 2", "dropped the spaces"]);
}

#[test]
fn water_is_crossed_from_water_alone() {
    let map = format!("{HEADER}.WWW.\n.WWW.\n.....");
    let scenarios = "0 m 5 3 1 0 3 0 2\n0 m 5 3 0 0 4 0 8\n0 m 5 3 0 0 1 0 0";
    assert_eq!(search(&map, scenarios, "--scen m.scen").exits(0).out, "2.0000\n8.0000\nunreachable\n");
    search(&map, "", "--from 1,0 --to 3,1").exits(0);
    search(".WWW.", "", "--from 1,0 --to 3,0").refuses(&["the start 1,0 is blocked"]);
}

#[test]
fn scenarios_choose_the_moves_unless_the_flag_does() {
    let costs = |flags: &str| search(ROWS, SCENARIOS, &format!("--scen m.scen {flags}")).exits(0).out;
    assert!(costs("") == costs("--moves 8") && costs("") != costs("--moves 4"));
    search(ROWS, SCENARIOS, "--scen m.scen --moves 4").exits(0).says(&["m.scen are for `--moves 8`"]);
    search(ROWS, "0 m 5 3 0 0 2 2 4", "--scen m.scen --moves 8").exits(0).says(&["`--moves 4`"]);
    for algorithm in ["fastest", "dfs"] {
        let run = search(ROWS, SCENARIOS, &format!("--scen m.scen --moves 8 --algorithm {algorithm}"));
        assert_eq!(run.exits(0).err, "");
    }
}
