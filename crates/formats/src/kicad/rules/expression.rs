//! The language of a rule's condition.

use blockroute_pcb::Side;

use crate::fault::brief;

/// Bounds the recursion of all that walks an expression.
const MOST_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Plus,
    Minus,
    Times,
    Over,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expression {
    /// A length is in millimetres.
    Number(f64),
    Text(String),
    /// Its name is in lower case. Without a side, it is `L`, or something of `AB`.
    Property(Option<Side>, String),
    Call(Option<Side>, String, Vec<String>),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

/// The operators between values, from the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 4] = [
    &[
        ("<=", Operator::LessOrEqual),
        (">=", Operator::GreaterOrEqual),
        ("<", Operator::Less),
        (">", Operator::Greater),
    ],
    &[("==", Operator::Equal), ("!=", Operator::Unequal)],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
    &[("*", Operator::Times), ("/", Operator::Over)],
];
const UNITS: [(&str, f64); 7] = [
    ("mm", 1.0),
    ("mil", 0.0254),
    ("in", 25.4),
    ("um", 0.001),
    ("deg", 1.0),
    ("fs", f64::NAN),
    ("ps", f64::NAN),
];

type Parsed = Result<Expression, String>;

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let taken;
        (taken, self.rest) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
        taken
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim() {
            "" => format!("{wanted} is missing at the end"),
            rest => format!("expected {wanted} at {:?}", brief(rest)),
        }
    }

    fn deeper(&mut self) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            Err(format!("it is nested past the limit of {MOST_DEPTH}"))
        } else {
            Ok(())
        }
    }

    fn list(
        &mut self,
        between: &str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.take(between) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.swap_remove(0) } else { join(parts) })
    }

    /// In KiCad, `||` binds more tightly than `&&`.
    fn whole(&mut self) -> Parsed {
        self.list(
            "&&",
            |parser| parser.list("||", |parser| parser.binary(0), Expression::Any),
            Expression::All,
        )
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = LEVELS.get(level) else { return self.value() };
        let (depth, mut left) = (self.depth, self.binary(level + 1)?);
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.take(token)) {
            self.deeper()?;
            left = Expression::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        self.depth = depth;
        Ok(left)
    }

    /// The rest of a quotation.
    fn quoted(&mut self) -> Result<String, String> {
        let mut ends = self.rest.match_indices('\'').filter(|(at, _)| !self.rest[..*at].ends_with('\\'));
        let (end, _) = ends.next().ok_or("a quotation is not closed")?;
        let text = self.rest[..end].replace("\\'", "'");
        self.rest = &self.rest[end + 1..];
        Ok(text)
    }

    fn number(&mut self) -> Parsed {
        let digits = self.take_while(|c| c.is_ascii_digit() || c == '.' || c == ',').replace(',', ".");
        let number: f64 = digits.parse().map_err(|_| format!("{:?} is not a number", brief(&digits)))?;
        match self.take_while(char::is_alphabetic) {
            "" => Ok(Expression::Number(number)),
            unit => match UNITS.iter().find(|known| known.0.eq_ignore_ascii_case(unit)) {
                Some((_, size)) => Ok(Expression::Number((number * size * 1e6).round() / 1e6)),
                None => Err(format!("the unit {:?} is not known", brief(unit))),
            },
        }
    }

    fn name(&mut self) -> Parsed {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let path = self.take_while(is_letter);
        let (side, name) = match path.split_once('.') {
            Some(("A", name)) => (Some(Side::A), name),
            Some(("B", name)) => (Some(Side::B), name),
            Some(("AB", name)) => (None, name),
            None if path == "L" => (None, "layer"),
            None if path == "null" => return Ok(Expression::Property(None, "null".into())),
            _ if path.is_empty() => return Err(self.unexpected("a value")),
            _ => return Err(format!("{:?} does not start with A., B. or AB.", brief(path))),
        };
        if !self.take("(") {
            return Ok(Expression::Property(side, name.to_lowercase()));
        }
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !((arguments.is_empty() || self.take(",")) && self.take("'")) {
                return Err(self.unexpected("a name in single quotes"));
            }
            arguments.push(self.quoted()?);
        }
        Ok(Expression::Call(side, name.to_lowercase(), arguments))
    }

    fn value(&mut self) -> Parsed {
        self.deeper()?;
        let value = if self.take("!") {
            Expression::Not(Box::new(self.value()?))
        } else if self.take("-") {
            Expression::Binary(Operator::Minus, Box::new([Expression::Number(0.0), self.value()?]))
        } else if self.take("(") {
            let inner = self.whole()?;
            if self.take(")") { inner } else { return Err(self.unexpected("a closing bracket")) }
        } else if self.take("'") {
            Expression::Text(self.quoted()?)
        } else if self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?
        } else {
            self.name()?
        };
        self.depth -= 1;
        Ok(value)
    }
}

impl Expression {
    /// An empty text always holds.
    pub fn parse(text: &str) -> Parsed {
        if text.trim().is_empty() {
            return Ok(Self::All(Vec::new()));
        }
        let mut parser = Parser { rest: text, depth: 0 };
        let whole = parser.whole()?;
        if parser.rest.trim().is_empty() { Ok(whole) } else { Err(parser.unexpected("an operator")) }
    }

    /// Its properties and calls, each with its side.
    pub fn names(&self) -> Vec<(Option<Side>, &str)> {
        match self {
            Self::Number(_) | Self::Text(_) => Vec::new(),
            Self::Property(side, name) | Self::Call(side, name, _) => vec![(*side, name)],
            Self::Not(inner) => inner.names(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
            Self::Binary(_, parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}
