//! Finds room for the links that are left over, by ripping up the wires in their way.

use std::collections::VecDeque;

use blockroute_core::{Crossings, HashMap, Reason, Shortfall, shuffle};

use super::clock::Clock;
use super::router::{Diagnosis, Router};
use crate::explain::walls::ring;
use crate::geometry::order::{distinct, sorted};
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::validated::link::Branch;
use crate::validated::scene::Scene;

use crate::search::cost_map::Leeway;

/// Gives each link that has no wire, and each that loses its own, up to `tries` turns. Those that
/// are still left over get a diagnosis, and are given back.
pub fn repair(router: &mut Router, links: &[usize], tries: u32) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(router.options.seed);
    let (mut waiting, mut turns) =
        (links.iter().copied().collect::<VecDeque<_>>(), HashMap::<usize, u32>::default());
    let mut tried = Vec::new();
    while let Some(link) = waiting.pop_front().filter(|_| !router.clock.must_stop()) {
        tried.push(link);
        let turn = turns.entry(link).or_default();
        *turn += 1;
        if *turn > tries || router.scene.links[link].is_routed() {
            continue;
        }
        let (reason, mut blockers) = diagnose(router, link);
        if reason == Reason::Congested && blockers.iter().all(|&other| !router.scene.links[other].is_locked())
        {
            shuffle(&mut random, &mut blockers);
            waiting.extend(displace(router, link, &blockers));
        }
    }
    let mut left_over = Vec::new();
    for link in distinct(&[links, &tried, waiting.make_contiguous()].concat()) {
        if !router.scene.links[link].is_routed() && (router.clock.must_stop() || !router.route(link)) {
            let diagnosis =
                if router.clock.must_stop() { (Reason::Stopped, Vec::new()) } else { diagnose(router, link) };
            router.diagnoses.insert(link, diagnosis);
            left_over.push(link);
        }
    }
    left_over
}

/// Lays a link before its blockers, unless the priorities lost are worse than its own. Gives the losers.
fn displace(router: &mut Router, link: usize, blockers: &[usize]) -> Vec<usize> {
    let old: Vec<Vec<Branch>> =
        blockers.iter().map(|&other| router.scene.set_branches(other, Vec::new())).collect();
    let priority = |scene: &Scene, link: usize| scene.links[link].connection.priority;
    let order = sorted(blockers, |&other| [-f64::from(priority(router.scene, other)), 0.0]);
    // Nothing is pushed aside until it is settled that the new wires stay.
    let mut lay = |link: usize| router.lay(link, f64::INFINITY, Leeway::Strict).is_ok();
    let losers: Vec<usize> =
        if lay(link) { order.into_iter().filter(|&other| !lay(other)).collect() } else { vec![link] };
    let mut change = Shortfall::default();
    for (link, more) in losers.iter().map(|&loser| (loser, 1)).chain([(link, -1)]) {
        change.add(i32::MAX.abs_diff(priority(router.scene, link)), more);
    }
    if change <= Shortfall::default() && losers != [link] {
        router.evictions += blockers.len() as u64;
        router.report();
        router.make_room(&[&[link], blockers].concat());
        return losers;
    }
    router.scene.set_branches(link, Vec::new());
    for (&other, branches) in blockers.iter().zip(old) {
        router.scene.set_branches(other, branches);
    }
    vec![link]
}

/// Why a link has no wire.
pub fn diagnose(router: &mut Router, link: usize) -> Diagnosis {
    let clock = router.clock;
    if !clock.must_stop() && ring(router.scene, link, &|| clock.must_stop()).is_some() {
        return (Reason::Unreachable, Vec::new());
    }
    let is_laid = router.lay(link, f64::INFINITY, Leeway::Wires).is_ok();
    let branches = router.scene.set_branches(link, Vec::new());
    if is_laid {
        (Reason::Congested, blockers(router.scene, &branches, clock))
    } else if clock.must_stop() {
        (Reason::Stopped, Vec::new())
    } else {
        // The one kind of wire that it has no leeway to pass is that of its own ports.
        let mut kin = distinct(&router.scene.signals_of(&[link]));
        let ends = (0..router.scene.links[link].bodies.len()).map(|end| router.scene.end_rect(link, end));
        let near: Vec<usize> = ends
            .flat_map(|end| router.scene.links_through(&end.grown(router.scene.metrics.influence())))
            .collect();
        kin.retain(|other| near.contains(other));
        (Reason::Congested, kin)
    }
}

/// The links whose wires these branches meet in a way that they may not.
fn blockers(scene: &Scene, branches: &[Branch], clock: &Clock) -> Vec<usize> {
    let (noise, may_cross) = (scene.metrics.noise, scene.rules.crossings != Crossings::None);
    let mut blockers = Vec::new();
    for branch in branches.iter().take_while(|_| !clock.is_overdue()) {
        let is_stranger = |other: &&Branch| {
            !branch.attachments.iter().filter_map(|attachment| attachment.joint).any(|it| other.has_joint(it))
        };
        for leg in legs(&branch.points) {
            let is_parallel = |other: &Rect| (other.size(0) == 0.0) == (leg.size(0) == 0.0);
            let blocks = |other: Rect| other.grown(noise).meets(&leg) && (is_parallel(&other) || !may_cross);
            let others = scene.link_index.find(&leg.grown(noise)).into_iter();
            blockers.extend(others.filter(|&other| {
                scene.links[other]
                    .branches
                    .iter()
                    .filter(is_stranger)
                    .any(|other| legs(&other.points).any(blocks))
            }));
        }
    }
    distinct(&blockers)
}
