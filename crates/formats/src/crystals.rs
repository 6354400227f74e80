//! Tells a crystal from other parts, which no file format does.

const WORDS: [&str; 6] = ["crystal", "xtal", "resonator", "quartz", "hc49", "hc-49"];

/// By its reference, as in `Y1`, or by a word in that or in its footprint's name.
pub(crate) fn is_crystal(reference: &str, footprint: &str) -> bool {
    let names = format!("{reference} {footprint}").to_ascii_lowercase();
    let number = names.strip_prefix('y').and_then(|rest| rest.chars().next());
    number.is_some_and(|first| first.is_ascii_digit()) || WORDS.iter().any(|word| names.contains(word))
}
