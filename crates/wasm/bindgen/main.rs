//! `blockroute-bindgen MODULE FOLDER` writes a module's JavaScript glue, and the module as small as it gets.
//!
//! An installed `wasm-bindgen` would have to match the locked library version exactly; this always does.

mod order;
mod panics;

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: blockroute-bindgen MODULE FOLDER");
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    panics::strip(output.wasm_mut());
    output.emit(folder)?;
    let path = Path::new(folder).join("native_bg.wasm");
    Ok(fs::write(&path, order::for_gzip(&fs::read(&path)?)?)?)
}
