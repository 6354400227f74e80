//! Pins the drawings of generated diagrams, so that a change of structure is seen to change no wire.
//!
//! `UPDATE_EXPECT=1 cargo test digests` renews them. Say why in the commit.

use std::hash::Hasher;

use blockroute_diagram::{Diagram, DiagramEditor, Options};

use crate::jumble::Jumble;
use crate::sketch::flow;

/// Of each drawing, and of what becomes of it when a shape moves.
fn digest(diagrams: impl IntoIterator<Item = Diagram>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for diagram in diagrams {
        let shape = diagram.shapes[0].clone();
        let mut editor = DiagramEditor::new(diagram, Options::default()).unwrap();
        hasher.write(&serde_json::to_vec(&editor.drawing()).unwrap());
        editor.move_shape(&shape.id, shape.x + 35.0, shape.y + 20.0).unwrap();
        editor.reroute();
        hasher.write(&serde_json::to_vec(&editor.drawing()).unwrap());
    }
    hasher.finish()
}

#[test]
fn drawings_are_as_pinned() {
    let mut lines = format!("flow {:016x}\n", digest([flow(100)]));
    for batch in 0..6 {
        let jumbles = (0..10).map(|seed| Jumble::new(10 * batch + seed).diagram());
        lines += &format!("jumbles-{batch} {:016x}\n", digest(jumbles));
    }
    expect_test::expect_file!["../digests.txt"].assert_eq(&lines);
}
