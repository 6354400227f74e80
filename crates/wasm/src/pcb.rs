//! The module of `blockroute/pcb`.

use blockroute_bindings as bindings;
use wasm_bindgen::prelude::*;

use crate::control::control;
use crate::error::Reply;

/// See [`bindings::route_dsn`].
#[wasm_bindgen]
pub fn route_dsn(design: &[u8], settings: &str, options: &str) -> Reply {
    Ok(bindings::route_dsn(design, settings, options, &control())?)
}

/// See [`bindings::verify_dsn`].
#[wasm_bindgen]
pub fn verify_dsn(design: &[u8], session: Option<Vec<u8>>, settings: &str) -> Reply {
    Ok(bindings::verify_dsn(design, session.as_deref(), settings)?)
}

/// See [`bindings::draw_dsn`].
#[wasm_bindgen]
pub fn draw_dsn(design: &[u8], session: Option<Vec<u8>>) -> Reply {
    Ok(bindings::draw_dsn(design, session.as_deref())?)
}
