//! What holds of the editor after any run of edits. `BLOCKROUTE_SEEDS` and `BLOCKROUTE_EDITS` ask for more.

use blockroute_diagram::{Cause, Diagram, DiagramEditor, Drawing, Edit, Options, Reason, verify};

use crate::jumble::{Jumble, seeds};
use crate::oracle::{difference, is_true, told};

type State = (Diagram, Drawing);

/// An editor, and the states that undo and redo must lead to. One that was never drawn has no drawing.
struct Run {
    jumble: Jumble,
    editor: DiagramEditor,
    done: Vec<(Diagram, Option<Drawing>)>,
    undone: Vec<(Diagram, Option<Drawing>)>,
    is_drawn: bool,
    proofs: Vec<Cause>,
    last: String,
}

impl Run {
    fn state(&self) -> State {
        (self.editor.diagram(), self.editor.drawing())
    }

    fn memory(&self) -> (Diagram, Option<Drawing>) {
        (self.editor.diagram(), self.is_drawn.then(|| self.editor.drawing()))
    }

    /// Makes a call that draws, and judges what comes of it.
    fn draw(&mut self, call: impl FnOnce(&mut DiagramEditor) -> blockroute_diagram::Changes) {
        let before = self.editor.drawing();
        let changes = call(&mut self.editor);
        let ((diagram, drawing), last) = (self.state(), &self.last);
        assert_eq!(verify(&diagram, &drawing).unwrap().violations, [], "{last}");
        assert_eq!(told(changes), difference(&before, &drawing), "{last}");
        assert_eq!(drawing.stats.dropped, 0, "{last}");
        self.is_drawn = true;
        for failure in &drawing.unrouted {
            let proof = self.editor.explain(&failure.connection);
            assert!(proof.as_ref().is_none_or(|proof| is_true(&diagram, proof)), "{last}: {proof:?}");
            let cause = proof.map(|proof| proof.cause);
            assert!(failure.reason != Reason::Unreachable || cause == Some(Cause::WalledIn), "{last}");
            assert!(failure.blockers.iter().all(|id| drawing.paths(id).is_some()), "{last}: {failure:?}");
            self.proofs.extend(cause);
        }
    }

    fn edit(&mut self) {
        let (before, memory) = (self.state(), self.memory());
        let edit = self.jumble.edit(&before.0);
        self.last += &format!(" {edit:?}");
        self.editor.checkpoint();
        if self.editor.apply(edit.clone()).is_err() {
            assert!(!self.is_drawn || self.editor.reroute().is_empty(), "{}", self.last);
            return assert!(self.state() == before, "{}", self.last);
        }
        let was_drawn = std::mem::take(&mut self.is_drawn);
        self.done.push(memory);
        self.undone.clear();
        if let Edit::MoveShapes { .. } = edit {
            for _ in 0..self.jumble.rng.u8(..4) {
                self.draw(DiagramEditor::reroute);
                self.editor.apply(edit.clone()).unwrap();
                self.is_drawn = false;
            }
        }
        if was_drawn && matches!(edit, Edit::SetLocked { locked: true, .. }) {
            self.draw(DiagramEditor::reroute);
            let moved = before.1.wires.iter().find(|it| self.editor.paths(&it.connection) != Some(&it.paths));
            assert_eq!(moved, None, "{}", self.last);
        }
        match self.jumble.rng.u8(..10) {
            0 => {}
            1 => self.draw(DiagramEditor::tidy),
            _ => self.draw(DiagramEditor::reroute),
        }
    }

    fn travel(&mut self, is_undo: bool) {
        self.last += if is_undo { " undo" } else { " redo" };
        let here = self.memory();
        let (from, to) =
            if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let Some((diagram, drawing)) = from.pop() else { return };
        to.push(here);
        self.draw(|editor| if is_undo { editor.undo() } else { editor.redo() }.unwrap());
        assert_eq!(self.editor.diagram(), diagram, "{}", self.last);
        assert!(drawing.is_none_or(|drawing| drawing == self.editor.drawing()), "{}", self.last);
    }

    fn reopen(&mut self) {
        self.draw(DiagramEditor::reroute);
        let (diagram, drawing) = self.state();
        let reopened = DiagramEditor::with_drawing(diagram, &drawing, Options::sequential()).unwrap();
        let lost = drawing.wires.iter().find(|it| reopened.paths(&it.connection).is_none());
        assert_eq!(lost, None, "{} reopen", self.last);
    }
}

/// Gives the causes that were proved.
fn run(seed: u64, steps: usize) -> Vec<Cause> {
    let mut jumble = Jumble::new(seed);
    let editor = DiagramEditor::new(jumble.diagram_to_edit(), Options::default()).unwrap();
    let (done, undone, proofs, last) = Default::default();
    let mut run = Run { jumble, editor, done, undone, is_drawn: true, proofs, last };
    for step in 0..steps {
        run.last = format!("seed {seed}, step {step}:");
        match run.jumble.rng.u8(..30) {
            0..4 => (0..run.jumble.rng.u8(1..4)).for_each(|_| run.travel(true)),
            4..8 => (0..run.jumble.rng.u8(1..4)).for_each(|_| run.travel(false)),
            8 => run.draw(DiagramEditor::tidy),
            9 => run.reopen(),
            _ => run.edit(),
        }
    }
    while !run.done.is_empty() {
        run.travel(true);
    }
    run.proofs
}

#[test]
fn any_run_of_edits_is_legal_told_in_full_undone_exactly_and_truly_explained() {
    let steps = std::env::var("BLOCKROUTE_EDITS").map_or(60, |count| count.parse().unwrap());
    // Every seed has its turn, so that one long run shows all that fail.
    let runs: Vec<_> = seeds(12).map(|seed| std::panic::catch_unwind(|| run(seed, steps))).collect();
    assert_eq!(runs.iter().filter(|run| run.is_err()).count(), 0);
    let proofs: Vec<Cause> = runs.into_iter().flatten().flatten().collect();
    assert!(proofs.contains(&Cause::WalledIn) && proofs.contains(&Cause::MustCross));
}
