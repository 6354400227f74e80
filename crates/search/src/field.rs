//! The distance of every cell of a rectangle from some targets, as an estimate that knows walls and prices.
//!
//! A* pays tens of nanoseconds for each cell that it floods. Here whole rows are relaxed at once, down and up in
//! turns, with vector instructions and only where the row before has changed.

/// The cells of a row that are relaxed together.
const LANES: usize = 16;

type Lanes = [i16; LANES];

const FAR: Lanes = [Field::CLOSED; LANES];

/// Distances over a grid whose cells have a price for each axis, and where a bend has one too.
///
/// A [`Goal`](crate::Goal) can take its estimate from it. The grid may be the search's own or a simpler one, such as
/// one layer for all. It pays where a search would visit more than about a tenth of the rectangle.
///
/// ```
/// use blockroute_search::Field;
///
/// let mut field = Field::default();
/// field.reset(5, 3, [1, 1]);
/// for y in 0..2 {
///     field.prices(y).into_iter().for_each(|row| row[2] = Field::CLOSED);
/// }
/// field.spread([[4, 0]], 0, &[]);
/// assert_eq!(field.distance([0, 0], None), Some(8));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Field {
    size: [usize; 2],
    /// The lanes of a row. Closed lanes and rows lie all round the grid.
    row: usize,
    /// For each axis, the price of entering a cell along it, and that with the rest of the way.
    prices: [Vec<Lanes>; 2],
    totals: [Vec<Lanes>; 2],
    bend: i16,
    /// The lanes beside which something has changed, and for each row the first and last of those.
    is_due: Vec<bool>,
    due: Vec<[usize; 2]>,
    work: u64,
}

const NONE_DUE: [usize; 2] = [usize::MAX, 0];

impl Field {
    /// The price of a cell that cannot be entered.
    pub const CLOSED: i16 = i16::MAX;
    /// The highest price of an open cell, or of a bend. No price is negative.
    pub const DEAREST: i16 = 1000;
    /// Distances from here up may be missing.
    pub const HORIZON: i16 = Self::CLOSED - 3 * Self::DEAREST;

    /// Makes it a grid of this size, in which each cell has these prices along x and along y.
    pub fn reset(&mut self, width: usize, height: usize, prices: [i16; 2]) {
        (self.size, self.row) = ([width, height], width.div_ceil(LANES) + 1);
        for plane in self.prices.iter_mut().chain(&mut self.totals) {
            plane.clear();
            plane.resize(self.row * (height + 2) + 1, FAR);
        }
        for y in 0..height {
            self.prices(y).into_iter().zip(prices).for_each(|(row, price)| row.fill(price));
        }
    }

    /// The prices of entering the cells of a row along x and along y.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn prices(&mut self, y: usize) -> [&mut [i16]; 2] {
        assert!(y < self.size[1], "the field has no row {y}");
        let (start, width) = (self.place([0, y]), self.size[0]);
        let [along_x, along_y] = &mut self.prices;
        [
            &mut along_x.as_flattened_mut()[start..start + width],
            &mut along_y.as_flattened_mut()[start..start + width],
        ]
    }

    #[inline]
    fn place(&self, [x, y]: [usize; 2]) -> usize {
        ((y + 1) * self.row + 1) * LANES + x
    }

    fn holds(&self, [x, y]: [usize; 2]) -> bool {
        x < self.size[0] && y < self.size[1]
    }

    /// Finds the distances to the nearest of `targets`, and returns the number of cells that it has relaxed.
    ///
    /// It ends early once the nearest of `sources` has a distance that a sweep down and up does not lessen. Some
    /// distances may then be too high or missing. Without sources all are exact, up to the [horizon](Self::HORIZON).
    pub fn spread(
        &mut self,
        targets: impl IntoIterator<Item = [usize; 2]>,
        bend: i16,
        sources: &[[usize; 2]],
    ) -> u64 {
        (self.bend, self.work) = (bend.clamp(0, Self::DEAREST), 0);
        self.totals.iter_mut().for_each(|plane| plane.fill(FAR));
        self.is_due.clear();
        self.is_due.resize(self.totals[0].len(), false);
        self.due.clear();
        self.due.resize(self.size[1] + 2, NONE_DUE);
        for target @ [x, y] in targets {
            if self.holds(target) {
                let at = self.place(target);
                for (totals, prices) in self.totals.iter_mut().zip(&self.prices) {
                    totals.as_flattened_mut()[at] = prices.as_flattened()[at];
                }
                (y..y + 3).for_each(|row| self.wake(row, x / LANES + 1));
                self.wake(y + 1, (x + 1).min(self.size[0] - 1) / LANES + 1);
                self.wake(y + 1, x.saturating_sub(1) / LANES + 1);
            }
        }
        let (rows, mut nearest) = (1..self.size[1] + 1, [None; 2]);
        let starts_down = sources
            .first()
            .is_none_or(|&[_, y]| self.due[..=y.min(self.size[1])].iter().any(|&it| it != NONE_DUE));
        for sweep in usize::from(starts_down).. {
            let before = self.work;
            match sweep % 2 {
                0 => rows.clone().rev().for_each(|row| self.relax(row)),
                _ => rows.clone().for_each(|row| self.relax(row)),
            }
            let now = sources.iter().filter_map(|&source| self.distance(source, None)).min();
            if self.work == before || now.is_some() && now == nearest[sweep % 2] {
                break;
            }
            nearest[sweep % 2] = now;
        }
        self.work * LANES as u64
    }

    /// The cost from a cell to the nearest target, for a path that heads along x (0), along y (1) or either way.
    #[inline(always)]
    pub fn distance(&self, cell: [usize; 2], heading: Option<usize>) -> Option<u16> {
        if !self.holds(cell) {
            return None;
        }
        let onward = |axis: usize| {
            let at = self.place(cell);
            let (total, price) = (self.totals[axis].as_flattened()[at], self.prices[axis].as_flattened()[at]);
            let bend = if heading == Some(1 - axis) { self.bend } else { 0 };
            if total == Self::CLOSED {
                u16::MAX
            } else {
                (total.wrapping_sub(price) as u16).wrapping_add(bend as u16)
            }
        };
        Some(onward(0).min(onward(1))).filter(|&distance| distance < u16::MAX)
    }

    /// Whether a distance is so great that further cells may lack theirs.
    pub fn is_beyond_horizon(&self) -> bool {
        let mut totals = self.totals.iter().flatten();
        totals.any(|lanes| {
            lanes.iter().fold(false, |any, total| any | (Self::HORIZON..Self::CLOSED).contains(total))
        })
    }

    #[inline]
    fn wake(&mut self, row: usize, lanes: usize) {
        self.is_due[row * self.row + lanes] = true;
        self.due[row] = [self.due[row][0].min(lanes), self.due[row][1].max(lanes)];
    }

    /// Brings a row into line with those above and below it.
    #[inline]
    fn relax(&mut self, row: usize) {
        let [first, last] = std::mem::replace(&mut self.due[row], NONE_DUE);
        if first > last {
            return;
        }
        let (start, count, bend) = (row * self.row, self.row, [self.bend; LANES]);
        let (prices_x, prices_y) =
            (&self.prices[0][start..=start + count], &self.prices[1][start..=start + count]);
        let [totals_x, totals_y] = &mut self.totals;
        let totals_x = &mut totals_x[start..=start + count];
        let (above, rest) = totals_y[start - count..start + 2 * count].split_at_mut(count);
        let (totals_y, below) = rest.split_at_mut(count);
        let (due_above, rest) = self.is_due[start - count..start + 2 * count].split_at_mut(count);
        let (is_due, due_below) = rest.split_at_mut(count);

        // Rightwards, the paths that turn into the row and those that go on along it. One step shows whether any
        // gains by that, and mostly none does.
        let (mut at, mut is_carried) = (first, false);
        while at <= last || is_carried && at < count {
            if is_carried || is_due[at] {
                let turning = sum(sum(least(above[at], below[at]), bend), prices_x[at]);
                let (outer, before) = (totals_x[at - 1][LANES - 1], totals_x[at][LANES - 1]);
                totals_x[at] = least(totals_x[at], turning);
                if differ(
                    least(totals_x[at], sum(lanes_at(totals_x, at * LANES - 1), prices_x[at])),
                    totals_x[at],
                ) {
                    carry(&mut totals_x[at], &prices_x[at], outer, |lane| lane);
                }
                (is_due[at], is_carried) = (true, totals_x[at][LANES - 1] < before);
            }
            at += 1;
        }
        // Leftwards, those that go on the other way.
        let (last, mut is_carried) = (at - 1, false);
        while at > first || is_carried && at > 1 {
            at -= 1;
            if is_carried || is_due[at] {
                let outer = totals_x[at + 1][0];

                if differ(
                    least(totals_x[at], sum(lanes_at(totals_x, at * LANES + 1), prices_x[at])),
                    totals_x[at],
                ) {
                    carry(&mut totals_x[at], &prices_x[at], outer, |lane| LANES - 1 - lane);
                }
                let gains = |totals: &[Lanes], prices: &[Lanes], bend: i16| {
                    totals_x[at][0].saturating_add(prices[at - 1][LANES - 1]).saturating_add(bend)
                        < totals[at - 1][LANES - 1]
                };
                (is_due[at], is_carried) =
                    (true, gains(totals_x, prices_x, 0) || gains(totals_y, prices_y, bend[0]));
            }
        }
        // Then the paths that enter the row along y.
        let mut changed = NONE_DUE;
        for at in at..last + 1 {
            if std::mem::take(&mut is_due[at]) {
                let sideways =
                    sum(least(lanes_at(totals_x, at * LANES - 1), lanes_at(totals_x, at * LANES + 1)), bend);
                let new =
                    least(totals_y[at], sum(least(least(above[at], below[at]), sideways), prices_y[at]));
                if differ(new, totals_y[at]) {
                    (totals_y[at], due_above[at], due_below[at]) = (new, true, true);
                    changed = [changed[0].min(at), at];
                }
                self.work += 1;
            }
        }
        for due in [row - 1, row + 1] {
            self.due[due] = [self.due[due][0].min(changed[0]), self.due[due][1].max(changed[1])];
        }
    }
}

// These are plain loops, which compile to vector instructions where `map` and `==` on arrays do not.

#[inline(always)]
fn sum(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in 0..LANES {
        a[lane] = a[lane].saturating_add(b[lane]);
    }
    a
}

#[inline(always)]
fn least(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in 0..LANES {
        a[lane] = a[lane].min(b[lane]);
    }
    a
}

#[inline(always)]
fn differ(a: Lanes, b: Lanes) -> bool {
    let mut bits = 0;
    for lane in 0..LANES {
        bits |= a[lane] ^ b[lane];
    }
    bits != 0
}

#[inline(always)]
fn lanes_at(row: &[Lanes], first: usize) -> Lanes {
    let mut lanes = FAR;
    lanes.copy_from_slice(&row.as_flattened()[first..first + LANES]);
    lanes
}

/// Lets each lane go by way of the one before it in this `order`, and the first by way of `outer`.
#[inline(never)]
fn carry(totals: &mut Lanes, prices: &Lanes, outer: i16, order: impl Fn(usize) -> usize) {
    let mut total = i32::from(outer);
    for lane in (0..LANES).map(order) {
        total = (total + i32::from(prices[lane])).min(totals[lane].into());
        totals[lane] = total as i16;
    }
}
