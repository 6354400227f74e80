//! `blockroute-bindgen MODULE FOLDER` writes a module's JavaScript glue.
//!
//! An installed `wasm-bindgen` would have to match the locked library version exactly; this always does.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: blockroute-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
