//! The message for an integer that JavaScript cannot hold, which inputs and outputs share.

use super::{
    diagnostic::Diagnostic,
    wording::{excerpt, printable},
};
use crate::{
    json::{self, Json, RoundedInteger},
    limits,
};

/// Describes each such integer in `value`, up to the limits of a report. `pointer` is the path of `value` itself.
pub fn describe_rounded_integers(value: Json, pointer: &str, hint: &str) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut path_bytes = 0;
    for RoundedInteger { pointer: below, number } in json::rounded_integers(value) {
        if diagnostics.len() == limits::DIAGNOSTICS || path_bytes > limits::PATH_BYTES {
            diagnostics
                .push(Diagnostic::new("number-rounded", "More integers are rounded than are listed.").at(pointer));
            break;
        }
        let (path, digits) = ([pointer, &below].concat(), excerpt(number.text()));
        path_bytes += path.len();
        let message = format!("{} is {digits}, which a JavaScript number cannot hold exactly.", printable(&path));
        diagnostics.push(Diagnostic::new("number-rounded", message).at(path).actual(digits).hint(hint));
    }
    diagnostics
}
