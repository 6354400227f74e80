//! The one sort of diagram routing: each further instance adds 6 KB to the WebAssembly module.

/// The items by ascending key, and equal ones in their present order.
pub fn sorted<T: Copy>(items: &[T], key: impl Fn(&T) -> [f64; 2]) -> Vec<T> {
    let mut keys: Vec<(u64, u64, usize)> = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let [first, second] = key(item);
        keys.push((ordinal(first), ordinal(second), index));
    }
    keys.sort_unstable();
    keys.iter().map(|key| items[key.2]).collect()
}

/// Ascending, and each once.
pub fn distinct(indexes: &[usize]) -> Vec<usize> {
    let mut indexes = sorted(indexes, |&index| [index as f64, 0.0]);
    indexes.dedup();
    indexes
}

/// Orders as the numbers do, with -0 equal to 0.
fn ordinal(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

/// Each id with its place in the list, in the order of the ids.
pub fn by_id<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut ids: Vec<(&str, usize)> = ids.zip(0..).collect();
    tiny_sort::stable::sort_by(&mut ids, |a, b| a.0.cmp(b.0));
    ids
}
