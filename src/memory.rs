//! Asks for memory before it is needed.
//!
//! In wasm an allocation that fails is a trap, and a call that traps never gives back what it holds. So a large value
//! is taken in only while there is room for all the copies that will be made of it.

use std::hint::black_box;

/// The most copies of a value that exist at once while it is checked and written out again.
const COPIES: usize = 4;
/// A smaller value fits into the room that the checks for larger ones leave.
const LARGE_BYTES: usize = 32 * 1024;

pub fn has_room_to_process(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let has_room = bytes < LARGE_BYTES || trial.try_reserve(bytes.saturating_mul(COPIES)).is_ok();
    // The compiler may otherwise remove an allocation that is never used.
    black_box(trial);
    has_room
}
