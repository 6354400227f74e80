//! Colours, sizes and small helpers that the parts of the picture share.

use crate::text::printable;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($svg:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = write!($svg, $($format)*);
    }};
}
pub(super) use put;

/// A cell's side in the picture's units.
pub(super) const CELL: i64 = 10;

pub(super) const INK: &str = "#1f2937";
pub(super) const UNROUTED: &str = "#dc2626";
pub(super) const BLOCK: &str = r##"fill="#e6ebf2" stroke="#475569" stroke-width="1.5""##;
pub(super) const OBSTACLE: &str = r##"fill="#b4bcc8""##;
pub(super) const OPEN_OBSTACLE: &str =
    r##"fill="#64748b" fill-opacity=".07" stroke="#64748b" stroke-width="1.5" stroke-dasharray="7 4""##;
pub(super) const REGION: &str = r##"fill="url(#blockroute-region)" stroke="#e9b949""##;

const SIGNALS: [&str; 12] = [
    "#2563eb", "#ea580c", "#16a34a", "#9333ea", "#0891b2", "#db2777", "#a16207", "#1e3a8a", "#65a30d",
    "#9f1239", "#0f766e", "#e0a100",
];
/// Warm colours for layer 0 and cool ones for layer 1.
const STACKED: [[&str; 4]; 2] =
    [["#ea580c", "#c2410c", "#f59e0b", "#e11d48"], ["#2563eb", "#0891b2", "#1e40af", "#0ea5e9"]];

/// What one panel shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    /// A board of one layer.
    Flat,
    /// Two layers, one over the other.
    Stacked,
    /// One layer of many.
    Layer(u32),
    /// The density of wires.
    Overview,
}

impl View {
    /// Whether something on `layer`, or on all layers, is in view.
    pub fn shows(self, layer: Option<u32>) -> bool {
        !matches!((self, layer), (Self::Layer(shown), Some(layer)) if shown != layer)
    }

    /// How many colours the signals on one layer have between them.
    pub fn colours(self) -> usize {
        if self == Self::Stacked { STACKED[0].len() } else { SIGNALS.len() }
    }

    pub fn colour(self, signal: usize, layer: i32) -> &'static str {
        match self {
            Self::Stacked => STACKED[usize::from(layer > 0)][signal % STACKED[0].len()],
            _ => SIGNALS[signal % SIGNALS.len()],
        }
    }
}

pub(super) fn define_patterns(svg: &mut String) {
    svg.push_str(concat!(
        r#"<defs><pattern id="blockroute-region" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">"#,
        r##"<rect width="8" height="8" fill="#fde68a" fill-opacity=".25"/><rect width="2" height="8" fill="#f3cf6b" fill-opacity=".6"/>"##,
        "</pattern></defs>",
    ));
}

/// The middle of a column or row.
pub(super) fn middle(cell: i32) -> i64 {
    i64::from(cell) * CELL + CELL / 2
}

/// A user's text as XML character data.
pub(super) fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
