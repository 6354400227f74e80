//! The real binary, end to end.

mod bad_input;
mod bench;
mod completions;
mod diagram;
mod elk;
mod failures;
mod generate;
mod imports;
mod kicad;
mod outputs;
mod pcb;
mod reading;
mod route;
mod sandbox;
mod search;
mod tables;
mod verify;
