//! Why nets are unrouted, and what would help, in plain words.

use std::collections::HashSet;

use blockroute::{Area, Cause, Proof, Reason, Unrouted};
use indicatif::HumanCount;

use crate::files::tell;
use crate::words::{counted, list};

const MOST_NAMES: usize = 5;
const MOST_AREAS: usize = 3;

/// Lists the unrouted nets, those with a proof first.
pub fn report(failures: &[Unrouted], noun: &str, stopped: bool) {
    if stopped {
        tell("Stopped early; this is the best routing so far.");
    }
    if failures.is_empty() {
        return;
    }
    let (proved, others): (Vec<&Unrouted>, Vec<&Unrouted>) =
        failures.iter().partition(|failure| failure.dropped || failure.proof.is_some());
    tell(format_args!("{} left unrouted:", counted(failures.len() as u64, noun)));
    let lines: Vec<&Unrouted> = proved.iter().chain(&others).copied().collect();
    list(lines.into_iter().map(|failure| explain(failure, stopped)));

    let proofs = proved.iter().filter_map(|failure| failure.proof.as_ref());
    let mut seen = HashSet::new();
    let remedies: Vec<_> = proofs.map(|proof| remedy(proof.cause)).filter(|&it| seen.insert(it)).collect();
    if !remedies.is_empty() {
        tell("A complete routing is proved impossible. What would help:");
        list(remedies.into_iter());
    }
    let unproved =
        others.iter().filter(|failure| failure.reason == Reason::Congested && !failure.dropped).count()
            as u64;
    if unproved > 0 {
        let more = if stopped { "More time" } else { "A higher --effort, another --seed" };
        tell(format_args!(
            "For {}, no way was found within the effort, but none is ruled out. {more} or more room may help.",
            counted(unproved, noun)
        ));
    }
}

fn explain(failure: &Unrouted, stopped: bool) -> String {
    let Unrouted { net, reason, blockers, proof, .. } = failure;
    let why = match (proof, reason) {
        _ if failure.dropped => DROPPED.into(),
        (Some(proof), _) => argument(proof),
        (None, Reason::Unreachable) => NO_PATH.into(),
        _ if !blockers.is_empty() => format!("is blocked by {}", names(blockers, blockers.len())),
        _ if stopped => "had no wire when the run stopped".into(),
        _ => "has no wire, though no other is known to be in its way".into(),
    };
    format!("{net:?} {why}")
}

const DROPPED: &str = "lost its wire in the last check. That is a fault in blockroute; please report it";
const NO_PATH: &str = "has no path, even with no other wire on the board";

fn argument(proof: &Proof) -> String {
    let others = proof.nets.get(1..).unwrap_or_default();
    let others = names(others, others.len().max(proof.signals.saturating_sub(1) as usize));
    let (signals, capacity) = (counted(proof.signals, "signal"), HumanCount(proof.capacity.unwrap_or(0)));
    let place = places(&proof.areas);
    match (proof.cause, proof.terminal, &proof.block) {
        (Cause::WalledIn, Some(terminal), block) => {
            let block = block.as_ref().map(|id| format!(", on block {id:?},")).unwrap_or_default();
            let place = if place.is_empty() { place } else { format!(" at {place}") };
            format!("{NO_PATH}: its terminal {terminal}{block} is walled in{place}")
        }
        (Cause::CrowdedBlock, _, Some(block)) => {
            format!(
                "has no room: {signals} must end on block {block:?} at {place}, where the free cells take {capacity}"
            )
        }
        (Cause::NarrowGap, ..) => {
            let gap = if proof.areas.len() > 1 { "gaps" } else { "gap" };
            format!("has no room: {signals} must pass the {gap} at {place}, with room for {capacity}")
        }
        (Cause::MustCross, ..) if proof.signals > 1 => {
            format!("cannot be drawn on one layer with {others} unless two of them cross")
        }
        _ if proof.nets.len() > 1 => format!("cannot be routed together with {others}, however they run"),
        _ => NO_PATH.into(),
    }
}

fn remedy(cause: Cause) -> &'static str {
    match cause {
        Cause::WalledIn => {
            "for a walled-in terminal: an opening in the wall, or another place for the terminal"
        }
        Cause::CrowdedBlock => "for a crowded block: a larger block, more space beside it, or another layer",
        Cause::NarrowGap => "for a narrow gap: a wider gap, a second one, or another layer",
        Cause::MustCross => r#"for nets that must cross: "crossings": "perpendicular", or another layer"#,
        _ => {
            "for nets in conflict: more room around them, other places for their terminals, or another layer"
        }
    }
}

/// The first few of `count` nets.
fn names(ids: &[String], count: usize) -> String {
    let named: Vec<String> = ids.iter().take(MOST_NAMES).map(|id| format!("{id:?}")).collect();
    and_more(&named, count)
}

fn places(areas: &[Area]) -> String {
    let place = |&Area { x, y, width, height, .. }: &Area| match (width, height) {
        (1, 1) => format!("({x}, {y})"),
        _ => format!("({x}, {y}) to ({}, {})", x + width as i32 - 1, y + height as i32 - 1),
    };
    and_more(&areas.iter().take(MOST_AREAS).map(place).collect::<Vec<_>>(), areas.len())
}

fn and_more(shown: &[String], count: usize) -> String {
    match count - shown.len() {
        0 => shown.join(", "),
        hidden => format!("{} and {} more", shown.join(", "), HumanCount(hidden as u64)),
    }
}
