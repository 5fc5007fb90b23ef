//! Matches any pattern with `regress`.

use crate::corrections::corrected;

/// The optimiser of `regress` takes quadratic time over a list of alternatives, so a longer list goes without it.
const MOST_OPTIMISED_ALTERNATIVES: usize = 100;

#[derive(Debug)]
pub struct Backtracker {
    regex: regress::Regex,
    /// Whether the pattern has the `u` flag. Without it, a character is a UTF-16 code unit.
    pub is_unicode: bool,
}

impl Backtracker {
    /// Compiles the pattern with the `u` flag, or without it if only that compiles.
    pub fn new(pattern: &str) -> Result<Self, regress::Error> {
        let no_opt = pattern.split('|').count() > MOST_OPTIMISED_ALTERNATIVES;
        let compile = |is_unicode| {
            let flags = regress::Flags { unicode: is_unicode, no_opt, ..Default::default() };
            let regex = regress::Regex::from_unicode(corrected(pattern, is_unicode).into_iter(), flags)?;
            Ok(Self { regex, is_unicode })
        };
        compile(true).or_else(|_| compile(false))
    }

    pub fn is_match(&self, text: &str) -> bool {
        // On UTF-8, `regress` fails a loop over a surrogate even where it may repeat no times.
        let mut units = Vec::with_capacity(text.len());
        units.extend(text.encode_utf16());
        if self.is_unicode {
            self.regex.find_from_utf16(&units, 0).next().is_some()
        } else {
            self.regex.find_from_ucs2(&units, 0).next().is_some()
        }
    }
}
