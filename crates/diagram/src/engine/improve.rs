//! Tries wires again, alone and with those that they meet, while that gains and the budget lasts.

use blockroute_core::HashMap;

use super::router::{Router, Trial};
use crate::geometry::order::distinct;
use crate::geometry::polyline::legs;
use crate::geometry::rect::Rect;
use crate::tuning::{MOST_GAINS, MOST_PARTNERS, PARTNER_REACH, WORK_PER_BRANCH};
use crate::validated::scene::Scene;

/// Which wires may change besides those asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// None.
    Confined,
    /// Those that they meet, and those near any that gains.
    Spreading,
}

/// Improves the wires of some links.
pub fn improve(router: &mut Router, links: &[usize], budget: u64, scope: Scope) {
    let asked = distinct(links);
    let may_change = |scene: &Scene, link: usize| {
        is_free(scene, link) && (scope == Scope::Spreading || asked.binary_search(&link).is_ok())
    };
    let limit = router.worker.work.saturating_add(budget);
    let is_over = |router: &Router| router.worker.work >= limit || router.clock.must_stop();
    let (mut singles, mut groups) = (links.to_vec(), Vec::new());
    let mut gains = HashMap::<usize, u32>::default();
    // Groups cost more to try, so they wait until no wire gains alone.
    while !singles.is_empty() || !groups.is_empty() {
        let is_alone = !singles.is_empty();
        let mut disturbed = Vec::new();
        for link in std::mem::take(if is_alone { &mut singles } else { &mut groups }) {
            if is_over(router) {
                return;
            }
            if !may_change(router.scene, link) || gains.get(&link) == Some(&MOST_GAINS) {
                continue;
            }
            if WORK_PER_BRANCH * (router.scene.links[link].branches.len() as u64 - 1)
                > limit - router.worker.work
            {
                continue;
            }
            for group in if is_alone { vec![vec![link]] } else { groups_of(router, link, &may_change) } {
                let before: Vec<Rect> = group.iter().flat_map(|&link| legs_of(router.scene, link)).collect();
                let trial = router.retry(&group);
                groups.extend((is_alone && trial != Trial::Needless).then_some(link));
                if trial == Trial::Gained {
                    *gains.entry(link).or_default() += 1;
                    let nearby =
                        |leg: &Rect| router.scene.links_through(&leg.grown(router.scene.metrics.influence()));
                    disturbed
                        .extend(before.iter().flat_map(nearby).filter(|&other| !is_alone || other != link));
                    break;
                }
            }
        }
        singles = distinct(&disturbed);
        groups = distinct(&groups);
    }
}

/// Whether a link has a wire that may move.
fn is_free(scene: &Scene, link: usize) -> bool {
    scene.links.get(link).is_some_and(|link| link.is_routed() && !link.is_locked())
        && scene.district.holds(&scene.link_index.rect(link))
}

fn legs_of(scene: &Scene, link: usize) -> Vec<Rect> {
    scene.links[link].branches.iter().flat_map(|branch| legs(&branch.points)).collect()
}

/// The link before each wire that it crosses, shares with or runs beside, and before them all.
fn groups_of(
    router: &mut Router,
    link: usize,
    may_change: &dyn Fn(&Scene, usize) -> bool,
) -> Vec<Vec<usize>> {
    let scene = &*router.scene;
    let legs = legs_of(scene, link);
    let beside = |leg: &Rect| scene.links_through(&leg.grown(PARTNER_REACH * scene.metrics.spacing));
    let mut partners = distinct(&legs.iter().flat_map(beside).collect::<Vec<_>>());
    partners.retain(|&other| other != link && may_change(scene, other));
    if !(1..=MOST_PARTNERS).contains(&partners.len())
        || partners.len() > 1 && !router.is_hindered(link, &partners)
    {
        return Vec::new();
    }
    let mut groups: Vec<Vec<usize>> = partners.iter().map(|&other| vec![link, other]).collect();
    if partners.len() > 1 {
        groups.push([vec![link], partners].concat());
    }
    groups
}
