//! What is reported of one board on one number of threads.

use serde::Serialize;

/// Where two runs side by side gain less, there is no second core to measure with.
const LEAST_INDEPENDENT_GAIN: f64 = 1.2;

#[derive(Serialize)]
pub struct Row {
    pub board: String,
    pub threads: usize,
    pub nets: u64,
    pub routed: u64,
    pub seconds: f64,
    pub nets_per_second: f64,
    /// Steps of wire laid; on a circuit board, millimetres.
    pub cells_per_second: f64,
    /// On a circuit board, the millimetres of track.
    pub cost: u64,
    /// The process's resident memory, where the system reports it.
    pub peak_bytes: Option<u64>,
    /// Against one thread.
    pub speedup: f64,
    /// The share of expansions that cannot run side by side.
    pub serial_share: f64,
    /// With a grid's reading and writing.
    pub whole_seconds: f64,
    pub over_floor: Option<f64>,
    pub whole_speedup: f64,
    #[serde(flatten)]
    pub scaling: Scaling,
}

/// What the row for two threads implies for more.
#[derive(Default, Serialize)]
pub struct Scaling {
    /// What the machine gains on two runs that share nothing.
    independent_gain: Option<f64>,
    whole_serial_share: Option<f64>,
    gain_on_8: Option<f64>,
    gain_on_64: Option<f64>,
}

impl Scaling {
    /// By Amdahl's law, on a machine whose two cores are worth `independent_gain`.
    pub fn new(speedup: f64, independent_gain: f64) -> Self {
        let cores = independent_gain.min(2.0);
        let share = (cores >= LEAST_INDEPENDENT_GAIN)
            .then(|| ((cores / speedup - 1.0) / (cores - 1.0)).clamp(0.0, 1.0));
        let gain = |cores: f64| share.map(|share| 1.0 / (share + (1.0 - share) / cores));
        Self {
            independent_gain: Some(independent_gain),
            whole_serial_share: share,
            gain_on_8: gain(8.0),
            gain_on_64: gain(64.0),
        }
    }
}

#[rustfmt::skip]
const HEADINGS: [&str; 17] = [
    "threads", "nets", "routed", "seconds", "nets/s", "cells/s", "cost", "peak MB", "speed-up", "serial",
    "whole s", "x floor", "gain", "two runs", "unshared", "on 8", "on 64",
];

pub fn headings(width: usize) -> String {
    line(width, "board", HEADINGS.map(String::from))
}

impl Row {
    /// With `width` columns for the board's name.
    pub fn line(&self, width: usize) -> String {
        let number =
            |value: Option<f64>, places: usize| value.map_or("-".into(), |value| format!("{value:.places$}"));
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        let cells = [
            self.threads.to_string(),
            self.nets.to_string(),
            self.routed.to_string(),
            format!("{:.4}", self.seconds),
            format!("{:.0}", self.nets_per_second),
            format!("{:.0}", self.cells_per_second),
            self.cost.to_string(),
            number(self.peak_bytes.map(|bytes| bytes as f64 / 1e6), 0),
            format!("{:.2}", self.speedup),
            percent(Some(self.serial_share)),
            format!("{:.4}", self.whole_seconds),
            number(self.over_floor, 1),
            format!("{:.2}", self.whole_speedup),
            number(self.scaling.independent_gain, 2),
            percent(self.scaling.whole_serial_share),
            number(self.scaling.gain_on_8, 1),
            number(self.scaling.gain_on_64, 1),
        ];
        line(width, &self.board, cells)
    }
}

fn line(width: usize, board: &str, cells: [String; HEADINGS.len()]) -> String {
    cells.iter().fold(format!("{board:width$}"), |line, cell| format!("{line} {cell:>9}"))
}
