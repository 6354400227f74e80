//! Bad input, as an exception tells it.

use blockroute::world;
use blockroute_formats::Error;

/// Why input was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What is wrong, and where.
    pub message: String,
    /// The offending id, where there is one.
    pub id: Option<String>,
}

impl Refusal {
    /// An error in the argument `name`. The caller never saw its text, one line of `json`, so a column
    /// becomes a path of keys.
    pub(super) fn within(name: &str, json: &str, error: Error) -> Self {
        match error {
            Error::Syntax { column, cause, .. } => {
                let path = path_at(&json.as_bytes()[..column.min(json.len())]);
                Self {
                    message: format!("{name}{}: {cause}", path.replace(char::is_control, "\u{fffd}")),
                    id: None,
                }
            }
            Error::World(error) => error.into(),
            Error::Element { ref id, .. } => Self { message: error.to_string(), id: Some(id.clone()) },
            _ => Self { message: error.to_string(), id: None },
        }
    }
}

impl From<blockroute::Error> for Refusal {
    fn from(error: blockroute::Error) -> Self {
        Self { message: error.to_string(), id: error.id().map(str::to_owned) }
    }
}

impl From<world::Error> for Refusal {
    fn from(error: world::Error) -> Self {
        Self { message: error.to_string(), id: error.id().map(str::to_owned) }
    }
}

enum Step<'a> {
    Key(Option<&'a [u8]>),
    Index(usize),
}

/// The path, such as `.blocks[2].width`, of the value in which the start of a JSON text breaks off.
fn path_at(start: &[u8]) -> String {
    // A parser may stop just after the comma that ends a bad value, or the bracket that starts one.
    let start = if let [before @ .., b',' | b'[' | b'{'] = start { before } else { start };
    let (mut steps, mut bytes) = (Vec::new(), start.iter().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, steps.last_mut()) {
            (b'{', _) => steps.push(Step::Key(None)),
            (b'[', _) => steps.push(Step::Index(0)),
            (b'}' | b']', _) => drop(steps.pop()),
            (b',', Some(Step::Key(key))) => *key = None,
            (b',', Some(Step::Index(index))) => *index += 1,
            (b'"', step) => {
                let mut escaped = false;
                let end = bytes.find(|&(_, &byte)| {
                    let closes = byte == b'"' && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    closes
                });
                if let (Some(Step::Key(key @ None)), Some((end, _))) = (step, end) {
                    *key = Some(&start[at + 1..end]);
                }
            }
            _ => {}
        }
    }
    let names = steps.iter().filter_map(|step| match step {
        Step::Key(key) => key.map(|key| format!(".{}", String::from_utf8_lossy(key))),
        Step::Index(index) => Some(format!("[{index}]")),
    });
    names.collect()
}
