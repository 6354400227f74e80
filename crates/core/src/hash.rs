//! The one place that names the hasher, so that another can replace it.

use std::hash::{BuildHasherDefault, Hasher};

/// A map whose order is the same in every run.
pub type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<Mixed>>;
/// A set whose order is the same in every run.
pub type HashSet<K> = std::collections::HashSet<K, BuildHasherDefault<Mixed>>;

/// Fx leaves its low bits, which pick the bucket, alike for ids that differ only at the end.
#[derive(Default)]
pub struct Mixed(fxhash::FxHasher64);

impl Hasher for Mixed {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_u32(&mut self, word: u32) {
        self.0.write_u32(word);
    }

    fn write_usize(&mut self, word: usize) {
        self.0.write_usize(word);
    }

    fn finish(&self) -> u64 {
        let hash = self.0.finish();
        (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
    }
}
