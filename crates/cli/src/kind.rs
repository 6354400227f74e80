//! A kind of generated board, as `generate` and `bench` take it.

use anyhow::Result;
use blockroute::{Kind, Problem, Routing};

#[derive(Clone, Copy)]
pub struct Sample {
    name: &'static str,
    kind: Kind,
    nets: u32,
}

impl Sample {
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.iter().map(|&(name, kind, nets)| Self { name, kind, nets })
    }

    /// Reads `KIND` or `KIND:NETS`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, nets) = text.split_once(':').map_or((text, None), |(name, nets)| (name, Some(nets)));
        let names = || Vec::from_iter(Self::all().map(|it| it.name)).join(", ");
        let usual = Self::all()
            .find(|it| it.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("expected one of {}", names()))?;
        let nets = nets
            .map_or(Ok(usual.nets), str::parse)
            .map_err(|_| "expected a number of nets after the colon")?;
        Ok(Self { nets, ..usual })
    }

    pub fn name(self) -> String {
        format!("{}:{}", self.name, self.nets)
    }

    pub fn generate(self, seed: u64) -> Result<(Problem, Option<Routing>)> {
        Ok(self.kind.generate(self.nets, seed)?)
    }
}
