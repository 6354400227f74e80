//! Places items on a line, in a given order and with given gaps, narrowing only the gaps that do not fit.

use tiny_sort::stable::sort_by_key;

/// The shares of their wanted width that gaps are raised to in turn, after the three smallest.
const STEPS: u32 = 20;

pub struct Item {
    pub at: f64,
    pub wish: Wish,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Fixed,
    Near(f64),
    /// In the middle of its room.
    Centred,
    /// Against the items below it.
    Low,
    /// Against the items above it.
    High,
}

/// Where both items can move, `lower` is the smaller index.
pub struct Gap {
    pub lower: usize,
    pub upper: usize,
    pub wanted: f64,
}

struct Chains<'a> {
    items: &'a [Item],
    /// In ascending order of `upper`.
    gaps: Vec<Gap>,
    /// The gaps' indexes, in descending order of `lower`.
    downward: Vec<usize>,
    widths: Vec<f64>,
}

/// New places for items that already stand in order. No gap closes that was open.
pub fn spread(items: &[Item], mut gaps: Vec<Gap>, tolerance: f64) -> Vec<f64> {
    gaps.retain(|gap| items[gap.lower].wish != Wish::Fixed || items[gap.upper].wish != Wish::Fixed);
    sort_by_key(&mut gaps, |gap| gap.upper);
    let mut downward: Vec<usize> = (0..gaps.len()).collect();
    sort_by_key(&mut downward, |&gap| std::cmp::Reverse(gaps[gap].lower));
    let widths =
        gaps.iter().map(|gap| (items[gap.upper].at - items[gap.lower].at).min(gap.wanted / 256.0)).collect();
    let mut chains = Chains { items, gaps, downward, widths };
    chains.widen(tolerance);

    let [least, most] = chains.limits();
    let goal = |(index, item): (usize, &Item)| {
        let centre = least[index].midpoint(most[index]);
        match item.wish {
            Wish::Fixed => item.at,
            Wish::Near(place) => place.max(least[index]).min(most[index]),
            Wish::Centred if centre.is_finite() => centre,
            _ => item.at.max(least[index]).min(most[index]),
        }
    };
    let mut goals: Vec<f64> = items.iter().enumerate().map(goal).collect();
    for (wish, start, up) in [(Wish::Low, f64::NEG_INFINITY, true), (Wish::High, f64::INFINITY, false)] {
        let starts =
            items.iter().zip(&goals).map(|(item, &goal)| if item.wish == wish { start } else { goal });
        let pushed = chains.push(starts.collect(), up);
        for index in (0..items.len()).filter(|&index| items[index].wish == wish && pushed[index].is_finite())
        {
            goals[index] = pushed[index];
        }
    }
    // Pushing up and pushing down both keep every gap, so their mean does, and it is even-handed.
    let (high, low) = (chains.push(goals.clone(), true), chains.push(goals, false));
    high.into_iter().zip(low).map(|(high, low)| high.midpoint(low)).collect()
}

impl Chains<'_> {
    /// Widens all gaps in step. Those in a chain that is full between two fixed items stop there.
    fn widen(&mut self, tolerance: f64) {
        let mut full = vec![false; self.gaps.len()];
        let shares = (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        for share in [1.0 / 128.0, 1.0 / 64.0, 1.0 / 32.0].into_iter().chain(shares) {
            let before = self.widths.clone();
            for (index, gap) in self.gaps.iter().enumerate().filter(|&(index, _)| !full[index]) {
                self.widths[index] = gap.wanted * share;
            }
            let [least, most] = self.limits();
            for (index, gap) in self.gaps.iter().enumerate() {
                if least[gap.lower] + self.widths[index] > most[gap.upper] + tolerance {
                    (full[index], self.widths[index]) = (true, before[index]);
                }
            }
        }
    }

    /// The least and the greatest place of each item.
    fn limits(&self) -> [Vec<f64>; 2] {
        [(f64::NEG_INFINITY, true), (f64::INFINITY, false)].map(|(start, up)| {
            let starts = self.items.iter().map(|item| if item.wish == Wish::Fixed { item.at } else { start });
            self.push(starts.collect(), up)
        })
    }

    /// Moves items up, or down, by the least that opens every gap.
    fn push(&self, mut places: Vec<f64>, up: bool) -> Vec<f64> {
        for step in 0..self.gaps.len() {
            let index = if up { step } else { self.downward[step] };
            let (Gap { lower, upper, .. }, width) = (&self.gaps[index], self.widths[index]);
            if up && self.items[*upper].wish != Wish::Fixed {
                places[*upper] = places[*upper].max(places[*lower] + width);
            } else if !up && self.items[*lower].wish != Wish::Fixed {
                places[*lower] = places[*lower].min(places[*upper] - width);
            }
        }
        places
    }
}
