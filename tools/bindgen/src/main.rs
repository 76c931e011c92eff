//! Writes the JavaScript bindings of a wasm module: `plash-bindgen INPUT.wasm OUT_DIR`.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, out_dir] = arguments.as_slice() else {
        return Err("usage: plash-bindgen INPUT.wasm OUT_DIR".into());
    };
    Bindgen::new().input_path(input).web(true)?.typescript(true).omit_default_module_path(true).generate(out_dir)?;
    Ok(())
}
