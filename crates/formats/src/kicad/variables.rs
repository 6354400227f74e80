//! Text variables: `${NAME}` in copper text and in custom rules.

use blockroute_core::HashMap;

use super::settings::Settings;
use super::syntax::Node;

/// Bounds how often variables that name each other are replaced.
const MOST_ROUNDS: usize = 10;
/// Bounds the bytes that variables put into one text, in each round.
const MOST_BYTES: usize = 1 << 16;

/// Those of the board, its title block and its project.
pub(super) fn variables(root: Node<'_>, settings: &Settings) -> HashMap<String, String> {
    let mut all: HashMap<_, _> =
        root.all("property").map(|it| (it.word(0).into(), it.word(1).into())).collect();
    all.extend(settings.text_variables.iter().flatten().map(|(name, value)| (name.clone(), value.clone())));
    for field in root.all("title_block").flat_map(Node::brackets) {
        let (name, value) = match field.head() {
            "comment" => (format!("COMMENT{}", field.word(0)), field.word(1)),
            "rev" => ("REVISION".into(), field.word(0)),
            "date" => ("ISSUE_DATE".into(), field.word(0)),
            other => (other.to_uppercase(), field.word(0)),
        };
        all.insert(name, value.into());
    }
    all
}

/// Text with each `${NAME}` replaced by what `value` gives for the name, if anything.
pub(super) fn replaced<V: AsRef<str>>(text: &str, value: impl Fn(&str) -> Option<V>) -> String {
    let mut pieces = text.split("${");
    let (mut all, mut added) = (pieces.next().unwrap_or_default().to_owned(), 0);
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, after)| Some((value(name)?, after)));
        match known.filter(|(value, _)| added + value.as_ref().len() <= MOST_BYTES) {
            Some((value, after)) => {
                added += value.as_ref().len();
                all.extend([value.as_ref(), after]);
            }
            None => all.extend(["${", piece]),
        }
    }
    all
}

/// Text with each variable replaced by its value in the first table that has one. Others stay.
pub(super) fn expanded(text: &str, tables: &[&HashMap<String, String>]) -> String {
    let value = |name: &str| tables.iter().find_map(|table| table.get(name));
    let mut text = text.to_owned();
    for _ in 0..MOST_ROUNDS {
        if text.contains("${") {
            text = replaced(&text, value);
        }
    }
    text
}
