//! The formats, tested through their public API.

mod elk;
mod plane;
mod world;
