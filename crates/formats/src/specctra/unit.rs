//! Units of length.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub name: &'static str,
    pub millimetres: f64,
}

impl Unit {
    pub const INCH: Self = Self { name: "inch", millimetres: 25.4 };

    pub fn named(name: &str) -> Option<Self> {
        let units = [("um", 0.001), ("mm", 1.0), ("cm", 10.0), ("mil", 0.0254), ("inch", 25.4)];
        let (name, millimetres) = units.into_iter().find(|unit| unit.0.eq_ignore_ascii_case(name))?;
        Some(Self { name, millimetres })
    }
}
