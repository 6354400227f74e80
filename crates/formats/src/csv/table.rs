//! Finds the header in a saved spreadsheet, and reads cells by their column's name.

use std::fmt::Display;
use std::ops::RangeInclusive;

use csv::{ReaderBuilder, StringRecord};

use crate::Error;
use crate::text::{decode, printable};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many rows.
const MOST_TITLE_ROWS: usize = 100;
/// A heading one slip away from a name this long is a misspelling. Shorter words have too many neighbours.
const LEAST_MISSPELT: usize = 6;

/// Other words for the ends of a net, at the start of a heading.
const END_WORDS: [&[&str]; 2] = [&["from", "source", "src"], &["to", "target", "destination", "dest", "dst"]];

/// A column's headings. The first is its name, and of several in one header the earlier is read.
pub(super) type Column = &'static [&'static str];

/// The columns of one way to write a table.
pub(super) struct Layout {
    pub required: &'static [Column],
    pub optional: &'static [Column],
}

pub(super) struct Table<'a> {
    text: &'a str,
    separator: u8,
    /// The known columns that are present, and where.
    columns: Vec<(&'static str, usize)>,
    records: Vec<StringRecord>,
    header: StringRecord,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    table: &'a Table<'a>,
    record: &'a StringRecord,
}

impl<'a> Table<'a> {
    /// Reads a table in the layout that its header fits best.
    pub fn read(bytes: &'a [u8], layouts: &[Layout]) -> Result<Self, Error> {
        let text = decode(bytes)?;
        let headers = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = records(text, separator).take(MOST_TITLE_ROWS).enumerate();
            rows.map(move |(index, record)| (separator, index, record))
        });
        let best_layout = |header: &StringRecord| {
            let headings: Vec<String> = header.iter().map(letters).collect();
            let missing = |layout: &Layout| {
                let lacking = layout.required.iter().filter(|column| places(&headings, column).is_empty());
                Vec::from_iter(lacking.map(|column| column[0]))
            };
            let fits = layouts.iter().map(|layout| (missing(layout), layout));
            fits.min_by_key(|(missing, _)| missing.len()).expect("a table has a layout")
        };
        let best = headers.min_by_key(|(_, index, record)| (best_layout(record).0.len(), *index));
        let (separator, index, header) = best.unwrap_or((b',', 0, StringRecord::new()));
        let mut table =
            Self { text, separator, columns: Vec::new(), records: Vec::new(), header: header.clone() };
        let (missing, layout) = best_layout(&header);
        if let Some(name) = missing.first() {
            let needs = |layout: &Layout| Vec::from_iter(layout.required.iter().map(|it| it[0])).join(", ");
            let needs = Vec::from_iter(layouts.iter().map(needs)).join("; or else ");
            return Err(table.error(
                &header,
                None,
                format!("the header has no column `{name}`; it needs {needs}"),
            ));
        }
        let mut unclaimed: Vec<String> = header.iter().map(letters).collect();
        for column in layout.required.iter().chain(layout.optional) {
            match places(&unclaimed, column)[..] {
                [] => {}
                [place] => {
                    table.columns.push((column[0], place));
                    unclaimed[place].clear();
                }
                _ => return Err(table.error(&header, Some(column[0]), "the header has it twice".into())),
            }
        }
        let absent = layout.optional.iter().map(|column| column[0]).filter(|name| !table.has(name));
        for name in absent.filter(|name| name.len() >= LEAST_MISSPELT) {
            let is_near = |heading: &String| strsim::osa_distance(heading, &letters(name)) == 1;
            if let Some(place) = unclaimed.iter().position(is_near) {
                let cause = format!(
                    "{:?} is nearly `{name}`; correct it, or give it a heading unlike that",
                    content(&header[place])
                );
                return Err(table.error(&header, None, cause));
            }
        }

        let is_blank = |cell: &str| content(cell).is_empty();
        let body = records(text, separator).skip(index + 1);
        table.records = body.filter(|record| !record.iter().all(is_blank) && *record != header).collect();
        if let Some(long) =
            table.records.iter().find(|record| !record.iter().skip(header.len()).all(is_blank))
        {
            let cause = format!(
                "it has more cells than the header; put quotes around any with {:?} in it",
                separator as char
            );
            return Err(table.error(long, None, cause));
        }
        // A quote that is never closed makes one cell of the rest of the file.
        if let Some(last) = table.records.last()
            && last.iter().any(|cell| cell.trim_end().contains(['\n', '\r']))
            && text[start_of(last)..].matches('"').count() % 2 == 1
        {
            return Err(table.error(last, None, "a quote is never closed".into()));
        }
        Ok(table)
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|(name, _)| *name == column)
    }

    /// Treats a column as unknown.
    pub fn skip(&mut self, column: &str) {
        self.columns.retain(|(name, _)| *name != column);
    }

    /// The headings of the unknown columns.
    pub fn skipped(&self) -> Vec<String> {
        let is_known = |place: usize| self.columns.iter().any(|&(_, known)| known == place);
        let others = self.header.iter().enumerate().filter(|&(place, _)| !is_known(place));
        others.map(|(_, cell)| content(cell).to_owned()).filter(|heading| !heading.is_empty()).collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { table: self, record })
    }

    pub fn drop_last_row(&mut self) {
        self.records.pop();
    }

    fn error(&self, record: &StringRecord, column: Option<&'static str>, cause: String) -> Error {
        Error::Table { row: self.place(record), column, cause: printable(&cause) }
    }

    fn place(&self, record: &StringRecord) -> usize {
        // A spreadsheet counts the empty lines that the reader skips, but not the line breaks within cells.
        let breaks = |text: &str| text.matches(['\n', '\r']).count() - text.matches("\r\n").count();
        let rest = self.text[start_of(record)..].trim_start_matches(['\n', '\r']);
        let before = &self.text[..self.text.len() - rest.len()];
        let within: usize =
            records(before, self.separator).map(|record| record.iter().map(breaks).sum::<usize>()).sum();
        1 + breaks(before) - within
    }
}

impl<'a> Row<'a> {
    /// The row's number in a spreadsheet.
    pub fn place(&self) -> usize {
        self.table.place(self.record)
    }

    /// The text of the first cell that has any.
    pub fn label(&self) -> &'a str {
        self.record.iter().map(content).find(|text| !text.is_empty()).unwrap_or_default()
    }

    pub fn error(&self, column: &'static str, cause: String) -> Error {
        self.table.error(self.record, Some(column), cause)
    }

    pub fn empty(&self, column: &'static str) -> Error {
        self.error(column, "the cell is empty".into())
    }

    /// A cell's text, unless it is empty or its column is absent.
    pub fn text(&self, column: &str) -> Option<&'a str> {
        let &(_, place) = self.table.columns.iter().find(|(name, _)| *name == column)?;
        self.record.get(place).map(content).filter(|text| !text.is_empty())
    }

    pub fn required(&self, column: &'static str) -> Result<&'a str, Error> {
        self.text(column).ok_or_else(|| self.empty(column))
    }

    pub fn number<T: TryFrom<i64> + PartialOrd + Display>(
        &self,
        column: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Error> {
        let Some(text) = self.text(column) else { return Ok(None) };
        let plain = ungrouped(text).replace('\u{2212}', "-");
        let is_thousands = |rest: &str| rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        if plain.split_once(['.', ',']).is_some_and(|(_, rest)| is_thousands(rest)) {
            let cause = format!("{text:?} could be thousands or a fraction; write it with digits only");
            return Err(self.error(column, cause));
        }
        let whole = plain.replace(',', ".").parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        let number = whole.and_then(|whole| T::try_from(whole as i64).ok()).filter(|it| range.contains(it));
        let cause = || format!("{text:?} is not a whole number from {} to {}", range.start(), range.end());
        number.map(Some).ok_or_else(|| self.error(column, cause()))
    }
}

/// A cell without its padding. After a space, as in `a, "b"`, the reader leaves the quotes on.
fn content(cell: &str) -> &str {
    let quoted = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| cell.starts_with(' ')).unwrap_or(cell).trim()
}

/// A number without the spaces or apostrophes that group its thousands.
fn ungrouped(text: &str) -> String {
    let groups = text.split([' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']);
    let is_thousands = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if groups.clone().skip(1).all(is_thousands) { groups.collect() } else { text.to_owned() }
}

/// Records of any length from valid text in memory, which the reader cannot fail on.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok)
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// Where a header has the first of a column's headings that it has at all.
fn places(headings: &[String], column: Column) -> Vec<usize> {
    let spellings = column.iter().flat_map(|name| {
        let (first, rest) = name.split_once('_').unwrap_or((name, ""));
        let words = END_WORDS.into_iter().find(|words| words[0] == first).map_or(vec![first], <[_]>::to_vec);
        words.into_iter().map(move |word| letters(&format!("{word}{rest}")))
    });
    let find =
        |spelling: String| Vec::from_iter((0..headings.len()).filter(|&place| headings[place] == spelling));
    spellings.map(find).find(|places| !places.is_empty()).unwrap_or_default()
}

/// A heading without its case, spaces, punctuation and unit in brackets.
fn letters(heading: &str) -> String {
    let name = heading.chars().take_while(|c| !matches!(c, '(' | '['));
    name.filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
