//! Text from users' files.

use crate::Error;

/// The text of a UTF-8 file, without its byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, Error> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let lines = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n');
        let (line, column) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len() + 1));
        Error::Syntax { line, column, cause: "the file is not UTF-8 text; save it as UTF-8".into() }
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// Text with its control characters escaped, so that it is safe in a terminal or in XML.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}
