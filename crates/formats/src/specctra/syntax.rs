//! Brackets and words.

use std::borrow::Cow;

use super::design::Unit;
use crate::Error;
use crate::text::printable;

/// The largest file, in bytes.
pub const MOST_BYTES: usize = 64 << 20;
/// The deepest nesting of brackets.
pub const MOST_DEPTH: usize = 64;

/// What is wrong, at a byte of the text.
pub(super) struct Fault {
    pub at: usize,
    pub cause: String,
}

pub(super) type Read<T> = Result<T, Fault>;

impl Fault {
    pub fn locate(self, text: &str) -> Error {
        let before = &text.as_bytes()[..self.at.min(text.len())];
        let (line, column) =
            before.split(|&byte| byte == b'\n').fold((0, 0), |(count, _), line| (count + 1, line.len() + 1));
        Error::Syntax { line, column, cause: printable(&self.cause) }
    }
}

/// One bracket: its keyword, its plain words and its inner brackets.
#[derive(Default)]
pub(super) struct Node<'a> {
    pub at: usize,
    pub head: &'a str,
    pub words: Vec<Cow<'a, str>>,
    pub nodes: Vec<Node<'a>>,
}

static ABSENT: Node<'static> = Node { at: 0, head: "", words: Vec::new(), nodes: Vec::new() };

impl<'a> Node<'a> {
    pub fn is(&self, head: &str) -> bool {
        self.head.eq_ignore_ascii_case(head)
    }

    pub fn is_any(&self, heads: &[&str]) -> bool {
        heads.iter().any(|head| self.is(head))
    }

    pub fn all(&self, head: &'static str) -> impl Iterator<Item = &Self> + Clone {
        self.nodes.iter().filter(move |node| node.is(head))
    }

    /// The first inner bracket with this keyword, or an empty one.
    pub fn one(&self, head: &'static str) -> &Self {
        self.all(head).next().unwrap_or(&ABSENT)
    }

    /// The first word of an inner bracket.
    pub fn value(&self, head: &'static str) -> Option<&str> {
        self.one(head).words.first().map(|word| &**word)
    }

    pub fn has(&self, head: &'static str, value: &str) -> bool {
        self.value(head).is_some_and(|word| word.eq_ignore_ascii_case(value))
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault { at: self.at, cause: format!("in ({} ...): {cause}", brief(self.head)) }
    }

    pub fn word(&self, index: usize, what: &str) -> Read<&str> {
        self.words.get(index).map(|word| &**word).ok_or_else(|| self.fault(format_args!("{what} is missing")))
    }

    pub fn number(&self, index: usize) -> Read<f64> {
        let word = self.word(index, "a number")?;
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.fault(format_args!("{:?} is not a number", brief(word))))
    }

    fn unit_at_start(&self) -> Read<Unit> {
        let name = self.word(0, "the unit")?;
        Unit::named(name)
            .ok_or_else(|| self.fault(format_args!("{:?} is not um, mm, cm, mil or inch", brief(name))))
    }

    /// The millimetres that 1 means within this bracket.
    pub fn scale(&self, outer: f64) -> Read<f64> {
        let stated = self.all("unit").chain(self.all("resolution")).next();
        stated.map_or(Ok(outer), |node| Ok(node.unit_at_start()?.millimetres))
    }

    /// The unit of a session, and the steps in one.
    pub fn resolution(&self) -> Read<(Unit, f64)> {
        let Some(node) = self.all("resolution").next() else { return Ok((Unit::INCH, 2_540_000.0)) };
        let steps = node.number(1)?;
        if (1.0..=1e9).contains(&steps) {
            Ok((node.unit_at_start()?, steps))
        } else {
            Err(node.fault("the steps are not from 1 to a billion"))
        }
    }
}

/// The start of a word that may be as long as the file.
pub(super) fn brief(word: &str) -> &str {
    &word[..word.char_indices().nth(80).map_or(word.len(), |(at, _)| at)]
}

struct Words<'a> {
    text: &'a str,
    at: usize,
    quotes: [u8; 2],
    /// For each quote, where a search for it ran into the end of a line.
    unclosed_until: [usize; 2],
}

impl<'a> Words<'a> {
    fn peek(&mut self) -> Option<u8> {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        self.text.as_bytes().get(self.at).copied()
    }

    fn ends_word(&self, at: usize) -> bool {
        self.text
            .as_bytes()
            .get(at)
            .is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b'(' || byte == b')')
    }

    /// Where a quotation that opens at `at` closes. A quote with no partner on its line is a letter.
    fn closing(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let kind = self.quotes.iter().position(|quote| Some(quote) == bytes.get(at))?;
        let rest = bytes.get(at + 1..).filter(|_| at >= self.unclosed_until[kind])?;
        let end = at + 1 + rest.iter().take_while(|&&byte| byte != bytes[at] && byte != b'\n').count();
        if bytes.get(end) != Some(&bytes[at]) {
            self.unclosed_until[kind] = end;
            return None;
        }
        Some(end)
    }

    /// A pin reference is one word even where its halves are quoted apart, as in `"LED 9"-"D+"`.
    fn word(&mut self) -> Cow<'a, str> {
        let (text, mut first) = (self.text, "");
        if let Some(end) = self.closing(self.at) {
            (first, self.at) = (&text[self.at + 1..end], end + 1);
        }
        let start = self.at;
        while !self.ends_word(self.at) {
            self.at += 1;
            if text.as_bytes()[self.at - 1] == b'-'
                && let Some(end) = self.closing(self.at)
            {
                let word = [first, &text[start..self.at], &text[self.at + 1..end]].concat();
                self.at = end + 1;
                return word.into();
            }
        }
        match (first, &text[start..self.at]) {
            (whole, "") | ("", whole) => whole.into(),
            (first, rest) => [first, rest].concat().into(),
        }
    }

    fn bracket(&mut self, depth: usize) -> Read<Node<'a>> {
        let at = self.at;
        if depth == MOST_DEPTH {
            return Err(Fault { at, cause: format!("brackets are nested past the limit of {MOST_DEPTH}") });
        }
        self.at += 1;
        self.peek();
        let start = self.at;
        while !self.ends_word(self.at) {
            self.at += 1;
        }
        let mut node = Node { at, head: &self.text[start..self.at], ..Node::default() };
        if node.is("string_quote")
            && let Some(quote) = self.peek().filter(|&byte| byte.is_ascii() && !b"()".contains(&byte))
        {
            (self.quotes, self.unclosed_until, self.at) = ([quote; 2], [0; 2], self.at + 1);
        }
        loop {
            match self.peek() {
                Some(b'(') => node.nodes.push(self.bracket(depth + 1)?),
                Some(b')') => break,
                Some(_) => node.words.push(self.word()),
                None => return Err(node.fault("the file ends before this bracket is closed")),
            }
        }
        self.at += 1;
        Ok(node)
    }
}

/// Parses a file whose outermost bracket is `head`, and hands that to `read`.
pub(super) fn parse<T>(
    bytes: &[u8],
    head: &str,
    read: impl FnOnce(&Node<'_>, &str) -> Read<T>,
) -> Result<T, Error> {
    if bytes.len() > MOST_BYTES {
        return Err(Fault {
            at: 0,
            cause: format!("the file is past the limit of {} MiB", MOST_BYTES >> 20),
        }
        .locate(""));
    }
    // Older tools write part values in the system's code page, which is no reason to refuse a board.
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let mut words = Words { text, at: 0, quotes: *b"\"'", unclosed_until: [0; 2] };
    // Specctra's comments are lines that start with `#`.
    while words.peek() == Some(b'#') {
        words.at = text[words.at..].find('\n').map_or(text.len(), |end| words.at + end);
    }
    let root = if words.peek() == Some(b'(') {
        words.bracket(0)
    } else {
        Ok(Node { at: words.at, ..Node::default() })
    };
    let wrong_kind = |root: &Node<'_>| {
        let found = match root.head.to_ascii_lowercase().as_str() {
            "pcb" => "this is a design",
            "session" => "this is a session",
            "kicad_pcb" => "this is a KiCad board, which KiCad exports with File > Export > Specctra DSN",
            _ => "this is not a Specctra file",
        };
        Fault { at: root.at, cause: format!("expected ({head} ...), but {found}") }
    };
    root.and_then(|root| match (root.is(head), words.peek()) {
        (false, _) => Err(wrong_kind(&root)),
        (true, Some(b'(')) => Err(Fault {
            at: words.at,
            cause: format!("this comes after the end of ({head} ...), which a stray bracket closes"),
        }),
        (true, _) => read(&root, text),
    })
    .map_err(|fault| fault.locate(text))
}
