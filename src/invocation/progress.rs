//! Reads the `Skill-Progress` header, in which a provider says how far the work has come.

use crate::{
    address::form,
    diagnostics::{Redactor, wording},
    http::ReportedProgress,
    json,
};

/// Our provider cuts a message to this length, with no mark to show it.
const CUT_MESSAGE_CHARACTERS: usize = 200;

/// The header is a form, such as `done=3&total=10&message=Page+3`. Returns `None` if it is malformed or says nothing.
pub fn read(header: &str, secrets: &Redactor) -> Option<ReportedProgress> {
    let field = |name| form::values(header, name).next();
    // A number may be absent, but one that is there must be sound.
    let optional_amount = |name| field(name).map_or(Some(None), |text| amount(&text).map(Some));
    let progress = ReportedProgress {
        done: optional_amount("done")?,
        total: optional_amount("total")?,
        message: field("message").map(|message| safe_message(message, secrets)),
    };
    (progress != ReportedProgress::default()).then_some(progress)
}

fn amount(text: &str) -> Option<f64> {
    json::parse(text).ok()?.as_double().filter(|number| number.is_finite() && *number >= 0.0)
}

/// Hides secrets first, so that shortening the message cannot leave half of one behind.
fn safe_message(mut message: String, secrets: &Redactor) -> String {
    // The provider's own cut may have split a secret too. The redactor looks for that in front of an ellipsis.
    let may_be_cut = message.chars().count() == CUT_MESSAGE_CHARACTERS;
    message.extend(may_be_cut.then_some('…'));
    let redacted = secrets.redact(&message);
    wording::excerpt(redacted.strip_suffix('…').filter(|_| may_be_cut).unwrap_or(&redacted))
}
