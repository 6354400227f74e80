//! How wide a name is, in whatever sans-serif font the viewer has.

use unicode_width::UnicodeWidthChar;

/// A glyph's usual width, as a share of the font size.
const USUAL: f64 = 0.6;

/// The width of a text in font sizes. It errs on the wide side, and is never 0.
pub(super) fn width(text: &str) -> f64 {
    let glyph = |letter: char| match letter.width() {
        Some(0) => 0.0,
        Some(2..) => 1.05,
        _ if "MWmw@%ЖШЩЮМжшщюмÆŒæœ—".contains(letter) => 1.0,
        _ if letter.is_uppercase() => 0.72,
        _ => USUAL,
    };
    text.chars().map(glyph).sum::<f64>().max(USUAL)
}
