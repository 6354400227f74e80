//! Time limits and Ctrl-C while the input is still coming.

#![cfg(unix)]

use std::fs::File;
use std::process::{Child, Command};

use crate::sandbox::{Outcome, Sandbox};

const INPUTS: [&str; 4] = ["p.json", "d.diagram.json", "g.elk.json", "b.dsn"];

/// A command that is reading a pipe, and the pipe's other end, which stays open.
fn stalled(sandbox: &Sandbox, input: &str, flags: &str) -> (Child, File) {
    assert!(Command::new("mkfifo").arg(sandbox.path(input)).status().unwrap().success());
    let child = sandbox.spawn(&format!("route {input} -o earlier {flags}"));
    (child, File::options().write(true).open(sandbox.path(input)).unwrap())
}

#[test]
fn a_time_limit_ends_a_read_that_never_would() {
    let sandbox = Sandbox::new();
    sandbox.write("earlier", "work");
    for (child, _pipe) in INPUTS.map(|input| stalled(&sandbox, input, "--time-limit 1")) {
        Outcome::of(child).refuses(&["the time limit passed while the input was being read"]);
    }
    assert_eq!((sandbox.read("earlier").as_str(), sandbox.files().len()), ("work", 5));
}

#[test]
fn ctrl_c_ends_it_too() {
    let sandbox = Sandbox::new();
    sandbox.write("earlier", "work");
    for input in INPUTS {
        let (child, _pipe) = stalled(&sandbox, input, "");
        assert!(
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
        );
        Outcome::of(child).exits(130).says(&["nothing was written"]);
    }
    assert_eq!((sandbox.read("earlier").as_str(), sandbox.files().len()), ("work", 5));
}
