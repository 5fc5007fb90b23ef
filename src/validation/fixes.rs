//! Decides which suggested edits are certain, by making each one and checking the document again.
//!
//! An edit can matter far from where it is made: a renamed member may repeat an id, and a corrected auth type may call
//! for another member. A second check finds all such effects, without a second copy of the rules. It is left out
//! only for the edits that `isolated_edits` can confirm.

use super::isolated_edits::IsolatedEdits;
use crate::{
    diagnostics::{Findings, Fix, Mark, Suggestion},
    json::Locator,
    limits,
    schema::Budget,
};

/// Marks every problem of a document, by the rules that gave the findings.
type Check<'c> = &'c dyn Fn(&str, &Budget) -> Option<Vec<Mark>>;

/// Gives a fix to each diagnostic whose suggestion is certain, for as long as the limit on work allows.
pub fn confirm(findings: &mut Findings, locator: &mut Locator, isolated: Option<IsolatedEdits>, check: Check) {
    let mut trials = Trials { check, isolated, bytes: 0, schema_steps: 0, before: None };
    for list in [&mut findings.errors, &mut findings.warnings] {
        for diagnostic in list {
            let suggestion = diagnostic.suggestion.take();
            diagnostic.fix = suggestion.and_then(|suggestion| trials.fix(&diagnostic.path, suggestion, locator));
        }
    }
}

struct Trials<'c> {
    check: Check<'c>,
    isolated: Option<IsolatedEdits>,
    /// The work done so far.
    bytes: usize,
    schema_steps: usize,
    /// Every problem of the unedited document, listed or not. They are found when a trial first leaves any.
    before: Option<Vec<Mark>>,
}

impl Trials<'_> {
    fn fix(&mut self, pointer: &str, suggestion: Suggestion, locator: &mut Locator) -> Option<Fix> {
        let document = locator.text();
        let (head, rest) = document.split_at_checked(suggestion.address.wrapping_sub(document.as_ptr().addr()))?;
        let (replaced, tail) = rest.split_at_checked(suggestion.bytes)?;
        // A trial may take two checks, so it starts only if there is room for two.
        if self.bytes + 2 * document.len() > limits::RECHECKED_BYTES || self.schema_steps > limits::SCHEMA_STEPS {
            return None;
        }
        if !self.isolated.as_ref().is_some_and(|isolated| isolated.is_certain(pointer, &suggestion.text, tail)) {
            self.try_edit(document, head, &suggestion.text, tail)?;
        }
        Some(Fix::new(locator.locate(replaced)?, suggestion.text))
    }

    /// Returns `None` if writing `text` between `head` and `tail` leaves a problem that the document did not have.
    fn try_edit(&mut self, document: &str, head: &str, text: &str, tail: &str) -> Option<()> {
        let edited = [head, text, tail].concat();
        let after = self.problems(&edited)?;
        if self.before.is_none() && !after.is_empty() {
            self.before = self.problems(document);
        }

        // A check finds problems in a fixed order, so those that are left must be among the old ones, in that order.
        let mut before = self.before.as_deref().unwrap_or_default().iter();
        for Mark { address, name } in &after {
            let position = address - edited.as_ptr().addr();
            let old_address = match position.checked_sub(head.len()) {
                None => head.as_ptr().addr() + position,
                // A problem in the new text itself rules the edit out.
                Some(past_head) => tail.as_ptr().addr() + past_head.checked_sub(text.len())?,
            };
            before.find(|old| old.address == old_address && old.name == *name)?;
        }
        Some(())
    }

    fn problems(&mut self, document: &str) -> Option<Vec<Mark>> {
        self.bytes += document.len();
        let budget = Budget::for_one_call();
        let marks = (self.check)(document, &budget);
        self.schema_steps += limits::SCHEMA_STEPS - budget.steps_left();
        marks
    }
}
