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

type Optional = Option<Vec<u8>>;

fn files<'a>(
    board: &'a [u8],
    [project, rules]: &'a [Optional; 2],
    skip_rules: &'a str,
) -> bindings::KicadFiles<'a> {
    bindings::KicadFiles { board, project: project.as_deref(), rules: rules.as_deref(), skip_rules }
}

/// See [`bindings::route_kicad`].
#[wasm_bindgen]
pub fn route_kicad(
    board: &[u8],
    project: Optional,
    rules: Optional,
    skip_rules: &str,
    settings: &str,
    options: &str,
) -> Reply {
    Ok(bindings::route_kicad(files(board, &[project, rules], skip_rules), settings, options, &control())?)
}

/// See [`bindings::verify_kicad`].
#[wasm_bindgen]
pub fn verify_kicad(
    board: &[u8],
    project: Optional,
    rules: Optional,
    skip_rules: &str,
    settings: &str,
) -> Reply {
    Ok(bindings::verify_kicad(files(board, &[project, rules], skip_rules), settings)?)
}

/// See [`bindings::draw_kicad`].
#[wasm_bindgen]
pub fn draw_kicad(board: &[u8], project: Optional, rules: Optional, skip_rules: &str) -> Reply {
    Ok(bindings::draw_kicad(files(board, &[project, rules], skip_rules))?)
}
