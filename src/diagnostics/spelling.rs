//! Finds the name that a misspelt one stands for.

const LONGEST_COMPARED_NAME: usize = 64;
/// The start or the end of a name counts as further from it than any misspelling does.
const DISTANCE_OF_A_PART: usize = 4;

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let mut spelling = Spelling::of(written);
    let scored = candidates.iter().filter_map(|&candidate| Some((spelling.distance_to(candidate)?, candidate)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Whether `written` can only be a misspelling of `meant`, which is one of `candidates`. It is stricter than `nearest`.
pub fn certainly_means(written: &str, meant: &str, candidates: &[&str]) -> bool {
    let mut spelling = Spelling::of(written);
    let distance = spelling.distance_to(meant);
    let (letters, meant_letters) = (spelling.written.bytes(), spelling.candidate.bytes());
    // More letters make another word, as in "unrestricted". A time that does not name our unit may be in seconds.
    let may_mean_something_else =
        letters.len() > meant_letters.len() + 1 || (meant.ends_with("_ms") && !letters.ends_with(b"ms"));
    let is_beaten = |other: &&str| {
        *other == meant || distance.is_some_and(|own| spelling.distance_to(other).is_none_or(|theirs| own < theirs))
    };
    !may_mean_something_else && candidates.iter().all(is_beaten)
}

/// Compares one name with many, without allocating.
struct Spelling {
    written: Folded,
    /// The candidate that was compared last.
    candidate: Folded,
}

/// A name without its case and its separators.
struct Folded {
    buffer: [u8; 4 * LONGEST_COMPARED_NAME],
    length: usize,
    /// A bit for each ASCII character that occurs. Some characters share a bit.
    characters: u64,
}

impl Spelling {
    fn of(written: &str) -> Self {
        let mut spelling = Self { written: Folded::EMPTY, candidate: Folded::EMPTY };
        spelling.written.set(written);
        spelling
    }

    /// Returns `None` if the candidate is too far away to be meant.
    fn distance_to(&mut self, candidate: &str) -> Option<usize> {
        self.candidate.set(candidate);
        let (written, candidate) = (self.written.bytes(), self.candidate.bytes());
        let (shorter, longer) = (written.len().min(candidate.len()), written.len().max(candidate.len()));
        let tolerance = (longer / 3).clamp(1, 3);
        // Each character that one of the two lacks takes an edit, which rules most candidates out at once.
        let (ours, theirs) = (self.written.characters, self.candidate.characters);
        let lacking = (ours & !theirs).count_ones().max((theirs & !ours).count_ones()) as usize;
        if longer - shorter <= tolerance && lacking <= tolerance {
            let edits = count_edits(written, candidate);
            if edits <= tolerance && edits < shorter {
                return Some(edits);
            }
        }
        let is_within = ours & !theirs == 0 || theirs & !ours == 0;
        let is_stem = || shorter >= 4 && (candidate.starts_with(written) || written.starts_with(candidate));
        let is_ending = || shorter >= 3 && candidate.ends_with(written);
        (is_within && (is_stem() || is_ending())).then_some(DISTANCE_OF_A_PART)
    }
}

impl Folded {
    const EMPTY: Self = Self { buffer: [0; 4 * LONGEST_COMPARED_NAME], length: 0, characters: 0 };

    fn set(&mut self, name: &str) {
        let (mut length, mut characters, mut count) = (0, 0, 0);
        for byte in name.bytes() {
            if matches!(byte, b'_' | b'-' | b' ') {
                continue;
            }
            count += usize::from(byte & 0xc0 != 0x80);
            let Some(slot) = self.buffer.get_mut(length).filter(|_| count <= LONGEST_COMPARED_NAME) else { break };
            *slot = byte.to_ascii_lowercase();
            characters |= u64::from(byte.is_ascii()) << (*slot % 64);
            length += 1;
        }
        (self.length, self.characters) = (length, characters);
    }

    fn bytes(&self) -> &[u8] {
        self.buffer.get(..self.length).unwrap_or_default()
    }
}

/// What both start or end with takes no edit, and is usually most of a misspelt name.
fn count_edits(mut one: &[u8], mut other: &[u8]) -> usize {
    loop {
        match (one, other) {
            ([], []) => return 0,
            ([ours, rest @ ..], [theirs, others @ ..]) | ([rest @ .., ours], [others @ .., theirs])
                if ours == theirs && ours.is_ascii() =>
            {
                (one, other) = (rest, others);
            }
            _ => break,
        }
    }
    strsim::osa_distance(str::from_utf8(one).unwrap_or_default(), str::from_utf8(other).unwrap_or_default())
}
