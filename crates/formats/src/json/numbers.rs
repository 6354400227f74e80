//! Whole numbers as programs write them: JSON makes no difference between `30`, `30.0` and `3e1`.

use std::borrow::Cow;
use std::fmt::Write;

use serde::de::DeserializeOwned;

/// Up to here a float holds every whole number.
const MOST_EXACT: f64 = (1u64 << 53) as f64;

/// Parses JSON. An error comes with the text that its column refers to.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, (serde_json::Error, Cow<'_, str>)> {
    // Few files have such numbers, so the others are spared the copy.
    serde_json::from_str(text).or_else(|error| match with_plain_integers(text) {
        Some(plain) => serde_json::from_str(&plain).map_err(|error| (error, plain.into())),
        None => Err((error, text.into())),
    })
}

/// The text with each whole number in digits alone, if that changes it. Spaces keep the columns.
fn with_plain_integers(text: &str) -> Option<String> {
    let (bytes, mut plain, mut copied, mut at) = (text.as_bytes(), String::new(), 0, 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        if byte == b'"' {
            while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                at += 1 + usize::from(bytes[at] == b'\\');
            }
            at += 1;
        } else if matches!(byte, b'-' | b'0'..=b'9') {
            at += bytes[at..].iter().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
            if let Some(whole) = whole(&text[start..at]) {
                let _ = write!(plain, "{}{whole:>1$}", &text[copied..start], at - start);
                copied = at;
            }
        }
    }
    (copied > 0).then(|| plain + &text[copied..])
}

fn whole(number: &str) -> Option<i64> {
    let float: f64 = serde_json::from_str(Some(number).filter(|it| it.contains(['.', 'e', 'E']))?).ok()?;
    (float.fract() == 0.0 && float.abs() <= MOST_EXACT).then_some(float as i64)
}
