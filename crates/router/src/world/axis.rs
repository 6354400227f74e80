//! One axis of the grid, cut into bands. A band is a column or a row.

use tiny_sort::stable::sort_by;

use crate::limits;

/// Band `i` runs from cut `i` up to, but not including, cut `i + 1`.
#[derive(Clone)]
pub struct Axis {
    cuts: Vec<f64>,
}

/// What an axis has to tell apart.
#[derive(Default)]
pub struct Demands {
    /// The coordinates of shapes' sides and of ports.
    pub features: Vec<f64>,
    /// Intervals that need a cut.
    windows: Vec<[f64; 2]>,
}

/// How finely to cut where nothing demands more.
#[derive(Clone, Copy)]
pub struct Grain {
    /// The width of a band, and the most for one that holds a feature.
    pub pitch: f64,
    /// The most bands between two features, and the number outside the outermost.
    pub lanes: usize,
}

impl Demands {
    /// Asks that `from` and `to` be in different bands, with `between` whole bands between them.
    pub fn separate(&mut self, from: f64, to: f64, between: usize) {
        let part = (to - from) / (between + 1) as f64;
        let window = |k: usize| [0.02, 0.98].map(|share| from + part * (k as f64 + share));
        self.windows.extend((0..=between).map(window));
    }

    /// Takes the longest step that misses no window, so that one cut serves as many as it can.
    /// Gives up just past the limit on a board's side.
    pub fn cut(mut self, Grain { pitch, lanes }: Grain, noise: f64) -> Axis {
        sort_by(&mut self.features, f64::total_cmp);
        sort_by(&mut self.windows, |a, b| a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])));
        let features = &self.features;
        let border = (lanes as f64 + 0.5) * pitch;
        let end = features.last().unwrap_or(&0.0) + border;
        let mut at = features.first().unwrap_or(&0.0) - border;
        let mut windows = self.windows.iter().peekable();
        let mut cuts = vec![at];
        while at < end && cuts.len() <= limits::SIDE as usize + 1 {
            let next = features.partition_point(|&feature| feature < at);
            let mut step = pitch;
            if next > 0 && next < features.len() {
                let even = (features[next] - features[next - 1]) / lanes as f64;
                step = step.max(even.min(features[next] - at - pitch / 2.0));
            }
            while windows.next_if(|window| window[0] <= at).is_some() {}
            let [earliest, mut cut] = match windows.peek() {
                Some(&&window) if window[1] < at + step => window,
                _ => [at, at + step],
            };
            // A cut on a feature would let a wire in one band graze a shape in the next.
            let nearest = features.partition_point(|&feature| feature < cut - 4.0 * noise);
            if features.get(nearest).is_some_and(|&feature| feature <= cut + 4.0 * noise) {
                cut -= (cut - earliest) / 16.0;
            }
            at = cut;
            cuts.push(at);
        }
        Axis { cuts }
    }
}

impl Axis {
    pub fn len(&self) -> usize {
        self.cuts.len() - 1
    }

    pub fn band(&self, coordinate: f64) -> i32 {
        self.cuts.partition_point(|&cut| cut <= coordinate).clamp(1, self.len()) as i32 - 1
    }

    pub fn span(&self, band: i32) -> [f64; 2] {
        [self.cuts[band as usize], self.cuts[band as usize + 1]]
    }

    pub fn centre(&self, band: i32) -> f64 {
        let [from, to] = self.span(band);
        from.midpoint(to)
    }

    /// The bands beyond one a spacing, which are there only to tell close things apart.
    pub fn spare_bands(&self, spacing: f64) -> impl Iterator<Item = i32> {
        let mut room = spacing / 2.0;
        (0..self.len() as i32).filter(move |&band| {
            let [from, to] = self.span(band);
            room += (to - from).min(spacing);
            let spare = room < spacing;
            if !spare {
                room -= spacing;
            }
            spare
        })
    }

    /// Halves the bands in the given ranges, where they are wider than `least`.
    pub fn halved(&self, ranges: impl Iterator<Item = [i32; 2]>, least: f64) -> Self {
        let mut chosen = vec![false; self.len()];
        for [from, to] in ranges {
            chosen[from.max(0) as usize..self.len().min(to as usize + 1)].fill(true);
        }
        let mut cuts = vec![self.cuts[0]];
        for (pair, chosen) in self.cuts.windows(2).zip(chosen) {
            if chosen && pair[1] - pair[0] > least {
                // Just off centre, where round numbers put no feature.
                cuts.push(pair[0] + (pair[1] - pair[0]) * 0.4973);
            }
            cuts.push(pair[1]);
        }
        Self { cuts }
    }
}
