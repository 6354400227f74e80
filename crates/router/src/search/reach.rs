//! Decides whether a net that the router's own search failed on really has no path.
//!
//! That search finds one leg after another, and an early one can block a later. This one lets them
//! overlap, so what it cannot reach no wire can.

use super::aim::Spot;
use super::find::{Query, find, site_spots};
use super::nets::are_rivals;
use super::turn::{Miss, Setback, Turn};
use crate::geometry::{Layers, Point, Rect};
use crate::tuning::search::MOST_STARTS;
use crate::validated::{SignalNet, Site, SiteKind};

/// The turn must be free to rip up every wire, its own signal must have none, and
/// [`connect_net`](super::connect_net) must have been blocked in it.
pub(crate) fn is_unreachable(turn: &mut Turn<'_, '_>, at: usize) -> Result<bool, Setback> {
    let (signal, has_leads) = (turn.signal(), turn.window.rules.lead_out > 0);
    let net = &signal.nets[at];
    let sites: Vec<Site> = net.sites.iter().map(|&site| signal.sites[site as usize]).collect();
    // A lead-out binds only the layer on which its port is met, so a pair tries each.
    let choices = |site: Site| -> Vec<Site> {
        let is_open = has_leads && matches!(site.kind, SiteKind::Port(_));
        if is_open {
            site.layers.iter().map(|z| Site { layers: Layers::only(z), ..site }).collect()
        } else {
            vec![site]
        }
    };
    let &[first, last] = &sites[..] else { return is_cut_off(turn, net, &sites) };
    let (firsts, lasts) = (choices(first), choices(last));
    if firsts.len() + lasts.len() == 2 && net.waypoints().is_empty() {
        // There was one leg, and so nothing to block it.
        return Ok(true);
    }
    for (&first, &last) in firsts.iter().flat_map(|first| lasts.iter().map(move |last| (first, last))) {
        if !is_cut_off(turn, net, &[first, last])? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether some site or waypoint cannot be reached from the first site.
fn is_cut_off(turn: &mut Turn<'_, '_>, net: &SignalNet, sites: &[Site]) -> Result<bool, Setback> {
    let (layers, stops) = (net.layers(), || sites.iter().chain(net.waypoints()));
    let flood = |turn: &mut Turn<'_, '_>, area: Rect| {
        let spots = |(origin, site): (u32, &Site)| {
            let mut spots = Vec::new();
            site_spots(
                turn,
                site,
                area,
                layers,
                net.fences(),
                Spot { origin, ..Spot::loose(Point::new(0, 0, 0), None) },
                &mut spots,
            );
            spots
        };
        let mut left: Vec<Vec<Spot>> = (0..).zip(stops()).map(spots).collect();
        // A terminal with one cell takes it from the others on its block.
        for (at, &site) in net.sites.iter().enumerate().filter(|&(at, _)| sites[at].block.is_some()) {
            let &[sole] = &left[at][..] else { continue };
            for (spots, _) in
                left.iter_mut().zip(&net.sites).filter(|&(_, &other)| are_rivals(turn, site, other))
            {
                spots.retain(|spot| spot.at != sole.at);
            }
        }
        let starts = left.remove(0);
        let outcome = reach_all(turn, sites, starts.clone(), left.clone(), area, layers);
        if outcome.is_err() || sites[0].kind == SiteKind::Pin || starts.len() > MOST_STARTS {
            return outcome;
        }
        // All paths start at one of the first terminal's cells, which is then no other terminal's.
        let mut miss = Miss::Enclosed;
        for start in starts {
            let mut left = left.clone();
            for (spots, _) in left
                .iter_mut()
                .zip(&net.sites[1..])
                .filter(|&(_, &other)| are_rivals(turn, net.sites[0], other))
            {
                spots.retain(|spot| spot.at != start.at);
            }
            match reach_all(turn, sites, vec![start], left, area, layers) {
                Err(Miss::Enclosed) => {}
                Err(Miss::Boxed) => miss = Miss::Boxed,
                outcome => return outcome,
            }
        }
        Err(miss)
    };
    let certain: Vec<Site> =
        sites.iter().copied().filter(|site| site.layers.low == site.layers.high).collect();
    turn.window.raster.set_fences(net.fences(), true);
    let outcome =
        turn.with_leads(&certain, |turn| turn.in_growing_box(Rect::hull(stops().map(Site::bounds)), flood));
    turn.window.raster.set_fences(net.fences(), false);
    if outcome == Err(Setback::Blocked) { Ok(true) } else { outcome.map(|()| false) }
}

/// Finds a path from `reached` to each list of spots in `left`, whose origins are places in `sites`.
fn reach_all(
    turn: &mut Turn<'_, '_>,
    sites: &[Site],
    mut reached: Vec<Spot>,
    mut left: Vec<Vec<Spot>>,
    area: Rect,
    layers: u64,
) -> Result<(), Miss> {
    while !left.is_empty() {
        let path = find(
            turn,
            &Query { ends: [&reached, &left.concat()], avoid: &[], area, layers, is_whole: true },
        )?;
        let met = left.extract_if(.., |spots| spots.iter().any(|spot| spot.at == path.tip(1))).flatten();
        // A later path may start on any layer of a pin.
        reached.extend(
            met.filter(|spot| sites.get(spot.origin as usize).is_some_and(|site| site.kind == SiteKind::Pin)),
        );
    }
    Ok(())
}
