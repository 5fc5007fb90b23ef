//! `bind LINKED FOLDER NAME [--metered]` writes `NAME_bg.wasm` and its JavaScript glue from a module that Cargo linked.
//!
//! It uses the library behind the `wasm-bindgen` command. The command itself also holds a test runner, whose HTTP and
//! TLS crates take minutes to compile.

mod meter;
mod panics;

use std::{env, error::Error, path::Path};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (linked, folder, name, is_metered) = match arguments.as_slice() {
        [linked, folder, name] => (linked, folder, name, false),
        [linked, folder, name, flag] if flag == "--metered" => (linked, folder, name, true),
        _ => return Err("usage: bind LINKED FOLDER NAME [--metered]".into()),
    };

    let mut output = Bindgen::new()
        .input_path(linked)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        // wasm-opt sorts the engine's functions by their names, and then removes those.
        .remove_name_section(!is_metered)
        .remove_producers_section(true)
        // The meter stops a module with a trap, after which the shell needs a new instance.
        .reset_state_function(is_metered)
        .generate_output()?;
    panics::trap_at_once(output.wasm_mut())?;
    output.emit(folder)?;

    if is_metered {
        meter::add_to_file(&Path::new(folder).join(format!("{name}_bg.wasm")))?;
    }
    Ok(())
}
