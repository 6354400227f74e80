//! Times one board, as the command line would route it.

use std::time::Instant;
use std::{fs, io, thread};

use anyhow::{Result, anyhow};
use blockroute::{Options, Problem};
use blockroute_formats::json;
use rayon::ThreadPoolBuilder;

use super::row::{Row, Scaling};

pub enum Input {
    /// A problem's text, so that reading it counts.
    Grid(String),
    Circuit(Box<blockroute_pcb::Board>),
}

/// What one run made. A circuit board's connections count as its nets.
struct Figures {
    nets: u64,
    routed: u64,
    length: f64,
    cost: u64,
    serial_share: f64,
    /// Those of the library call.
    seconds: f64,
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// The quickest of some runs, each of which tells its own time.
fn fastest<T>(runs: u32, mut run: impl FnMut() -> Result<(f64, T)>) -> Result<(f64, T)> {
    (1..runs).try_fold(run()?, |best, _| run().map(|next| if next.0 < best.0 { next } else { best }))
}

/// Files are read and written on the same threads as the routing has.
fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    ThreadPoolBuilder::new().num_threads(threads.min(blockroute::limits::THREADS)).build()?.install(work)
}

impl Input {
    pub fn grid(problem: &Problem) -> Self {
        Self::Grid(json::write_problem(problem))
    }

    /// Also returns the seconds with reading and writing.
    fn route(&self, options: &Options) -> Result<(f64, Figures)> {
        let share = |serial: u64, all: u64| serial as f64 / all.max(1) as f64;
        match self {
            Self::Grid(text) => {
                let (reading, problem) = timed(|| Ok(json::read_problem(text.as_bytes())?))?;
                let (seconds, routing) = timed(|| Ok(blockroute::route(&problem, options)?))?;
                let (writing, ()) = timed(|| Ok(json::stream_routing(&routing, &mut io::sink())?))?;
                let (summary, stats) = (routing.summary.unwrap_or_default(), routing.stats);
                let figures = Figures {
                    nets: summary.nets,
                    routed: summary.routed,
                    length: summary.length as f64,
                    cost: summary.cost(&problem.rules),
                    serial_share: share(stats.serial_expansions, stats.expansions),
                    seconds,
                };
                Ok((reading + seconds + writing, figures))
            }
            Self::Circuit(board) => {
                let (seconds, blockroute_pcb::Routing { summary, stats, .. }) =
                    timed(|| Ok(blockroute_pcb::route(board, &Default::default(), options)?))?;
                let figures = Figures {
                    nets: summary.connections,
                    routed: summary.connections.saturating_sub(summary.open),
                    length: summary.length,
                    cost: summary.length.round() as u64,
                    serial_share: share(stats.serial_expansions, stats.expansions),
                    seconds,
                };
                Ok((seconds, figures))
            }
        }
    }

    /// The seconds that `verify` takes for a grid's problem and routing, which no router could beat by much.
    fn floor(&self, options: &Options, runs: u32) -> Result<Option<f64>> {
        let Self::Grid(text) = self else { return Ok(None) };
        let read = || json::read_problem(text.as_bytes());
        let routing = json::write_routing(&blockroute::route(&read()?, options)?);
        let verify = || {
            let (problem, routing) = (read()?, json::read_routing(routing.as_bytes())?);
            blockroute::verify(&problem, &routing)?;
            // Neither command waits for these to be freed.
            Ok((problem, routing))
        };
        Ok(Some(fastest(runs, || timed(verify).map(|(seconds, _)| (seconds, ())))?.0))
    }

    /// The seconds of the slower of two runs on one thread each, side by side.
    fn route_twice(&self, options: &Options) -> Result<f64> {
        let run = || on_threads(1, || self.route(options)).map(|(seconds, _)| seconds);
        thread::scope(|scope| {
            let other = scope.spawn(run);
            Ok(run()?.max(other.join().map_err(|_| anyhow!("a run has failed"))??))
        })
    }
}

/// `alone` is the same board's row for one thread, unless this is that.
pub fn measure(
    board: &str,
    input: &Input,
    options: &Options,
    threads: usize,
    runs: u32,
    alone: Option<&Row>,
) -> Result<Row> {
    let mut options = options.clone();
    options.threads = None;
    // Linux resets the peak on this request. Where that fails, the peak is the whole process's so far.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let (whole_seconds, Figures { nets, routed, length, cost, serial_share, seconds }) =
        on_threads(threads, || fastest(runs, || input.route(&options)))?;
    let peak_bytes = peak_bytes();
    let floor = on_threads(threads, || input.floor(&options, runs))?;
    let whole_speedup = alone.map_or(1.0, |alone| alone.whole_seconds / whole_seconds);
    let scaling = match alone.filter(|_| threads == 2) {
        Some(alone) => {
            let (both, ()) = fastest(runs, || Ok((input.route_twice(&options)?, ())))?;
            Scaling::new(whole_speedup, 2.0 * alone.whole_seconds / both)
        }
        None => Scaling::default(),
    };
    Ok(Row {
        board: board.into(),
        threads,
        nets,
        routed,
        seconds,
        nets_per_second: routed as f64 / seconds,
        cells_per_second: length / seconds,
        cost,
        peak_bytes,
        speedup: alone.map_or(1.0, |alone| alone.seconds / seconds),
        serial_share,
        whole_seconds,
        over_floor: floor.map(|floor| whole_seconds / floor),
        whole_speedup,
        scaling,
    })
}

fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
