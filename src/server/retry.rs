//! Repeats a step that the store has failed. The step must be safe to repeat, even if it went through unseen.

use std::iter;

use super::host::Platform;
use crate::error::SkillError;

/// The longest outage that `patiently` outlasts. With one more call, it fits in the 30 s of Workers' `waitUntil`.
pub const OUTAGE_MS: f64 = 20_000.0;
pub const LONGEST_PAUSE_MS: f64 = 1000.0;
const QUICK_RETRIES: usize = 2;
/// This leaves room for another attempt after one call has stalled, but not after two.
const QUICK_MS: f64 = 8000.0;

/// The waits between attempts, which add up to at least `total_ms`. They end even if the system's clock is set back.
pub fn pauses(total_ms: f64) -> impl Iterator<Item = f64> {
    let steady = iter::repeat_n(LONGEST_PAUSE_MS, (total_ms / LONGEST_PAUSE_MS) as usize);
    [50.0, 200.0, 800.0].into_iter().chain(steady)
}

/// For a step that someone is waiting for.
pub async fn quickly<T>(
    platform: &impl Platform,
    mut attempt: impl AsyncFnMut() -> Result<T, SkillError>,
) -> Result<T, SkillError> {
    let until = platform.epoch_ms() + QUICK_MS;
    for pause in pauses(QUICK_MS).take(QUICK_RETRIES) {
        match attempt().await {
            Err(_) if platform.epoch_ms() < until => platform.sleep(pause).await,
            outcome => return outcome,
        }
    }
    attempt().await
}

/// For a step that must not be lost. The last attempt begins once `OUTAGE_MS` have passed, however long each takes.
pub async fn patiently<T>(
    platform: &impl Platform,
    mut attempt: impl AsyncFnMut() -> Result<T, SkillError>,
) -> Result<T, SkillError> {
    let until = platform.epoch_ms() + OUTAGE_MS;
    for pause in pauses(OUTAGE_MS).take_while(|_| platform.epoch_ms() < until) {
        match attempt().await {
            Err(_) => platform.sleep(pause).await,
            outcome => return outcome,
        }
    }
    attempt().await
}
