//! Reads what `src/engine` answers, and finds each violation's value in the text.

use std::borrow::Cow;

use super::{skipped::Skipped, violation::Violation};
use crate::{
    json::{self, Json, Kind},
    limits,
};

/// A violation as the engine reports it, before its value has been found in the text.
struct Reported<'v> {
    pointer: Cow<'v, str>,
    keyword: Cow<'v, str>,
    limit: Json<'v>,
    is_optional: bool,
}

/// Reports each violation, and returns whether the engine had time to list them all.
pub fn read<'a>(
    answer: &str,
    value: Option<Json<'a>>,
    report: &mut dyn FnMut(Violation<'a, '_>),
) -> Result<bool, Skipped> {
    let answer = json::parse_to_depth(answer, limits::WRAPPED_NESTING).map_err(|_| Skipped::TooCostly)?;
    let [violations, is_complete, uncompilable] = answer.pick(["violations", "is_complete", "uncompilable"]);
    if let Some(why) = uncompilable {
        let [pointer, problem, hint] = ["pointer", "problem", "hint"].map(|name| text(why, name).into_owned());
        return Err(Skipped::Uncompilable { pointer, problem, hint });
    }
    let found = violations.ok_or(Skipped::TooCostly)?.items().map(|violation| Reported {
        pointer: text(violation, "pointer"),
        keyword: text(violation, "keyword"),
        limit: violation.get("limit").unwrap_or(Json::NULL),
        is_optional: violation.get("is_optional").is_some_and(Json::is_true),
    });
    if let Some(value) = value {
        locate(&found.collect::<Vec<_>>(), 0, (value, value), report);
    }
    Ok(is_complete.is_some_and(Json::is_true))
}

fn text<'v>(object: Json<'v>, name: &str) -> Cow<'v, str> {
    object.get(name).and_then(Json::as_str).unwrap_or_default()
}

/// `found` is sorted by pointer, and the first `depth` segments of each pointer lead to `value`.
/// That lets each container be read only once, however many violations it holds.
fn locate<'a>(
    found: &[Reported],
    depth: usize,
    (key, value): (Json<'a>, Json<'a>),
    report: &mut dyn FnMut(Violation<'a, '_>),
) {
    let segment = |found: &Reported| found.pointer.split('/').nth(depth + 1).map(json::unescape_segment);
    let goes_deeper = found.last().and_then(segment).is_some();
    let names = if goes_deeper { value.names() } else { json::Names::new() };
    let mut items = value.items().enumerate();
    for group in found.chunk_by(|left, right| segment(left) == segment(right)) {
        let Some(name) = group.first().and_then(segment) else {
            for Reported { pointer, keyword, limit, is_optional } in group {
                let value = if keyword == "additionalProperties" { key } else { value };
                report(Violation { keyword, limit: *limit, value, pointer, is_optional: *is_optional });
            }
            continue;
        };
        let child = match (value.kind(), name.parse::<usize>()) {
            (Kind::Array, Ok(wanted)) => items.find(|(index, _)| *index == wanted).map(|(_, item)| (item, item)),
            _ => names.get(&*name).copied(),
        };
        locate(group, depth + 1, child.unwrap_or((key, value)), report);
    }
}
