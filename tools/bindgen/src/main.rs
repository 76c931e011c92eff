//! Writes the JavaScript bindings of a wasm module: `plash-bindgen INPUT.wasm OUT_DIR`.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, out_dir] = arguments.as_slice() else {
        return Err("usage: plash-bindgen INPUT.wasm OUT_DIR".into());
    };
    // The other targets bring a loader of their own, which would be in the download twice.
    Bindgen::new().input_path(input).bundler(true)?.typescript(true).generate(out_dir)?;
    Ok(())
}
