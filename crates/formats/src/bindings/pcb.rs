//! The call on circuit boards.

use blockroute::{Cancel, Progress};
use serde::Serialize;

use super::exchange::{Reply, read, write};
use super::refusal::Refusal;
use crate::{specctra, svg};

/// Routes a Specctra design, and gives `{session, svg, summary, open, warnings, layers, stats}`.
///
/// `settings` holds the fields of `blockroute_pcb::Settings`, and `options` those of every other call.
pub fn route_dsn(
    design: &[u8],
    settings: &str,
    options: &str,
    cancel: &Cancel,
    progress: impl Fn(Progress) + Send + Sync + 'static,
) -> Reply {
    #[derive(Serialize)]
    struct Routed<R> {
        session: String,
        svg: String,
        #[serde(flatten)]
        report: R,
    }
    let refuse = |message: String| Refusal { message, id: None };
    let settings = read("options", settings)?;
    let options = super::settings::read(options)?.with_cancel(cancel).with_progress(progress);
    let design = specctra::read_design(design).map_err(|error| refuse(error.to_string()))?;
    let routing = blockroute_pcb::route(&design.board, &settings, &options)
        .map_err(|error| refuse(error.to_string()))?;
    Ok(write(&Routed {
        session: design.write_session(&routing.wiring),
        svg: svg::draw_pcb(&design.board, &routing.wiring, &routing.open),
        report: design.report(&routing),
    }))
}
