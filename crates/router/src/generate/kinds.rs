//! Boards of the kinds that users bring, at any size.

use fastrand::Rng;

use super::canvas::Canvas;
use super::lone_layer::{comb, door, nested, shuffled};
use super::ordered::{ball_grid, bus, channel, memory_bus, switchbox, wrap};
use super::recipe::{counted, within};
use super::scattered::{
    clock, crowded, diagram, long, long_crossing, long_region, long_waypoint, maze, rent,
};
use crate::limits;
use crate::model::{Error, Problem, Routing};

/// A kind of board, each hard in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Pairs anywhere on two layers.
    Long,
    /// The same on at least 4,000 x 4,000 cells, among large obstacles.
    Sparse,
    /// Mostly short pairs and a few very long ones, as on a chip, on two layers.
    Rent2,
    /// The same on four layers.
    Rent4,
    /// The same on two layers with a clearance of 1.
    Clearance1,
    /// The same with a clearance of 2.
    Clearance2,
    /// One bus on one layer, through a winding passage.
    Bus,
    /// One bus on one layer, between the far sides of two blocks.
    Wrap,
    /// One net with many terminals.
    Clock,
    /// The same signal as pairs from its source.
    ClockPairs,
    /// A ball grid whose pins escape to two connectors.
    Bga,
    /// Pins along the top and bottom of a channel with no row to spare.
    Channel,
    /// Pins along all four edges, with one row and one column for each net.
    Switchbox,
    /// Pairs that wind through a maze.
    Maze,
    /// More pairs than fit.
    Crowded,
    /// Blocks joined by wires that may cross.
    Diagram,
    /// Pairs in one row on one layer, each within the last.
    Nested,
    /// Pairs on one layer that all pass one door.
    Door,
    /// Lines that visit the same port of eight chips.
    Membus,
    /// A bus in a random order, on one layer with crossings.
    Shuffled,
    /// Pairs anywhere on one layer with crossings.
    LongCrossing,
    /// Pairs anywhere on two layers, with a dear region in the middle.
    LongRegion,
    /// Pairs anywhere on two layers, each with a waypoint.
    LongWaypoint,
    /// Two nets of many pins on one layer, in rows that take turns.
    Comb,
}

impl Kind {
    /// Each kind under its name on the command line, with a number of nets that shows what is hard about it.
    pub const ALL: &[(&str, Self, u32)] = &[
        ("long", Self::Long, 1000),
        ("sparse", Self::Sparse, 100),
        ("rent2", Self::Rent2, 20_000),
        ("rent4", Self::Rent4, 20_000),
        ("clearance1", Self::Clearance1, 20_000),
        ("clearance2", Self::Clearance2, 2000),
        ("bus", Self::Bus, 200),
        ("wrap", Self::Wrap, 320),
        ("clock", Self::Clock, 10_000),
        ("clock-pairs", Self::ClockPairs, 10_000),
        ("bga", Self::Bga, 2500),
        ("channel", Self::Channel, 2000),
        ("switchbox", Self::Switchbox, 640),
        ("maze", Self::Maze, 2000),
        ("crowded", Self::Crowded, 200),
        ("diagram", Self::Diagram, 1000),
        ("nested", Self::Nested, 500),
        ("door", Self::Door, 200),
        ("membus", Self::Membus, 128),
        ("shuffled", Self::Shuffled, 320),
        ("long-crossing", Self::LongCrossing, 500),
        ("long-region", Self::LongRegion, 1000),
        ("long-waypoint", Self::LongWaypoint, 1000),
        ("comb", Self::Comb, 4000),
    ];

    /// Makes a problem of about this many nets, or pins for a clock or a comb, and the routing that it was cut
    /// from. Clocks, crowded boards and diagrams have none. The same arguments give the same board.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if the board would be past the [limits](crate::limits).
    pub fn generate(self, nets: u32, seed: u64) -> Result<(Problem, Option<Routing>), Error> {
        within("the number of nets", nets, 1, limits::ITEMS as u32)?;
        let (nets, rng) = (nets as i32, &mut Rng::with_seed(seed));
        let Canvas { problem, routes } = match self {
            Self::Long => long(nets, 2 * nets, 0, rng),
            Self::Sparse => long(nets, (2 * nets).max(4000), 300, rng),
            Self::Rent2 => rent(nets, 2, 0, rng),
            Self::Rent4 => rent(nets, 4, 0, rng),
            Self::Clearance1 => rent(nets, 2, 1, rng),
            Self::Clearance2 => rent(nets, 2, 2, rng),
            Self::Bus => bus(nets),
            Self::Wrap => wrap(nets),
            Self::Clock => clock(nets, usize::MAX, rng),
            Self::ClockPairs => clock(nets, 1, rng),
            Self::Bga => ball_grid(nets),
            Self::Channel => channel(nets, rng),
            Self::Switchbox => switchbox(nets, rng),
            Self::Maze => maze(nets, rng),
            Self::Crowded => crowded(nets, rng),
            Self::Diagram => diagram(nets, rng),
            Self::Nested => nested(nets),
            Self::Door => door(nets),
            Self::Membus => memory_bus(nets),
            Self::Shuffled => shuffled(nets, rng),
            Self::LongCrossing => long_crossing(nets, rng),
            Self::LongRegion => long_region(nets, rng),
            Self::LongWaypoint => long_waypoint(nets, rng),
            Self::Comb => comb(nets),
        }?;
        let planted = (!routes.is_empty()).then(|| counted(&problem, routes));
        Ok((problem, planted))
    }
}
