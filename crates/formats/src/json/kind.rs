//! Tells the kinds of JSON file apart.

use std::fmt;

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

/// What a JSON file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A problem on a grid, perhaps with its routing.
    Problem,
    /// A routing on a grid.
    Routing,
    /// A diagram, perhaps with its drawing.
    Diagram,
    /// A diagram's wires.
    Drawing,
    /// An ELK graph.
    Graph,
    /// A graph as Graphviz writes it.
    Graphviz,
}

impl Kind {
    const ALL: [Self; 6] =
        [Self::Problem, Self::Routing, Self::Diagram, Self::Drawing, Self::Graph, Self::Graphviz];

    /// The kind of a file, by the first of its outermost keys that only one kind has. The start of the file will do.
    pub fn of(start: &str) -> Option<Self> {
        let mut found = None;
        // The text may break off, and is not read to its end.
        let _ = serde_json::Deserializer::from_str(start).deserialize_map(FirstMark(&mut found));
        found
    }

    /// Its name in a sentence, such as "an ELK graph".
    pub fn name(self) -> &'static str {
        match self {
            Self::Problem => "a problem",
            Self::Routing => "a routing",
            Self::Diagram => "a diagram",
            Self::Drawing => "a drawing",
            Self::Graph => "an ELK graph",
            Self::Graphviz => "a Graphviz graph",
        }
    }

    /// The outermost keys that give it away, the chief one first.
    pub(super) fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Problem => &["board", "nets", "blocks", "obstacles", "regions", "routing"],
            Self::Routing => &["routes"],
            Self::Diagram => &["shapes", "connections", "drawing"],
            Self::Drawing => &["wires"],
            Self::Graph => &["children", "edges"],
            Self::Graphviz => &["directed", "objects"],
        }
    }
}

struct FirstMark<'a>(&'a mut Option<Kind>);

impl<'de> Visitor<'de> for FirstMark<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while let Some(key) = keys.next_key::<String>()? {
            *self.0 = Kind::ALL.into_iter().find(|kind| kind.marks().contains(&key.as_str()));
            if self.0.is_some() {
                break;
            }
            keys.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
