//! Lets work that is done once be paid for by each check that needs it, so that no check costs less for those before it.

use std::sync::OnceLock;

/// Takes `count` from the instructions that are left, and returns the rest. `build/bind/meter.rs` writes its real body.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn spend_instructions(count: i64) -> i64 {
    // The compiler must assume nothing of the result.
    std::hint::black_box(count)
}

/// A value that is built when it is first needed, with what that cost.
#[derive(Debug, Default)]
pub struct BuiltOnce<T>(OnceLock<(T, i64)>);

impl<T> BuiltOnce<T> {
    /// Spends the instructions of building it, whether or not it has been built before.
    pub fn pay(&self, build: impl FnOnce() -> T) {
        if let Some((_, cost)) = self.0.get() {
            spend_instructions(*cost);
            return;
        }
        let before = spend_instructions(0);
        let value = build();
        let cost = before - spend_instructions(0);
        self.0.get_or_init(|| (value, cost));
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get().map(|(value, _)| value)
    }
}
