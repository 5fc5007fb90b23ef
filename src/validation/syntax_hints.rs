//! Names the mistake behind a JSON syntax error.

use crate::{
    diagnostics::{Diagnostic, wording::quote},
    json::Stop,
};

/// Returns the text to underline, and the diagnostic. The scanner stopped at `rest`, which starts with `character`.
pub fn describe<'a>(before: &'a str, rest: &str, character: &'a str, stop: Stop) -> (&'a str, Diagnostic) {
    let before = before.trim_ascii_end();
    let invalid = |what: &str, hint: &str| {
        Diagnostic::new("not-json", format!("The text is not valid JSON: {what}.")).expected("JSON").hint(hint)
    };
    if before.ends_with(',') && matches!(character, "}" | "]") {
        let comma = before.split_at(before.len() - 1).1;
        let mut diagnostic = invalid("it has a trailing comma", "Remove the comma after the last item.").actual(",");
        diagnostic.suggest(comma, String::new());
        return (comma, diagnostic);
    }
    let unexpected = format!("{} is not expected here", quote(character));
    let (what, hint) = match character {
        "" if before.is_empty() => ("it is empty", "Check that the file was saved, or that the server sent a body."),
        "" => ("it ends too early", "Close every string, brace and bracket. The text may have been cut short."),
        _ if stop == Stop::Printable => (
            "a string holds a line break, tab or other control character",
            "Close the string on this line, or write the character as an escape, such as \\n or \\t.",
        ),
        _ if stop == Stop::Escape => ("a string has an unknown escape", "Write a backslash as \\\\."),
        _ if rest.starts_with("//") || rest.starts_with("/*") || character == "#" => {
            ("it has a comment", "Remove the comment: JSON has none.")
        }
        "“" | "”" | "‘" | "’" | "„" | "«" | "»" => {
            ("it has curly quotes", "Replace the curly quotes with straight double quotes (\").")
        }
        "'" => ("it has single quotes", "Replace the single quotes with double quotes (\")."),
        "`" => ("it has backticks", "Remove the Markdown fence, and put strings in double quotes."),
        "\u{a0}" | "\u{202f}" | "\u{200b}" | "\u{3000}" | "\u{feff}" => (
            "it has a no-break space or another invisible character",
            "Replace it with an ordinary space. Text copied from a web page often has them.",
        ),
        _ if stop == Stop::End => {
            ("there is more text after the document", "Keep one JSON value, and check for an extra closing brace.")
        }
        _ if stop == Stop::Digit => {
            ("a number is malformed", "Write it as 12, 0.5 or 1e3, or put it in double quotes if it is text.")
        }
        _ if stop == Stop::Key => ("a member's name is not a string", "Put each member's name in double quotes."),
        _ if stop == Stop::Colon => ("a colon is missing", "Put a colon between a name and its value."),
        _ if stop == Stop::Comma => (
            "a comma or closing bracket is missing",
            "Add it before this place. Inside a string, write a quote as \\\".",
        ),
        _ => (
            &*unexpected,
            "A value is a string in double quotes, a number, an object, an array, or true, false or null in lower case.",
        ),
    };
    (character, invalid(what, hint).actual(if character.is_empty() { "the end of the text" } else { character }))
}
