//! Runs the binary in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A sandbox with the problem in `p.json`.
    pub fn with(problem: &Value) -> Self {
        let sandbox = Self::new();
        sandbox.write("p.json", problem.to_string());
        sandbox
    }

    /// A sandbox with copies of files of the repository, each under its bare name.
    pub fn with_copies(files: &[&str]) -> Self {
        let sandbox = Self::new();
        for file in files {
            sandbox.write(file.rsplit('/').next().unwrap(), committed(file));
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockroute"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.spawn(arguments))
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Outcome {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Outcome::of(child)
    }
}

impl Outcome {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        self
    }

    /// Asserts that standard error has each phrase.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.err.contains(phrase), "{phrase:?} is not in: {}", self.err);
        }
        self
    }

    /// Asserts bad input or usage: exit 2, no result, and a message with each phrase.
    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        assert_eq!(self.exits(2).says(phrases).out, "");
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A file of the repository.
pub fn committed(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

/// A net between pins.
pub fn net(id: &str, from: [i32; 2], to: [i32; 2]) -> Value {
    json!({"id": id, "terminals": [{"x": from[0], "y": from[1]}, {"x": to[0], "y": to[1]}]})
}

pub fn board(width: u32, height: u32, nets: &[Value]) -> Value {
    json!({"board": {"width": width, "height": height}, "nets": nets})
}

/// Two blocks and two nets, which have straight wires of length 6.
pub fn pair() -> Value {
    json!({
        "board": {"width": 20, "height": 10},
        "blocks": [
            {"id": "cpu", "x": 1, "y": 1, "width": 4, "height": 4, "ports": [{"id": "clk", "side": "east", "offset": 1}]},
            {"id": "ram", "x": 12, "y": 1, "width": 4, "height": 4}
        ],
        "nets": [
            {"id": "clock", "terminals": [{"block": "cpu", "port": "clk"}, {"block": "ram"}]},
            {"id": "data", "terminals": [{"block": "cpu"}, {"block": "ram", "side": "west"}]}
        ]
    })
}

/// Two nets that must cross, so that only one is routed.
pub fn cross() -> Value {
    board(7, 3, &[net("across", [0, 1], [6, 1]), net("down", [3, 0], [3, 2])])
}
