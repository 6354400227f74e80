//! The flags that say how to route.

use std::time::Duration;

use blockroute::{Effort, Options, Order, limits};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

#[derive(clap::Args)]
#[command(next_help_heading = "How to route")]
pub struct Settings {
    /// How hard to try
    #[arg(long, default_value = "normal", ignore_case = true,
        value_parser = one_of(&[("draft", Effort::Draft), ("normal", Effort::Normal), ("best", Effort::Best)]))]
    effort: Effort,
    /// Seeds every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to use; the result is the same on any number [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=limits::THREADS as i64))]
    threads: Option<u16>,
    /// Stop after this long, reading included, with the best routing so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The order in which nets are first routed
    #[arg(long, default_value = "shortest", ignore_case = true,
        value_parser = one_of(&[("listed", Order::Listed), ("shortest", Order::Shortest), ("random", Order::Random)]))]
    order: Order,
    /// How often one wire may be ripped up [default: by effort]
    #[arg(long, value_name = "N")]
    rip_up: Option<u32>,
    /// Never rip up a wire
    #[arg(long, conflicts_with = "rip_up")]
    no_rip_up: bool,
    /// The most candidates to try where nets are left over [default: by effort]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    candidates: Option<u32>,
    /// Leave wires as first found, without shortening them
    #[arg(long)]
    no_polish: bool,
}

impl Settings {
    pub fn options(&self) -> Options {
        let mut options = Options::default().with_effort(self.effort).with_seed(self.seed);
        options.threads = self.threads.map(usize::from);
        options.time_limit = self.time_limit;
        options.order = self.order;
        options.rip_up = if self.no_rip_up { Some(0) } else { self.rip_up };
        options.candidates = self.candidates;
        options.polish = self.no_polish.then_some(false);
        options
    }
}

/// Parses one of the library's enums, which know nothing of clap, by name.
pub fn one_of<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.map(|&(_, value)| value).ok_or("not one of the possible values")
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 2.5")
}

/// Parses `512` or `640x480`.
pub fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    width
        .trim()
        .parse()
        .ok()
        .zip(height.trim().parse().ok())
        .ok_or("expected a size in cells, such as 512 or 640x480")
}
