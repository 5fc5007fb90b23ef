//! JSON that is read in place.
//!
//! A [`Json`] is a slice of text that is known to be well formed. No tree is built, so a value
//! keeps its position for diagnostics, and reaches the caller exactly as it was written: member
//! order, huge numbers and unpaired surrogates included.

mod fields;
mod location;
pub mod numbers;
mod pointer;
mod rounding;
mod scanner;
mod seen_keys;
mod string;
mod strings;
mod syntax;
mod tokenizer;
mod value;
mod writing;

pub use fields::Fields;
pub use location::{Location, Locator};
pub use pointer::{Path, unescape_segment};
pub use rounding::{RoundedInteger, rounded_integers};
pub use scanner::{Quoted, Scanner, Stop};
pub use string::JsonString;
pub use strings::are_equal;
pub use syntax::{Malformed, decode, parse, parse_to_depth};
pub use value::{Json, Kind, Names, OwnedJson};
pub use writing::{as_text, compact, write, write_object, write_owned_object};
