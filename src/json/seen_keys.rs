//! A quick test for repeated names. It never misses a repeat, but it may report one that is not there.

const FIRST_SLOTS: usize = 64;
const MOST_SLOTS: usize = 1 << 18;
/// Only names that were designed to collide need more probes than this.
const MOST_PROBES: usize = 64;

/// An open hash table of the names' hashes, in which 0 is an empty slot.
#[derive(Clone, Default)]
pub struct SeenKeys {
    slots: Vec<u64>,
    count: usize,
}

impl SeenKeys {
    /// `container` tells the names of one object or list from those of another.
    pub fn may_repeat(&mut self, container: usize, name: &str) -> bool {
        if self.count * 2 >= self.slots.len() && !self.grow() {
            return true;
        }
        self.count += 1;
        !self.insert(hash(container, name.as_bytes()))
    }

    fn grow(&mut self) -> bool {
        let length = (self.slots.len() * 4).max(FIRST_SLOTS);
        length <= MOST_SLOTS
            && std::mem::replace(&mut self.slots, vec![0; length]).iter().all(|hash| *hash == 0 || self.insert(*hash))
    }

    fn insert(&mut self, hash: u64) -> bool {
        let (mask, home) = (self.slots.len() - 1, (hash >> 40) as usize);
        for step in 0..MOST_PROBES {
            match self.slots.get_mut((home + step) & mask) {
                Some(slot @ 0) => {
                    *slot = hash;
                    return true;
                }
                Some(slot) if *slot != hash => {}
                _ => break,
            }
        }
        false
    }
}

fn hash(container: usize, mut bytes: &[u8]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut state = (container as u64).wrapping_mul(ODD);
    while let [byte, rest @ ..] = bytes {
        (state, bytes) = ((state.rotate_left(5) ^ *byte as u64).wrapping_mul(ODD), rest);
    }
    state | 1
}
