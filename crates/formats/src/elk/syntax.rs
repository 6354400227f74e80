//! The keys of ELK JSON that routing reads. All others are skipped here and kept by the writer.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::options::Settings;
use crate::json;

/// A node or a port.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an ELK node or port")]
pub struct Element<'a> {
    pub id: Option<Id>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(borrow)]
    layout_options: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow)]
    pub children: Option<Vec<Element<'a>>>,
    #[serde(borrow)]
    pub ports: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    pub labels: Option<&'a RawValue>,
    #[serde(borrow)]
    pub edges: Option<Vec<&'a RawValue>>,
}

impl Element<'_> {
    pub fn size(&self) -> [f64; 2] {
        [self.width, self.height].map(Option::unwrap_or_default)
    }

    pub fn is_placed(&self) -> bool {
        self.x.is_some() || self.y.is_some()
    }

    pub fn name(&self) -> &str {
        self.id.as_ref().map_or("", |id| &id.text)
    }

    pub fn settings(&self, kind: &'static str) -> Settings<'_> {
        Settings { owner: (kind, self.name()), maps: [self.layout_options, self.properties] }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Label<'a> {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    layout_options: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
}

impl Label<'_> {
    pub fn text(&self) -> Option<String> {
        json::from_str(self.text?.get()).ok()
    }

    fn is_sized(&self) -> bool {
        self.width > 0.0 && self.height > 0.0
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings { owner: ("label", ""), maps: [self.layout_options, self.properties] }
    }
}

/// The labels that have a size, each with its JSON.
pub fn labels(list: Option<&RawValue>) -> Vec<(Label<'_>, &str)> {
    let mut labels = all_labels(list);
    labels.retain(|(label, _)| label.is_sized());
    labels
}

/// The texts of the labels that have none, a line for each.
pub fn loose_text(list: Option<&RawValue>) -> Option<String> {
    let texts = all_labels(list).into_iter().filter(|it| !it.0.is_sized()).filter_map(|it| it.0.text());
    texts.reduce(|all, text| all + "\n" + &text)
}

/// Anything else under `labels` is the user's own.
fn all_labels(list: Option<&RawValue>) -> Vec<(Label<'_>, &str)> {
    let texts: Vec<&RawValue> = list.and_then(|list| json::from_str(list.get()).ok()).unwrap_or_default();
    let objects = texts.into_iter().map(RawValue::get).filter(|text| text.starts_with('{'));
    objects.filter_map(|text| Some((json::from_str(text).ok()?, text))).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Section {
    pub start_point: Option<Place>,
    pub bend_points: Option<Vec<Place>>,
    pub end_point: Option<Place>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Place {
    #[serde(serialize_with = "as_javascript")]
    pub x: f64,
    #[serde(serialize_with = "as_javascript")]
    pub y: f64,
}

/// Writes a whole number without a fraction.
fn as_javascript<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

/// An edge, in either of its two forms.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an ELK edge")]
pub struct EdgeKeys<'a> {
    pub id: Id,
    pub sources: Option<Vec<Id>>,
    pub targets: Option<Vec<Id>>,
    pub source: Option<Id>,
    pub source_port: Option<Id>,
    pub target: Option<Id>,
    pub target_port: Option<Id>,
    pub container: Option<Id>,
    #[serde(borrow)]
    pub labels: Option<&'a RawValue>,
    pub sections: Option<&'a RawValue>,
    pub source_point: Option<&'a RawValue>,
    pub bend_points: Option<&'a RawValue>,
    pub target_point: Option<&'a RawValue>,
    pub junction_points: Option<&'a RawValue>,
    #[serde(rename = "blockroute.unrouted")]
    pub unrouted: Option<&'a RawValue>,
    #[serde(borrow)]
    layout_options: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
}

impl EdgeKeys<'_> {
    pub fn settings(&self) -> Settings<'_> {
        Settings { owner: ("edge", &self.id.text), maps: [self.layout_options, self.properties] }
    }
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
