//! The keys of ELK JSON that routing reads. All others are skipped here and kept by the writer.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// A node or a port.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an ELK node or port")]
pub struct Element<'a> {
    pub id: Option<Id>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    layout_options: Option<BTreeMap<String, Value>>,
    /// The older name of `layoutOptions`, which some tools fill with data of their own.
    properties: Option<Value>,
    #[serde(borrow)]
    pub children: Option<Vec<Element<'a>>>,
    #[serde(borrow)]
    pub ports: Option<Vec<Element<'a>>>,
    #[serde(borrow)]
    pub edges: Option<Vec<&'a RawValue>>,
}

impl Element<'_> {
    pub fn size(&self) -> [f64; 2] {
        [self.width, self.height].map(Option::unwrap_or_default)
    }

    /// A layout option's text. Like ELK, this takes the full key or its end from any dot on, if that
    /// keeps the last `least` parts.
    pub fn option(&self, key: &str, least: usize) -> Option<String> {
        let full = format!("org.eclipse.elk.{key}");
        let starts = [0].into_iter().chain(full.match_indices('.').map(|(dot, _)| dot + 1));
        let names = starts.map(|start| &full[start..]).filter(|name| name.split('.').count() >= least);
        let find = |name| self.layout_options.as_ref().and_then(|options| options.get(name));
        let value = names.clone().find_map(find).or_else(|| {
            let properties = self.properties.as_ref()?;
            names.clone().find_map(|name| properties.get(name))
        });
        value
            .filter(|value| !value.is_null())
            .map(|value| value.as_str().map_or(value.to_string(), |s| s.trim().into()))
    }
}

/// An edge, in either of its two forms.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an ELK edge")]
pub struct EdgeKeys {
    pub id: Id,
    pub sources: Option<Vec<Id>>,
    pub targets: Option<Vec<Id>>,
    pub source: Option<Id>,
    pub source_port: Option<Id>,
    pub target: Option<Id>,
    pub target_port: Option<Id>,
    pub container: Option<Id>,
}

/// A string or a whole number. It is looked up by its text and written back as it came.
#[derive(Clone)]
pub struct Id {
    pub text: String,
    number: Option<i128>,
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number {
            Some(number) => serializer.serialize_i128(number),
            None => serializer.serialize_str(&self.text),
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdVisitor)
    }
}

struct IdVisitor;

impl Visitor<'_> for IdVisitor {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an id, which is a string or a whole number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
        Ok(Id { text: text.into(), number: None })
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<Id, E> {
        Ok(Id { text: number.to_string(), number: Some(number) })
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Id, E> {
        self.visit_i128(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Id, E> {
        self.visit_i128(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Id, E> {
        if number.fract() != 0.0 {
            return Err(E::invalid_type(de::Unexpected::Float(number), &self));
        }
        self.visit_i128(number as i128)
    }
}

/// Where a slice of `text` starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
