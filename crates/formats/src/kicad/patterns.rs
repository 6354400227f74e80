//! The ways in which KiCad matches names.

use regex_lite::{Regex, RegexBuilder};

/// Bounds the memory and time of one regular expression.
const MOST_REGEX_BYTES: usize = 1 << 18;

/// Whether all of a name is like a pattern, in which `*` is any text and `?` any letter.
pub(super) fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let (mut rest, mut left, mut retry) = (pattern.chars(), name.chars(), None);
    loop {
        let before = left.clone();
        match (rest.next(), left.next()) {
            (None, None) => return true,
            (Some('*'), _) => (retry, left) = (Some((rest.clone(), before.clone())), before),
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            // The last star takes one more letter.
            _ => match &mut retry {
                Some((after, from)) if from.clone().next().is_some() => {
                    from.next();
                    (rest, left) = (after.clone(), from.clone());
                }
                _ => return false,
            },
        }
    }
}

/// A pattern that puts nets in a class. It is tried as a wildcard, as a regular expression and as a bus.
pub(super) struct NetPattern<'a> {
    text: &'a str,
    regex: Option<Regex>,
}

impl<'a> NetPattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            regex: RegexBuilder::new(&format!("^{text}$")).size_limit(MOST_REGEX_BYTES).build().ok(),
        }
    }

    /// Whether a name is a member of a bus such as `D[0..7]`.
    fn has_member(&self, name: &str) -> Option<bool> {
        let (prefix, rest) = self.text.split_once('[')?;
        let (range, suffix) = rest.split_once(']')?;
        let (first, last) = range.split_once("..")?;
        let member: u32 = name.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok()?;
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        Some((first.min(last)..=first.max(last)).contains(&member))
    }

    pub fn matches(&self, name: &str) -> bool {
        matches_wildcard(self.text, name)
            || self.regex.as_ref().and_then(|regex| regex.find(name)).is_some_and(|found| found.start() == 0)
            || self.has_member(name) == Some(true)
    }
}

/// The name that a net's partner in a differential pair would have, and what both names start with.
pub(super) fn partner_name(name: &str) -> Option<(String, &str)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let other =
        [('P', 'N'), ('N', 'P'), ('+', '-'), ('-', '+')].into_iter().find(|pair| stem.ends_with(pair.0))?.1;
    let base = &stem[..stem.len() - 1];
    Some((format!("{base}{other}{}", &name[stem.len()..]), base))
}
