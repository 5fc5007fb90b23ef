//! Makes each panic trap at once.
//!
//! Our modules set no panic hook, so a panic's message is never shown, and the panic ends in a trap anyway. The code
//! that prepares the message, at each place that could panic, is therefore dead weight.

use walrus::{FunctionKind, Module};

/// The standard library's functions that never return. Each stands for all the names that start with it.
const PANICS: [&str; 13] = [
    "alloc::alloc::handle_alloc_error",
    "alloc::raw_vec::capacity_overflow",
    "alloc::raw_vec::handle_error",
    "core::cell::panic_already",
    "core::char::methods::encode_utf8_raw::do_panic",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::panicking::assert_failed",
    "core::panicking::panic",
    "core::result::unwrap_failed",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
];

pub fn trap_at_once(module: &mut Module) -> Result<(), &'static str> {
    let mut has_found_any = false;
    for function in module.funcs.iter_mut() {
        if let (Some(name), FunctionKind::Local(local)) = (&function.name, &mut function.kind)
            && is_panic(name)
        {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
            has_found_any = true;
        }
    }
    walrus::passes::gc::run(module);
    if has_found_any {
        Ok(())
    } else {
        Err("no function has the name of a panic, so build/bind/panics.rs is out of date")
    }
}

/// A crate's name may be followed by its hash, as in `core[c5930c85a12de822]::panicking::panic`.
fn is_panic(name: &str) -> bool {
    let Some((first, rest)) = name.split_once("::") else { return false };
    let path = format!("{}::{rest}", first.split('[').next().unwrap_or(first));
    PANICS.iter().any(|panic| path.starts_with(panic))
}
