//! The two factors of Okapi BM25, with its usual constants. A match scores their product.

/// How soon further repeats of a term stop raising the score.
const K1: f64 = 1.2;
/// How much a long text is marked down.
const B: f64 = 0.75;

/// The inverse document frequency of a term that `matching` of all the skills have. It is always positive.
pub fn rarity(matching: f64, skills: f64) -> f64 {
    (1.0 + ((skills - matching).max(0.0) + 0.5) / (matching + 0.5)).ln()
}

/// How much a skill is about a term that it has `frequency` times, from 0 to just under 1.
pub fn prominence(frequency: u32, length: u32, average_length: f64) -> f64 {
    let frequency = f64::from(frequency);
    frequency / (frequency + K1 * (1.0 - B + B * f64::from(length) / average_length))
}
