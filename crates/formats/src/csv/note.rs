//! What a reader of tables passed over, or doubts.

use std::fmt;

/// What spreadsheets call a row of sums, in lower case.
const TOTALS: [&str; 16] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "ergebnis",
    "gesamtergebnis",
    "totale",
    "totaal",
    "suma",
    "итог",
    "итого",
    "合计",
    "合計",
];

/// Something about a table that its author should know. Rows count from 1, as in a spreadsheet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The headings of columns that mean nothing here, in case one is a misspelling.
    SkippedColumns(Vec<String>),
    /// The last row holds totals, and was left out.
    #[non_exhaustive]
    SkippedSums {
        /// The row.
        row: usize,
    },
    /// The last row may hold totals, but was read as a block.
    #[non_exhaustive]
    KeptSums {
        /// The row.
        row: usize,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SkippedColumns(headings) => write!(out, "skipped the unknown columns {headings:?}"),
            Self::SkippedSums { row } => write!(out, "skipped row {row}, which is a row of sums"),
            Self::KeptSums { row } => {
                write!(
                    out,
                    "row {row} looks like a row of sums, but was read as a block; delete it if it is none"
                )
            }
        }
    }
}

pub(super) fn is_total(label: &str) -> bool {
    TOTALS.contains(&label.trim_end_matches([':', ' ']).to_lowercase().as_str())
}
