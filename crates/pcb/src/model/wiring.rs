//! Tracks and vias.

use crate::geometry::Point;

/// The tracks and vias of a board.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wiring {
    /// The tracks.
    pub tracks: Vec<Track>,
    /// The vias.
    pub vias: Vec<Via>,
}

/// How firmly the designer holds a track or via in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hold {
    /// It may be ripped up if [`Settings::reroute`](crate::Settings::reroute) is set.
    #[default]
    Free,
    /// It always stays.
    Protected,
    /// It always stays, and the CAD tool keeps it even if a session leaves it out.
    Fixed,
}

/// A line of copper with round ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// Its net, if it has one.
    pub net: Option<usize>,
    /// Its layer.
    pub layer: usize,
    /// Its width.
    pub width: f64,
    /// Its ends and corners.
    pub points: Vec<Point>,
    /// Whether it may be ripped up.
    pub hold: Hold,
}

impl Track {
    /// An unprotected track.
    pub fn new(
        net: Option<usize>,
        layer: usize,
        width: f64,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        Self { net, layer, width, points: points.into_iter().map(Into::into).collect(), hold: Hold::Free }
    }

    /// The length of its centre line.
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// A plated hole that joins layers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Via {
    /// Its net, if it has one.
    pub net: Option<usize>,
    /// Its padstack.
    pub padstack: usize,
    /// Its centre.
    pub at: Point,
    /// Whether it may be ripped up.
    pub hold: Hold,
}

impl Via {
    /// An unprotected via.
    pub fn new(net: Option<usize>, padstack: usize, at: impl Into<Point>) -> Self {
        Self { net, padstack, at: at.into(), hold: Hold::Free }
    }
}
