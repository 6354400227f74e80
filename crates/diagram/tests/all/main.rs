//! Diagrams in world units. `blockroute-formats` judges them with a second checker.

mod digests;
mod editing;
mod features;
mod jumble;
mod looks;
mod options;
mod oracle;
mod properties;
mod random_edits;

mod scale;
mod sketch;
mod stopping;
mod verify;
