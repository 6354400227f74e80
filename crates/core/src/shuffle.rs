//! A shuffle that is the same on every platform.

/// Use this, not `Rng::shuffle`, whose draws depend on the width of `usize` and so differ in WebAssembly.
pub fn shuffle<T>(random: &mut fastrand::Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, random.u64(..=last as u64) as usize);
    }
}
