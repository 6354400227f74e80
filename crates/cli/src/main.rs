//! The `blockroute` command line.

fn main() {}
