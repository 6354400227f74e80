//! Options as JSON, under the names of their fields and flags.

use std::num::NonZeroU32;
use std::time::Duration;

use blockroute::{Effort, Options, Order};
use serde::Deserialize;

use crate::exchange;
use crate::refusal::Refusal;

/// `null` asks for the default, as a missing key does.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of options")]
struct Settings {
    effort: Option<Effort>,
    seed: Option<u64>,
    threads: Option<NonZeroU32>,
    time_limit: Option<f64>,
    order: Option<Order>,
    rip_up: Option<u32>,
    candidates: Option<NonZeroU32>,
    polish: Option<bool>,
}

pub fn read(json: &str) -> Result<Options, Refusal> {
    let settings: Settings = exchange::read("options", json)?;
    let mut options = Options::default();
    options.effort = settings.effort.unwrap_or_default();
    options.seed = settings.seed.unwrap_or_default();
    options.threads = settings.threads.map(|threads| threads.get() as usize);
    options.time_limit = settings.time_limit.map(Duration::try_from_secs_f64).transpose().map_err(|_| {
        Refusal { message: "options.time_limit: expected a number of seconds, such as 2.5".into(), id: None }
    })?;
    options.order = settings.order.unwrap_or_default();
    options.rip_up = settings.rip_up;
    options.candidates = settings.candidates.map(NonZeroU32::get);
    options.polish = settings.polish;
    Ok(options)
}
