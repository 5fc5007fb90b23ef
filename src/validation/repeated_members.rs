//! Finds members that are written twice, at any depth, in one pass.

use std::{borrow::Cow, fmt::Write};

use crate::{
    diagnostics::{Diagnostic, Report, wording::excerpt},
    json::{Json, Names, Path},
    limits,
};

/// A container that the pass is inside.
enum OpenContainer<'a> {
    Array { items: usize },
    Object { seen: Names<'a>, key: Cow<'a, str>, awaits_value: bool },
}

pub fn check_repeated_members<'a>(document: Json<'a>, report: &mut Report<'a>) {
    let mut open = Vec::new();
    let mut found = 0;
    let mut path_bytes = 0;
    for token in document.tokens() {
        let mut is_repeat = false;
        match open.last_mut() {
            _ if matches!(token.text(), "}" | "]") => drop(open.pop()),
            Some(OpenContainer::Array { items }) => *items += 1,
            Some(OpenContainer::Object { seen, key, awaits_value }) => {
                if !*awaits_value {
                    *key = token.as_str().unwrap_or_default();
                    is_repeat = seen.insert(key.clone(), (token, token)).is_some();
                }
                *awaits_value = !*awaits_value;
            }
            None => {}
        }
        match token.text() {
            "[" => open.push(OpenContainer::Array { items: 0 }),
            "{" => open.push(OpenContainer::Object { seen: Names::new(), key: "".into(), awaits_value: false }),
            _ if is_repeat => {
                if found == limits::DIAGNOSTICS || path_bytes > limits::PATH_BYTES {
                    return report.mark_truncated();
                }
                let pointer = pointer(&open);
                found += 1;
                path_bytes += pointer.len();
                report.warning(token.text(), &Path::Written(&pointer), &|subject| {
                    Diagnostic::new(
                        "repeated-member",
                        format!("{subject} is written more than once; the last one counts."),
                    )
                    .expected("each member once")
                    .actual(excerpt(&token.as_str().unwrap_or_default()))
                    .hint("Keep one, as other parsers may take the first.")
                });
            }
            _ => {}
        }
    }
}

fn pointer(open: &[OpenContainer]) -> String {
    let mut pointer = String::new();
    for container in open {
        let step = match container {
            OpenContainer::Array { items } => Path::Root.item(items.saturating_sub(1)),
            OpenContainer::Object { key, .. } => Path::Root.member(key),
        };
        let _ = write!(pointer, "{step}");
    }
    pointer
}
