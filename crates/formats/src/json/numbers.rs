//! Whole numbers as programs write them: JSON makes no difference between `30`, `30.0` and `3e1`.

use std::fmt::Write;

use serde::de::DeserializeOwned;

use super::objects::from_str;
use crate::Error;

/// Up to here a float holds every whole number.
const MOST_EXACT: f64 = (1u64 << 53) as f64;

/// Reads any part of the formats, such as a block or an edit, as the files are read.
///
/// # Errors
///
/// If the text is not JSON, or a key is unknown, missing or of the wrong type.
pub fn read_value<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    // Few files have whole numbers with a fraction or an exponent, so the others are spared the copy.
    let again = |error| with_plain_integers(text).map_or(Err(error), |plain| from_str(&plain));
    Ok(from_str(text).or_else(again)?)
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
    let float: f64 = from_str(Some(number).filter(|it| it.contains(['.', 'e', 'E']))?).ok()?;
    (float.fract() == 0.0 && float.abs() <= MOST_EXACT).then_some(float as i64)
}
