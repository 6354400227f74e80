//! Layout options: ELK's own, and those under `blockroute.`.

use blockroute::Crossings;
use blockroute::world::{Access, Rules, Sharing};
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::splice::Members;
use crate::{Error, json};

/// Rules that take the place of the graph's layout options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Overrides {
    /// The distance between edges. If absent, the root's `elk.spacing.edgeEdge`, or 10.
    pub spacing: Option<f64>,
    /// The distance between an edge and a node. If absent, the root's `elk.spacing.edgeNode`, or the
    /// spacing.
    pub node_spacing: Option<f64>,
    /// Whether edges may cross. If absent, the root's `blockroute.crossings`; without that they may.
    pub crossings: Option<Crossings>,
    /// [`Rules::min_spacing`]. If absent, the root's `blockroute.minSpacing`.
    pub min_spacing: Option<f64>,
    /// [`Rules::sharing`]. If absent, the root's `blockroute.sharing`.
    pub sharing: Option<Sharing>,
    /// [`Rules::containers`]. If absent, the root's `blockroute.containers`.
    pub containers: Option<Access>,
    /// [`Rules::straighten`]. If absent, the root's `blockroute.straighten`.
    pub straighten: Option<f64>,
    /// Whether every edge that has a route keeps it, as one with `elk.noLayout` does.
    pub keep_routes: Option<bool>,
}

/// The options of one element.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The element's kind and id, for messages.
    pub owner: (&'static str, &'a str),
    /// Its `layoutOptions`, and `properties`: the older name, which some tools fill with data of their own.
    pub maps: [Option<&'a RawValue>; 2],
}

pub fn refuse(kind: &'static str, id: &str, cause: impl Into<String>) -> Error {
    Error::Element { kind, id: id.into(), cause: cause.into() }
}

impl Settings<'_> {
    /// An option's text. Like ELK, this takes the full key of one of ELK's or its end from any dot
    /// on; but `edgeEdge` or `edgeNode` alone could be one of several.
    pub fn text(&self, key: &str) -> Option<String> {
        let mut maps = self.maps.into_iter().flatten().filter_map(|map| json::from_str(map.get()).ok());
        let value = maps.find_map(|Members(members)| {
            let full = if key.starts_with("elk.") { format!("org.eclipse.{key}") } else { key.to_owned() };
            let is_unique = key.starts_with("elk.") && !key.starts_with("elk.spacing.");
            let is_name = |name: &str| {
                let is_end =
                    full.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('.'));
                is_end && (is_unique || name.contains('.'))
            };
            let named = members.into_iter().filter(|(name, _)| is_name(name));
            named.max_by_key(|(name, _)| name.len()).map(|(_, value)| value.get())
        });
        let value = value.filter(|&value| value != "null")?;
        Some(serde_json::from_str::<String>(value).map_or_else(|_| value.into(), |text| text.trim().into()))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub fn refuse(&self, key: &str, text: &str, expected: &str) -> Error {
        refuse(self.owner.0, self.owner.1, format!("{key} is {text:?}, which is not {expected}"))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        self.text(key)
            .map(|text| decimal(&text).ok_or_else(|| self.refuse(key, &text, "a number")))
            .transpose()
    }

    /// An option that names a variant of `T`, in any letter case.
    pub fn choice<T: DeserializeOwned>(&self, key: &str, expected: &str) -> Result<Option<T>, Error> {
        let parse = |text: String| {
            let word = text.to_ascii_lowercase();
            T::deserialize(StrDeserializer::<serde_json::Error>::new(&word))
                .map_err(|_| self.refuse(key, &text, expected))
        };
        self.text(key).map(parse).transpose()
    }

    /// An option that lists points, as ELK writes them or as JSON.
    pub fn points(&self, key: &str, expected: &str) -> Result<Vec<[f64; 2]>, Error> {
        let Some(text) = self.text(key) else { return Ok(Vec::new()) };
        let words = text.split(|letter: char| "()[]{},;:\"xy".contains(letter) || letter.is_whitespace());
        match words.filter(|word| !word.is_empty()).map(decimal).collect::<Option<Vec<f64>>>() {
            Some(numbers) if numbers.len() % 2 == 0 => Ok(numbers.as_chunks().0.to_vec()),
            _ => Err(self.refuse(key, &text, expected)),
        }
    }

    /// An option that lists ids, with commas between them or as JSON.
    pub fn ids(&self, key: &str) -> Vec<String> {
        let text = self.text(key).unwrap_or_default();
        let ids =
            text.split(',').map(|id| id.trim_matches(|it: char| "[]\"".contains(it) || it.is_whitespace()));
        ids.filter(|id| !id.is_empty()).map(str::to_owned).collect()
    }
}

/// The rules of a graph, from its root's options.
pub fn rules(root: Settings, overrides: &Overrides) -> Result<Rules, Error> {
    let number = |given: Option<f64>, key: &str| given.map_or_else(|| root.number(key), |_| Ok(given));
    let mut rules = Rules::default();
    // ELK allows a spacing of 0, which would put edges on top of each other.
    let spacing = number(overrides.spacing, "elk.spacing.edgeEdge")?;
    rules.spacing = spacing.filter(|&spacing| spacing != 0.0).or(overrides.spacing).unwrap_or(rules.spacing);
    rules.margin = number(overrides.node_spacing, "elk.spacing.edgeNode")?;
    rules.min_spacing = number(overrides.min_spacing, "blockroute.minSpacing")?;
    rules.straighten = number(overrides.straighten, "blockroute.straighten")?.unwrap_or(rules.straighten);
    let crossings = root.choice("blockroute.crossings", "none or perpendicular")?;
    rules.crossings = overrides.crossings.or(crossings).unwrap_or(rules.crossings);
    let sharing = root.choice("blockroute.sharing", "port, signal or none")?;
    rules.sharing = overrides.sharing.or(sharing).unwrap_or(rules.sharing);
    let containers = root.choice("blockroute.containers", "open or closed")?;
    rules.containers = overrides.containers.or(containers).unwrap_or(rules.containers);
    // To ELK, a node that holds none is an obstacle, wherever it stands.
    rules.empty_cells = root.choice("blockroute.emptyCells", "open or closed")?.unwrap_or(Access::Closed);
    // ELK's `UNDEFINED` is none.
    rules.direction = root.choice("elk.direction", "").unwrap_or(None);
    Ok(rules)
}

/// A number as Java reads it. JSON's parser does the work, as a second one would add 12 KB to the npm package.
fn decimal(text: &str) -> Option<f64> {
    let (sign, rest) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (digits, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    let number: f64 = json::from_str(&format!("{whole}.{fraction}0e{exponent}")).ok()?;
    let is_plain = digits.contains(|c: char| c.is_ascii_digit()) && !digits.starts_with('-');
    is_plain.then_some(if sign == "-" { -number } else { number })
}
