//! How results reach files and pipes.

use std::io::Write;

use crate::sandbox::{Outcome, Sandbox, board, cross, net, pair};

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for (command, problem, code) in [
        ("route -", pair(), 0),
        ("route -", cross(), 1),
        ("render -", pair(), 0),
        ("bench - --runs 1", pair(), 0),
    ] {
        let mut child = sandbox.spawn(command);
        drop((child.stdout.take(), child.stderr.take()));
        child.stdin.take().unwrap().write_all(problem.to_string().as_bytes()).unwrap();
        Outcome::of(child).exits(code);
    }
}

#[test]
fn a_failed_run_leaves_earlier_results_alone() {
    let sandbox = Sandbox::with(&board(3, 3, &[net("off", [0, 0], [9, 9])]));
    sandbox.write("r.json", "earlier");
    sandbox.run("route p.json -o r.json --svg r.svg").refuses(&["\"off\""]);
    assert_eq!(sandbox.read("r.json"), "earlier");
    assert_eq!(sandbox.files(), ["p.json", "r.json"]);
}

#[test]
fn outputs_that_would_lose_something_are_refused_first() {
    let sandbox = Sandbox::with(&pair());
    for (command, message) in [
        ("route p.json -o ./p.json", "is an input"),
        ("render p.json -o p.json", "is an input"),
        ("route p.json -o r --svg r", "two results would both go to r"),
        ("route p.json --svg -", "two results would both go to standard output"),
        ("route p.json -o r.json --svg nowhere/r.svg", "cannot write nowhere/r.svg"),
        ("route p.json -o .", "cannot write ."),
        ("route p.json -o nowhere/", "cannot write nowhere/"),
    ] {
        sandbox.run(command).refuses(&[message]);
    }
    assert_eq!(sandbox.json("p.json"), pair());
    assert_eq!(sandbox.files(), ["p.json"]);
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_behind_its_link_and_keeps_its_permissions() {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with(&pair());
    sandbox.write("r.json", "earlier");
    fs::set_permissions(sandbox.path("r.json"), Permissions::from_mode(0o640)).unwrap();
    symlink("r.json", sandbox.path("link")).unwrap();
    let reader = File::open(sandbox.path("r.json")).unwrap();

    sandbox.run("route p.json -o link").exits(0);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "earlier");
    assert_eq!(sandbox.json("r.json")["summary"]["routed"], 2);
    assert_eq!(fs::metadata(sandbox.path("r.json")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(sandbox.path("link").is_symlink());
    assert_eq!(sandbox.files(), ["link", "p.json", "r.json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_to_and_not_replaced() {
    let sandbox = Sandbox::with(&pair());
    assert!(sandbox.run("route p.json -o /dev/null --svg /dev/stdout").exits(0).out.starts_with("<svg"));
    sandbox.run("route p.json -o /dev/full").refuses(&["cannot write /dev/full"]);
}

#[test]
fn ids_stay_text_in_the_terminal_and_the_picture() {
    let id = "<b>&\u{1b}[2J";
    let mut problem = cross();
    problem["nets"][0]["id"] = id.into();
    let sandbox = Sandbox::with(&problem);
    let run = sandbox.run("route p.json --svg r.svg --no-rip-up").exits(1).says(&[r"<b>&\u{1b}[2J"]);
    assert_eq!(run.json()["unrouted"][0]["net"], id);
    assert!(sandbox.read("r.svg").contains(r"&lt;b&gt;&amp;\u{1b}[2J"));
    assert!(!(run.err + &sandbox.read("r.svg")).contains('\u{1b}'));
}

#[test]
fn no_format_is_written_under_the_name_of_another() {
    let sandbox = Sandbox::with_copies(&["examples/blinker.dsn", "examples/marsh.txt"]);
    sandbox.write("p.json", pair().to_string());
    for (command, advice) in [
        ("route p.json --svg c.png", "*.svg"),
        ("route p.json -o o.CSV", "*.json"),
        ("route p.json -o o.svg", "*.json"),
        ("route p.json -o o.elk.json", "named as an ELK graph"),
        ("route blinker.dsn -o o.dsn", "*.ses"),
        ("route blinker.dsn --report o.html", "*.json"),
        ("render p.json -o o.pdf", "*.svg"),
        ("generate -o o.json.gz", "*.json"),
        ("generate --solution o.ses", "*.json"),
        ("generate --svg o.json", "*.svg"),
        ("schema -o o.yaml", "*.json"),
        ("search marsh.txt --from 8,16 --to 44,14 --svg o.gif", "*.svg"),
    ] {
        sandbox.run(command).refuses(&[advice]);
    }
    assert_eq!(sandbox.files().len(), 3);
    sandbox.run("route p.json -o tmp.x81Fq --svg O.SVG").exits(0);
}

#[test]
fn what_people_write_is_not_replaced_by_a_result() {
    let sandbox = Sandbox::with(&pair());
    let mut saved = cross();
    saved["routing"] = sandbox.run("route p.json").json();
    for content in
        [saved.to_string(), r#"{"rules": {}, "shapes": []}"#.into(), "\u{feff}{\"children\": [".into()]
    {
        sandbox.write("mine", &content);
        for command in ["route p.json --from mine -o mine", "render p.json -o mine", "schema -o mine"] {
            sandbox.run(command).refuses(&["cannot write mine", "would be lost"]);
        }
        assert_eq!(sandbox.read("mine"), content);
    }
    sandbox.run("generate --size 40 -o p.json").exits(0);

    let mut permissions = sandbox.path("p.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("p.json"), permissions).unwrap();
    sandbox.run("generate -o p.json").refuses(&["read-only"]);
}

#[cfg(unix)]
#[test]
fn a_file_is_known_behind_a_redirection() {
    let sandbox = Sandbox::with(&pair());
    for (command, message) in [
        ("route - -o p.json < p.json", "p.json is an input"),
        ("route /dev/stdin -o p.json < p.json", "p.json is an input"),
        ("route p.json >> p.json", "standard output is an input"),
        ("route p.json --svg r.svg > r.svg", "two results"),
    ] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("\"$0\" {command}"), env!("CARGO_BIN_EXE_blockroute")]);
        let run = shell.current_dir(sandbox.path("")).output().unwrap();
        assert!(
            run.status.code() == Some(2) && String::from_utf8_lossy(&run.stderr).contains(message),
            "{run:?}"
        );
    }
    assert_eq!(sandbox.json("p.json"), pair());
}
