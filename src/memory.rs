//! Asks for memory before it is needed.
//!
//! In wasm an allocation that fails is a trap, and a call that traps never gives back what it holds. So a large value
//! is taken in only while there is room for all the copies that will be made of it.

use std::hint::black_box;

/// The most copies of a value that exist at once while it is checked and written out again.
const COPIES: usize = 4;
/// A smaller value fits into the room that the checks for larger ones leave.
const LARGE_BYTES: usize = 32 * 1024;

/// Grows the memory in one step for many small allocations. V8 may collect garbage at each step, so that thousands of
/// steps take a time that grows with the square of their number.
pub fn grow_once(bytes: usize) {
    let mut room = Vec::<u8>::new();
    // If there is not that much room, the allocations themselves may still fit.
    let _ = room.try_reserve(bytes);
    black_box(room);
}

pub fn has_room_to_process(bytes: usize) -> bool {
    // One block for each copy, as a single large one could not reuse the gaps in the memory, and would grow it.
    let mut trials = [const { Vec::<u8>::new() }; COPIES];
    let with_margin = bytes.saturating_add(bytes / 4);
    let has_room = bytes < LARGE_BYTES || trials.iter_mut().all(|trial| trial.try_reserve(with_margin).is_ok());
    // The compiler may otherwise remove an allocation that is never used.
    black_box(trials);
    has_room
}
