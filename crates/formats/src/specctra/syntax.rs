//! Brackets and words.

use std::borrow::Cow;

use super::unit::Unit;
use crate::Error;
pub(super) use crate::fault::{Fault, Read, brief};

/// The largest file, in bytes.
pub const MOST_BYTES: usize = 64 << 20;
/// The deepest nesting of brackets.
pub const MOST_DEPTH: usize = 64;

/// What text that is copied from a page has in place of spaces.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
/// The inch marks that one quotation may hold.
const MOST_INCH_MARKS: usize = 4;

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

    /// All the words, for a bracket that has a name and no other word.
    pub fn name(&self, what: &str) -> Read<String> {
        self.word(0, what).map(|_| self.words.join(" "))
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

struct Words<'a> {
    text: &'a str,
    at: usize,
    quotes: [u8; 2],
    /// For each quote, where a search for it ran into the end of a line.
    unclosed_until: [usize; 2],
}

impl<'a> Words<'a> {
    fn is_blank(&self, at: usize) -> bool {
        let rest = self.text.as_bytes().get(at..).unwrap_or_default();
        rest.first().is_some_and(u8::is_ascii_whitespace) || rest.starts_with(NO_BREAK_SPACE)
    }

    /// The first byte of the next word or bracket. A comment runs from a `#` to the end of its line. That
    /// `#` is the first thing on the line, or stands alone after a bracket: any other is part of a name.
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        let ends_line = |byte: &u8| b"\r\n".contains(byte);
        let (mut starts_line, follows_bracket) = (self.at == 0, bytes[..self.at].ends_with(b")"));
        loop {
            let byte = *bytes.get(self.at)?;
            if self.is_blank(self.at) {
                starts_line |= ends_line(&byte);
                self.at += if byte.is_ascii() { 1 } else { NO_BREAK_SPACE.len() };
            } else if byte == b'#' && (starts_line || follows_bracket && self.ends_word(self.at + 1)) {
                self.at += bytes[self.at..].iter().take_while(|byte| !ends_line(byte)).count();
            } else {
                return Some(byte);
            }
        }
    }

    fn ends_word(&self, at: usize) -> bool {
        self.is_blank(at) || self.text.as_bytes().get(at).is_none_or(|byte| b"()".contains(byte))
    }

    /// Where a quotation ends that seems to close at `end`. Tools do not escape an inch mark, as in
    /// `"Header (0.1" pitch)"`, so a quote after a digit gives way to a later one that can only close.
    fn past_inch_marks(&self, start: usize, mut end: usize) -> usize {
        let (bytes, mut mark) = (self.text.as_bytes(), end);
        let is_balanced = |inner: &[u8]| {
            let nest = |depth: usize, byte: &u8| match byte {
                b'(' => Some(depth + 1),
                b')' => depth.checked_sub(1),
                _ => Some(depth),
            };
            inner.iter().try_fold(0, nest) == Some(0)
        };
        for _ in 0..MOST_INCH_MARKS {
            let between = bytes[mark + 1..].iter().take_while(|&&byte| byte != bytes[start] && byte != b'\n');
            let next = mark + 1 + between.count();
            let may_open = self.is_blank(next - 1) || self.is_blank(next - 2) && !bytes[next - 2].is_ascii();
            if !bytes[mark - 1].is_ascii_digit()
                || bytes.get(next) != Some(&bytes[start])
                || may_open
                || b"(-".contains(&bytes[next - 1])
            {
                break;
            }
            mark = next;
            end = if self.ends_word(next + 1) && is_balanced(&bytes[start..next]) { next } else { end };
        }
        end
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
        Some(self.past_inch_marks(at, end))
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
    let root = if words.peek() == Some(b'(') {
        words.bracket(0)
    } else {
        Ok(Node { at: words.at, ..Node::default() })
    };
    let wrong_kind = |root: &Node<'_>| {
        let found = match root.head.to_ascii_lowercase().as_str() {
            "pcb" => "this is a design",
            "session" => "this is a session",
            "rules" => "this is a rules file",
            "kicad_pcb" => "this is a KiCad board, which is named *.kicad_pcb",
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
