//! `bench`

use crate::sandbox::{Sandbox, cross, pair};

#[test]
fn json_has_a_consistent_row_for_each_size_and_thread_count() {
    let rows = Sandbox::new().run("bench --sizes 48,64x32 --threads 3 --runs 1 --json").exits(0).json();
    let rows = rows.as_array().unwrap();
    let labels: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["board"].as_str().unwrap(), row["threads"])).collect();
    assert_eq!(labels, ["48x48x1 1", "48x48x1 2", "48x48x1 3", "64x32x1 1", "64x32x1 2", "64x32x1 3"]);
    for board in rows.chunks(3) {
        for row in board {
            let number = |key: &str| row[key].as_f64().unwrap();
            let close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-6;
            assert_eq!((&row["routed"], &row["cost"]), (&row["nets"], &board[0]["cost"]));
            assert!(close(number("nets_per_second") * number("seconds"), number("routed")));
            // Bends are free on generated boards, so the cost is the length.
            assert!(close(number("cells_per_second") * number("seconds"), number("cost")));
            assert!(close(number("speedup") * number("seconds"), board[0]["seconds"].as_f64().unwrap()));
            assert!((0.0..=1.0).contains(&number("serial_share")));
            assert!(number("whole_seconds") > number("seconds") && number("over_floor") > 0.0);
            assert!(close(
                number("whole_speedup") * number("whole_seconds"),
                board[0]["whole_seconds"].as_f64().unwrap()
            ));
            assert_eq!(row["independent_gain"].is_number(), row["threads"] == 2);
            if let Some(share) = row["whole_serial_share"].as_f64() {
                assert!(close(number("gain_on_8"), 8.0 / (1.0 + 7.0 * share)));
            }
            assert!(!cfg!(target_os = "linux") || number("peak_bytes") > 1e6);
        }
    }
}

#[test]
fn the_table_has_a_line_for_each_file_and_unrouted_nets_are_exit_1() {
    let sandbox = Sandbox::with(&pair());
    sandbox.write("q.json", cross().to_string());
    let table = sandbox.run("bench p.json q.json --threads 1 --no-rip-up").exits(1).out;
    let lines: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    let columns: Vec<_> = lines.iter().map(|cells| [0, 2, 3, 7].map(|column| cells[column])).collect();
    assert_eq!(
        columns,
        [["board", "nets", "routed", "cost"], ["p.json", "2", "2", "12"], ["q.json", "2", "1", "2"]]
    );
}
