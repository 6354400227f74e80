//! Brackets and words, with the bytes that each covers.

use std::borrow::Cow;
use std::ops::Range;

use blockroute_pcb::Point;

use crate::fault::{Fault, Read, brief};

/// The largest file, in bytes.
pub const MOST_BYTES: usize = 512 << 20;
/// The deepest nesting of brackets.
pub const MOST_DEPTH: usize = 64;

/// A word, or a bracket with all that follows it up to its end.
#[derive(Clone, Copy)]
struct Token {
    start: u32,
    end: u32,
    /// The token after it, and after all within it.
    next: u32,
}

/// A whole file. Its first token is a bracket round everything.
pub(super) struct Tree<'t> {
    text: &'t str,
    tokens: Vec<Token>,
}

/// Where a word that starts at some byte ends.
fn word_end(bytes: &[u8], start: usize) -> Read<usize> {
    if bytes[start] != b'"' {
        let ends = |byte: &u8| byte.is_ascii_whitespace() || b"()".contains(byte);
        return Ok(start + bytes[start..].iter().take_while(|byte| !ends(byte)).count());
    }
    let mut at = start + 1;
    loop {
        match bytes.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(byte) => at += 1 + usize::from(*byte == b'\\'),
            None => {
                return Err(Fault {
                    at: start,
                    cause: "the file ends before this quotation is closed".into(),
                });
            }
        }
    }
}

impl<'t> Tree<'t> {
    /// A line that starts with `#` is a comment.
    pub fn parse(text: &'t str) -> Read<Self> {
        if text.len() > MOST_BYTES {
            return Err(Fault {
                at: 0,
                cause: format!("the file is past the limit of {} MiB", MOST_BYTES >> 20),
            });
        }
        let bytes = text.as_bytes();
        let mut tree = Self { text, tokens: vec![Token { start: 0, end: bytes.len() as u32, next: 0 }] };
        let (mut open, mut at, mut starts_line) = (Vec::new(), 0, true);
        while let Some(&byte) = bytes.get(at) {
            let (start, count) = (at, tree.tokens.len() as u32);
            at += 1;
            match byte {
                _ if byte.is_ascii_whitespace() => {}
                b'#' if starts_line => {
                    at += bytes[at..].iter().take_while(|byte| !b"\r\n".contains(byte)).count()
                }
                b'(' if open.len() == MOST_DEPTH => {
                    return Err(Fault {
                        at: start,
                        cause: format!("brackets are nested past the limit of {MOST_DEPTH}"),
                    });
                }
                b'(' => {
                    open.push(count as usize);
                    tree.tokens.push(Token { start: start as u32, end: 0, next: count + 1 });
                }
                b')' => {
                    let first = open
                        .pop()
                        .ok_or_else(|| Fault { at: start, cause: "this bracket closes nothing".into() })?;
                    (tree.tokens[first].end, tree.tokens[first].next) = (at as u32, count);
                }
                _ => {
                    at = word_end(bytes, start)?;
                    tree.tokens.push(Token { start: start as u32, end: at as u32, next: count + 1 });
                }
            }
            starts_line = b"\r\n".contains(&byte) || starts_line && byte.is_ascii_whitespace();
        }
        tree.tokens[0].next = tree.tokens.len() as u32;
        if let Some(&last) = open.last() {
            tree.tokens[last].next = tree.tokens.len() as u32;
            return Err(
                Node { tree: &tree, index: last as u32 }.fault("the file ends before this bracket is closed")
            );
        }
        Ok(tree)
    }

    /// The brackets and words of the top level.
    pub fn top(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        Node { tree: self, index: 0 }.children()
    }
}

/// A bracket or a word.
#[derive(Clone, Copy)]
pub(super) struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    pub fn span(self) -> Range<usize> {
        let token = self.tree.tokens[self.index as usize];
        token.start as usize..token.end as usize
    }

    fn starts_with(self, byte: u8) -> bool {
        self.tree.text.as_bytes().get(self.span().start) == Some(&byte)
    }

    pub fn is_bracket(self) -> bool {
        self.starts_with(b'(')
    }

    pub fn is_quoted(self) -> bool {
        self.starts_with(b'"')
    }

    /// As the file has it.
    pub fn source(self) -> &'t str {
        self.tree.text.get(self.span()).unwrap_or_default()
    }

    /// A word without its quotes and escapes.
    pub fn text(self) -> Cow<'t, str> {
        let source = self.source();
        let inner = if self.is_quoted() { &source[1..source.len() - 1] } else { source };
        if !self.is_quoted() || !inner.contains('\\') {
            return inner.into();
        }
        let (mut text, mut chars) = (String::new(), inner.chars());
        while let Some(c) = chars.next() {
            match if c == '\\' { chars.next().ok_or(c) } else { Err(c) } {
                Ok('n') => text.push('\n'),
                Ok('r') => text.push('\r'),
                Ok('t') => text.push('\t'),
                Ok(c @ ('"' | '\\')) | Err(c) => text.push(c),
                Ok(other) => text.extend(['\\', other]),
            }
        }
        text.into()
    }

    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (tree, end) = (self.tree, self.tree.tokens[self.index as usize].next);
        let within = move |index: u32| (index < end).then_some(index);
        std::iter::successors(within(self.index + 1), move |&index| within(tree.tokens[index as usize].next))
            .map(move |index| Self { tree, index })
    }

    /// A bracket's keyword.
    pub fn head(self) -> &'t str {
        self.children().next().filter(|first| !first.is_bracket()).map_or("", Self::source)
    }

    /// The words after the keyword.
    pub fn words(self) -> impl Iterator<Item = Self> + Clone {
        self.children().skip(1).filter(|child| !child.is_bracket())
    }

    pub fn brackets(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.is_bracket())
    }

    pub fn all(self, head: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.brackets().filter(move |child| child.head() == head)
    }

    pub fn one(self, head: &'static str) -> Option<Self> {
        self.all(head).next()
    }

    pub fn need(self, head: &'static str) -> Read<Self> {
        self.one(head).ok_or_else(|| self.fault(format_args!("({head} ...) is missing")))
    }

    /// A word, or nothing.
    pub fn word(self, index: usize) -> Cow<'t, str> {
        self.words().nth(index).map(Self::text).unwrap_or_default()
    }

    /// The first word of an inner bracket, or nothing.
    pub fn value(self, head: &'static str) -> Cow<'t, str> {
        self.one(head).map(|inner| inner.word(0)).unwrap_or_default()
    }

    /// Whether a flag is set: as a bare word, as `(flag)` or as `(flag yes)`.
    pub fn has(self, flag: &'static str) -> bool {
        self.words().any(|word| word.source() == flag)
            || self.one(flag).is_some_and(|inner| matches!(&*inner.word(0), "" | "yes" | "true"))
    }

    pub fn fault(self, cause: impl std::fmt::Display) -> Fault {
        Fault { at: self.span().start, cause: format!("in ({} ...): {cause}", brief(self.head())) }
    }

    /// A word as a number. None is so large that sums of them lose their precision.
    pub fn number(self, index: usize) -> Read<f64> {
        let word = self.words().nth(index).ok_or_else(|| self.fault("a number is missing"))?.text();
        let number = word.parse().ok().filter(|number: &f64| number.abs() < 1e10);
        number.ok_or_else(|| self.fault(format_args!("{:?} is not a number in range", brief(&word))))
    }

    /// The number in an inner bracket, if there is one.
    pub fn optional(self, head: &'static str) -> Read<Option<f64>> {
        self.one(head).map(|inner| inner.number(0)).transpose()
    }

    pub fn xy(self) -> Read<Point> {
        let point = Point::new(self.number(0)?, self.number(1)?);
        let is_near = point.x.abs().max(point.y.abs()) <= blockroute_pcb::limits::COORDINATE;
        if is_near { Ok(point) } else { Err(self.fault("it lies too far from the origin")) }
    }

    /// The point in an inner bracket.
    pub fn point(self, head: &'static str) -> Read<Point> {
        self.need(head)?.xy()
    }

    /// Its `uuid`, which KiCad 6 and 7 call `tstamp` or `id`.
    pub fn id(self) -> Cow<'t, str> {
        ["uuid", "tstamp", "id"]
            .into_iter()
            .find_map(|head| self.one(head))
            .map(|id| id.word(0))
            .unwrap_or_default()
    }
}
