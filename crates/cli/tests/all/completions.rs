//! `blockroute completions`

use crate::sandbox::Sandbox;

#[test]
fn each_shell_learns_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().run(&format!("completions {shell}")).exits(0).out;
        assert!(script.contains("render") && script.contains("time-limit"), "{shell}");
    }
}
