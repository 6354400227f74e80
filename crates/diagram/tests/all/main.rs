//! Diagrams in world units. `blockroute-formats` judges them with a second checker.

mod digests;
mod editing;
mod features;
mod jumble;
mod properties;
mod sketch;
mod verify;
