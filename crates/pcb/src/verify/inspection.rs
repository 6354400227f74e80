//! Puts the parts of the check together.

use blockroute_core::HashSet;
use rayon::prelude::*;

use super::contacts::Contacts;
use super::flaws::{flaws, lost};
use super::missing::{Missing, between_groups, from_wiring, to_unplaced, wiring_name};
use super::necks::necks;
use super::report::{Finding, Report, Violation};
use super::spacing::{off_board, too_near};
use super::survey::{Survey, TOLERANCE};
use super::thermals::Starved;
use super::tracks::{not_allowed, off_layer, too_thin};
use crate::fill::Fill;
use crate::geometry::{Region, Stop};
use crate::items::{NO_NET, Source, outline_of};
use crate::model::{Kind, Neck, Rule, Summary};
use crate::resolver::Subject;

/// The pairs of pads that are tried as the ends of open connections.
const MOST_PAIRS: usize = 500_000;

/// What is wrong with some wiring, and what it leaves open.
pub(crate) struct Inspection<'a> {
    survey: &'a Survey<'a>,
    fills: Vec<Fill<'a>>,
    findings: Vec<Finding>,
    pub summary: Summary,
    pub missing: Vec<Missing>,
    pub starved: Vec<Starved>,
}

fn findings(survey: &Survey<'_>) -> Vec<Finding> {
    let (items, outline) = (&survey.now.items, outline_of(survey.rules.board).map(Region::new));
    let is_new: Vec<bool> = items.par_iter().with_min_len(256).map(|item| survey.is_new(item)).collect();
    let of_item = |index: usize| {
        let (item, mut found) = (&items[index], too_near(survey, index, &is_new));
        found.extend(outline.as_ref().and_then(|outline| off_board(survey, item, outline)));
        found.extend(not_allowed(survey, item));
        if item.kind == Kind::Track {
            found.extend(too_thin(survey, item).into_iter().chain(off_layer(survey, item)));
        }
        found
    };
    let new = (0..items.len()).into_par_iter().with_min_len(256).filter(|&index| is_new[index]);
    let (mut found, mut seen): (Vec<Finding>, _) = (new.flat_map_iter(of_item).collect(), HashSet::default());
    // A via is at fault once, not once for each layer.
    found.retain(|finding| seen.insert((finding.violation.rule, finding.culprit, finding.other)));
    found
}

/// The connections that are asked for, those of them that are not made, and what is joined.
fn connections<'a>(survey: &'a Survey<'a>, stop: Stop<'_>) -> (u64, Vec<Missing>, Contacts<'a>) {
    let (board, is_wanted) = (survey.rules.board, &survey.rules.is_wanted);
    let mut pads_by_net = vec![Vec::new(); board.nets.len()];
    for (index, pad) in board.pads.iter().enumerate() {
        pad.net.into_iter().filter(|&net| is_wanted[net]).for_each(|net| pads_by_net[net].push(index));
    }
    let contacts = Contacts::new(survey, &pads_by_net, stop);
    let Contacts { bare, wired, loose, .. } = &contacts;
    let mut loose_by_net = vec![Vec::new(); board.nets.len()];
    loose
        .iter()
        .map(|&item| &survey.now.items[item])
        .for_each(|item| loose_by_net[item.net as usize].push(item));
    let partners = (MOST_PAIRS / board.pads.len().max(1)).max(1);
    let (mut asked, mut missing) = (0, Vec::new());
    for (net, mut pads) in pads_by_net.into_iter().enumerate().filter(|&(net, _)| is_wanted[net]) {
        let unplaced = to_unplaced(board, net, pads.first().copied());
        pads.sort_by_key(|&pad| bare[pad]);
        asked += pads.chunk_by(|&a, &b| bare[a] == bare[b]).count().saturating_sub(1) + unplaced.len();
        pads.sort_by_key(|&pad| (wired[pad], pad));
        let groups: Vec<&[usize]> = pads.chunk_by(|&a, &b| wired[a] == wired[b]).collect();
        if groups.len() > 1 {
            missing.extend(between_groups(board, net, &groups, partners));
        }
        missing.extend(unplaced);
        // A net with no pad is joined to its first piece of wiring.
        let (first, loose) =
            loose_by_net[net].split_at(usize::from(pads.is_empty()).min(loose_by_net[net].len()));
        let places = pads.iter().take(partners).map(|&pad| (board.pads[pad].name(), board.pads[pad].at));
        let places = places.chain(first.iter().map(|item| (wiring_name(item), item.shape.points[0])));
        missing.extend(loose.iter().filter_map(|item| from_wiring(board, item, places.clone())));
        asked += loose.len();
    }
    (asked as u64, missing, contacts)
}

impl<'a> Inspection<'a> {
    /// Every rule is checked in any case. After a `stop`, connections that are made may count as open.
    pub fn new(survey: &'a Survey<'a>, stop: Stop<'_>) -> Self {
        let (rules, wiring) = (survey.rules, survey.wiring);
        let ((connections, missing, Contacts { starved, fills, .. }), findings) =
            rayon::join(|| connections(survey, stop), || findings(survey));
        let (open, vias) = (missing.len() as u64, wiring.vias.len() as u64);
        let mut summary = Summary { connections, open, vias, ..Summary::default() };
        let paired: HashSet<u32> = rules.pairs().into_iter().flatten().collect();
        for track in &wiring.tracks {
            let subject = Subject::track(track.net.map_or(NO_NET, |net| net as u32), track.layer);
            let best = rules.best_width(&subject);
            let best =
                if paired.contains(&subject.net) { best.min(rules.pair_width(&subject)) } else { best };
            summary.length += track.length();
            summary.narrow_length += if track.width < best - TOLERANCE { track.length() } else { 0.0 };
        }
        Self { survey, fills, findings, summary, missing, starved }
    }

    /// The wiring that is at fault in each violation, with that violation.
    pub fn culprits(&self) -> impl Iterator<Item = (Source, &Violation)> {
        self.findings
            .iter()
            .filter(|finding| finding.is_illegal)
            .map(|finding| (finding.culprit, &finding.violation))
    }

    /// The new segments and vias that end in nothing.
    pub fn loose_ends(&self) -> impl Iterator<Item = Source> {
        flaws(self.survey, &self.fills)
            .into_iter()
            .filter(|(_, flaw)| flaw.rule == Rule::LooseEnd)
            .map(|(source, _)| source)
    }

    /// It uses up the fills.
    pub fn take_necks(&mut self, stop: Stop<'_>) -> Vec<Neck> {
        necks(self.survey, std::mem::take(&mut self.fills), stop)
    }

    /// All but the pairs and targets.
    pub fn report(mut self) -> Report {
        let (flaws, necks) = (flaws(self.survey, &self.fills), self.take_necks(&|| false));
        let (board, open) =
            (self.survey.rules.board, self.missing.into_iter().map(|missing| missing.open).collect());
        let starved = self.starved.iter().filter(|pad| pad.is_certain).map(|pad| Violation {
            rule: Rule::Spokes,
            nets: vec![board.nets[pad.net as usize].name.clone()],
            layer: board.layers[pad.layer].name.clone(),
            at: pad.at,
            found: pad.found as f64,
            required: pad.needed as f64,
        });
        let flaws = flaws.into_iter().map(|(_, flaw)| flaw).chain(starved).collect();
        let mut report = Report { summary: self.summary, flaws, open, necks, ..Report::default() };
        for Finding { violation, is_illegal, is_sure, .. } in self.findings {
            let is_illegal = is_illegal && is_sure && !self.survey.rules.waives(violation.rule);
            if is_illegal { &mut report.violations } else { &mut report.flaws }.push(violation);
        }
        report.flaws.extend(lost(self.survey));
        report
    }
}
