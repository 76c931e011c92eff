//! Writes a wasm module for the web, and its JavaScript bindings: `plash-bindgen INPUT.wasm OUT_DIR`.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

/// The standard library's ways into a panic. Each formats a message that nothing prints, and then traps.
const PANICS: [&str; 6] = [
    "::panicking::",
    "::slice_index_fail",
    "::len_mismatch_fail",
    "_failed",
    "::raw_vec::handle_error",
    "::handle_alloc_error",
];

fn is_panic(name: &str) -> bool {
    ["core", "alloc", "std"].iter().any(|library| name.starts_with(library))
        && PANICS.iter().any(|way| name.contains(way))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, out_dir] = arguments.as_slice() else {
        return Err("usage: plash-bindgen INPUT.wasm OUT_DIR".into());
    };
    // The other targets bring a loader of their own, which would be in the download twice.
    let mut output = Bindgen::new().input_path(input).bundler(true)?.typescript(true).generate_output()?;
    // What `panic = "immediate-abort"` would do, if it did not need the standard library to be built again. Every check
    // stays, and wasm-opt then drops the formatting, which is a twentieth of the download.
    let functions = &mut output.wasm_mut().funcs;
    let panics: Vec<_> = functions
        .iter_local()
        .map(|(id, _)| id)
        .filter(|&id| functions.get(id).name.as_deref().is_some_and(is_panic))
        .collect();
    for id in panics {
        let mut body = functions.get_mut(id).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
    output.emit(out_dir)?;
    Ok(())
}
