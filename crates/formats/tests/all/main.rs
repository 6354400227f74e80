//! The formats, tested through their public API.

mod csv;
mod elk;
mod json;
mod plane;
mod svg;
mod world;
