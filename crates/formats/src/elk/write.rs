//! Splices new routes into the graph's text, so that everything else stays as it was written.

use std::collections::HashMap;
use std::fmt;

use blockroute::world::{Drawing, Point, Wire};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::to_string;
use serde_json::value::RawValue;

use super::graph::{Edge, Graph};
use super::sections::sections;
use super::syntax::{Id, offset};

/// The keys that describe a route, and so are stale once the edge is routed again.
const ROUTE_KEYS: [&str; 5] = ["sections", "junctionPoints", "sourcePoint", "targetPoint", "bendPoints"];

pub fn with_sections(text: &str, graph: &Graph, drawing: &Drawing) -> serde_json::Result<String> {
    let wires: HashMap<&str, &Wire> = drawing.wires.iter().map(|wire| (&*wire.connection, wire)).collect();
    let (mut out, mut copied) = (String::with_capacity(2 * text.len()), 0);
    for edge in &graph.edges {
        let start = offset(text, edge.text);
        out += &text[copied..start];
        write_edge(&mut out, edge, wires.get(&*edge.id.text).copied())?;
        copied = start + edge.text.len();
    }
    Ok(out + &text[copied..])
}

fn write_edge(out: &mut String, edge: &Edge, wire: Option<&Wire>) -> serde_json::Result<()> {
    let Members(members) = serde_json::from_str(edge.text)?;
    let is_legacy = members.iter().any(|(key, _)| ROUTE_KEYS[2..].contains(&key.as_str()));
    let mut fresh = wire.map(|wire| route_members(edge, wire, is_legacy)).transpose()?.unwrap_or_default();
    // A member's lead is the text before its value, without the brace or comma that it starts with.
    let (mut read, mut opener, mut indent) = (0, '{', "");
    for (key, value) in &members {
        let start = offset(edge.text, value.get());
        let lead = edge.text[read..start].split_once(['{', ',']).map_or("", |(_, lead)| lead);
        read = start + value.get().len();
        indent = &lead[..lead.len() - lead.trim_start().len()];
        let replacement = fresh.iter().position(|(name, _)| name == key).map(|index| fresh.remove(index).1);
        if replacement.is_some() || !ROUTE_KEYS.contains(&key.as_str()) {
            out.push(std::mem::replace(&mut opener, ','));
            *out += lead;
            *out += replacement.as_deref().unwrap_or(value.get());
        }
    }
    let colon = if indent.is_empty() { ":" } else { ": " };
    out.extend(fresh.iter().map(|(key, value)| format!(",{indent}\"{key}\"{colon}{value}")));
    *out += &edge.text[read..];
    Ok(())
}

fn route_members(
    edge: &Edge,
    wire: &Wire,
    is_legacy: bool,
) -> serde_json::Result<Vec<(&'static str, String)>> {
    let local = |&[x, y]: &Point| Place { x: Number(x - edge.origin[0]), y: Number(y - edge.origin[1]) };
    let name = |index: &usize| format!("{}_s{index}", edge.id.text);
    let sections: Vec<_> = (sections(edge, wire).iter().enumerate())
        .map(|(index, section)| {
            let last = section.points.len() - 1;
            let [incoming_shape, outgoing_shape] =
                section.shapes.map(|end| end.map(|end| &edge.ends[end].id));
            let [incoming_sections, outgoing_sections] =
                section.neighbours.each_ref().map(|sections| sections.iter().map(name).collect());
            SectionKeys {
                id: name(&index),
                start_point: local(&section.points[0]),
                end_point: local(&section.points[last]),
                bend_points: section.points[1..last].iter().map(local).collect(),
                incoming_shape,
                outgoing_shape,
                incoming_sections,
                outgoing_sections,
            }
        })
        .collect();
    let mut members = vec![("sections", to_string(&sections)?)];
    if !wire.junctions.is_empty() {
        members.push(("junctionPoints", to_string(&wire.junctions.iter().map(local).collect::<Vec<_>>())?));
    }
    if let (true, [only]) = (is_legacy, &sections[..]) {
        members.push(("sourcePoint", to_string(&only.start_point)?));
        members.push(("targetPoint", to_string(&only.end_point)?));
        members.push(("bendPoints", to_string(&only.bend_points)?));
    }
    if let Some(container) = edge.container {
        members.push(("container", to_string(container)?));
    }
    Ok(members)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SectionKeys<'a> {
    id: String,
    start_point: Place,
    end_point: Place,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bend_points: Vec<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    incoming_shape: Option<&'a Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outgoing_shape: Option<&'a Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incoming_sections: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outgoing_sections: Vec<String>,
}

#[derive(Serialize)]
struct Place {
    x: Number,
    y: Number,
}

/// Written without a fraction where it is whole, as JavaScript does.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// An object's keys in their order, each with its value's text.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an ELK edge")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
