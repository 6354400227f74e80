//! Where one signal's planned wire may lie, and what it pays there.

use blockroute_search::Cost;

use super::bitmap::{STRIP, bits_between};
use super::exceptions::Exceptions;
use super::line::{Line, flat_line, lines, path_toll};
use super::occupancy::{Map, Occupancy};
use crate::geometry::{Cell, Point, Rect};
use crate::rules::STEP;
use crate::wire::Path;

/// The board as a signal sees it. Nothing is changed for that, so many signals can look at once.
pub(super) struct Sight<'a> {
    pub occupancy: &'a Occupancy,
    pub exceptions: &'a Exceptions,
}

impl Sight<'_> {
    /// The numbers of a path's cells at which a wire cannot be.
    pub fn closed_cells(&self, path: &Path) -> Vec<usize> {
        let mut closed = Vec::new();
        for leg in path.legs() {
            let Some(line) = flat_line(leg) else {
                closed.extend((leg.first..=leg.last).filter(|&at| !self.can_end(leg.cell(at))));
                continue;
            };
            self.find_closed(line, |word, mut bits| {
                while bits != 0 {
                    closed.push(
                        leg.first
                            + (64 * word + bits.trailing_zeros() as i32).abs_diff(line.ends[0]) as usize,
                    );
                    bits &= bits - 1;
                }
                None::<()>
            });
            if self.occupancy.footprint.is_crossable {
                closed.extend([leg.first, leg.last].into_iter().filter(|&at| !self.can_end(leg.cell(at))));
            }
        }
        closed
    }

    /// Hands `test` each word of a line that has closed cells, from the first end on, until it gives something.
    #[inline(always)]
    fn find_closed<T>(&self, line: Line, mut test: impl FnMut(i32, u64) -> Option<T>) -> Option<T> {
        let ([from, to], sign) = (line.ends, if line.ends[0] <= line.ends[1] { 1 } else { -1 });
        let (mut word, last) = (from / 64, to / 64);
        // The first and the last word of a strip, in the line's direction.
        let [entry, exit] = if sign > 0 { [0, STRIP - 1] } else { [STRIP - 1, 0] };
        while (last - word) * sign >= 0 {
            if word != last && (word % STRIP == entry || word == from / 64) && self.is_void(line, word) {
                word += exit - word % STRIP;
            } else {
                let wanted = bits_between(word, from.min(to), from.max(to));
                let bits = self.solid(line, word, wanted) | self.claimed(line, word, wanted);
                if let Some(found) = (bits != 0).then(|| test(word, bits)).flatten() {
                    return Some(found);
                }
            }
            word += sign;
        }
        None
    }

    /// Whether it is plain that nothing closes the strip of a line that holds a word.
    fn is_void(&self, line: Line, word: i32) -> bool {
        let reach = self.occupancy.footprint.reach as i32;
        let is_void = |map: Map, lane: i32, word: i32| {
            self.occupancy.map(map).is_void(line.layer, line.axis, lane, word)
        };
        let is_unclaimed =
            |lane: i32, word: i32| is_void(Map::Claims, lane, word) && is_void(Map::Ports, lane, word);
        (line.lane..line.lane + reach + 1).all(|lane| {
            is_unclaimed(lane, word) && (reach == 0 || is_unclaimed(lane, (word | (STRIP - 1)) + 1))
        }) && is_void(Map::Solids, line.lane, word)
            && is_void(Map::Fences, line.lane, word)
            && !self.exceptions.adds
    }

    #[inline(always)]
    fn read(&self, map: Map, line: Line, word: i32, wanted: u64) -> u64 {
        match self.occupancy.map(map).word(line.layer, line.axis, line.lane, word, wanted) {
            0 if map != Map::Claims || !self.exceptions.adds => 0,
            bits if map == Map::Solids => bits,
            bits => self.exceptions.apply(map, line, word, bits) & wanted,
        }
    }

    /// Those of the `wanted` cells of one word of a line that are claimed, or too near a claim.
    #[inline(always)]
    fn claimed(&self, line: Line, word: i32, wanted: u64) -> u64 {
        match self.occupancy.footprint.reach {
            0 => self.taken(line, word, wanted),
            reach => self.near_claims(line, word, wanted, reach as i32),
        }
    }

    #[inline(always)]
    fn taken(&self, line: Line, word: i32, wanted: u64) -> u64 {
        self.read(Map::Claims, line, word, wanted) | self.read(Map::Ports, line, word, wanted)
    }

    fn near_claims(&self, line: Line, word: i32, wanted: u64, reach: i32) -> u64 {
        let squares = (0..reach + 1).fold(0, |bits, by| bits | u128::from(wanted) << by);
        let mut near = 0;
        for (on, wanted) in (0..2).map(|on| (on, (squares >> (64 * on)) as u64)).filter(|it| it.1 != 0) {
            for lane in line.lane..line.lane + reach + 1 {
                near |= u128::from(self.taken(Line { lane, ..line }, word + on, wanted)) << (64 * on);
            }
        }
        (0..reach + 1).fold(0, |bits, by| bits | (near >> by) as u64) & wanted
    }

    #[inline(always)]
    fn solid(&self, line: Line, word: i32, wanted: u64) -> u64 {
        self.read(Map::Solids, line, word, wanted) | self.read(Map::Fences, line, word, wanted)
    }

    /// Whether a wire can end, turn or change layer in a cell.
    pub fn can_end(&self, cell: Point) -> bool {
        let has = |axis: usize, read: fn(&Self, Line, i32, u64) -> u64| {
            let line = Line::at(cell, axis);
            read(self, line, line.ends[0] >> 6, 1 << (line.ends[0] & 63)) != 0
        };
        let grain = self.occupancy.map(Map::Claims).grain(cell.z);
        !(has(grain, Self::claimed)
            || self.occupancy.footprint.is_crossable && has(1 - grain, Self::claimed)
            || has(grain, Self::solid) && has(1 - grain, Self::solid))
    }

    /// The same on two layers and those between.
    pub fn is_stack_free(&self, [x, y]: [i32; 2], [a, b]: [u8; 2]) -> bool {
        (a.min(b)..=a.max(b)).all(|layer| self.can_end(Point::new(x, y, layer)))
    }

    /// How many things are in a line's way, and how many of its cells they take.
    pub fn hits(&self, line: Line) -> [u32; 2] {
        let (mut things, mut cells) = (0, 0);
        self.find_closed(line, |_, bits| {
            (things, cells) = (things + (bits & !(bits << 1)).count_ones(), cells + bits.count_ones());
            None::<()>
        });
        [things, cells]
    }

    pub fn is_free(&self, line: Line) -> bool {
        self.find_closed(line, |_, _| Some(())).is_none()
    }

    /// How far a line is free from its first end, if it is at all.
    pub fn last_free(&self, line: Line) -> Option<i32> {
        let [from, to] = line.ends;
        let last = self.find_closed(line, |word, bits| {
            Some(
                64 * word
                    + if from <= to {
                        bits.trailing_zeros() as i32 - 1
                    } else {
                        64 - bits.leading_zeros() as i32
                    },
            )
        });
        Some(last.unwrap_or(to)).filter(|last| (from.min(to)..=from.max(to)).contains(last))
    }

    pub fn crossings(&self, line: Line) -> u32 {
        let count = |(word, own): (i32, u64)| {
            self.occupancy.map(Map::Crossers).word(line.layer, line.axis, line.lane, word, own).count_ones()
        };
        if self.occupancy.footprint.is_crossable && line.ends[0] != line.ends[1] {
            line.words().map(count).sum()
        } else {
            0
        }
    }

    /// Whether a path pays more for a region than the way round it would take, though it does not end there.
    pub fn pays_needlessly(&self, corners: &[Cell]) -> bool {
        let ends = [corners[0], corners[corners.len() - 1]].map(|[x, y, _]| Rect::sized(x, y, 1, 1));
        self.occupancy.tolls(Rect::hull(lines(corners).map(Line::area))).into_iter().any(|toll| {
            !ends.iter().any(|&end| toll.area.meets(end))
                && path_toll(&[toll], corners) > Cost::from(toll.area.span() * STEP)
        })
    }

    /// What a line pays for regions.
    pub fn toll(&self, line: Line) -> Cost {
        line.toll(&self.occupancy.tolls(line.area()))
    }

    pub fn has_solids(&self) -> bool {
        !self.occupancy.map(Map::Solids).is_blank || !self.occupancy.map(Map::Fences).is_blank
    }

    pub fn meets_solid(&self, line: Line) -> bool {
        line.words().any(|(word, own)| self.solid(line, word, own) != 0)
    }

    pub fn path_meets_solid(&self, corners: &[Cell]) -> bool {
        lines(corners).any(|line| line.ends[0] != line.ends[1] && self.meets_solid(line))
    }
}
