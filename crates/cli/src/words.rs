//! Counts and lists in messages.

use std::fmt::Display;

use indicatif::HumanCount;

use crate::files::tell;

const MOST_LINES: usize = 20;

/// A count with its noun, such as "1 via" or "1,200 vias".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Prints the first items of a list, and how many are left out.
pub fn list(items: impl ExactSizeIterator<Item = impl Display>) {
    let hidden = items.len().saturating_sub(MOST_LINES);
    items.take(MOST_LINES).for_each(|item| tell(format_args!("  {item}")));
    if hidden > 0 {
        tell(format_args!("  and {} more", HumanCount(hidden as u64)));
    }
}
