//! The distances between two things.
//!
//! A new rule between two things is a line in [`Resolver::spacings`].

use smallvec::SmallVec;

use super::lookup::{Resolver, USUAL_HOLE_SPACING};
use super::subject::{Query, Relation, Subject};
use crate::model::{Constraint, Keepout, Kind, Rule, Thing};

/// What of a thing a distance is measured from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Body,
    Hole,
}

/// A distance that two things must keep.
#[derive(Clone, Copy)]
pub(crate) struct Spacing {
    pub rule: Rule,
    pub parts: [Part; 2],
    pub length: f64,
    /// Whether the board or a setting asks for it. To fall short of one that is only usual is a flaw.
    pub is_stated: bool,
}

fn larger(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::max)
}

impl Resolver<'_> {
    /// What one net's class asks between two kinds.
    pub(crate) fn asked(&self, net: u32, a: Kind, b: Kind) -> f64 {
        let class = self.class(net);
        match class.exceptions.iter().rfind(|(p, q, _)| [*p, *q] == [a, b] || [*p, *q] == [b, a]) {
            Some(exception) => exception.2,
            None if b == Kind::Keepout => 0.0,
            None => class.clearance,
        }
    }

    /// Every distance that a track, via or plane must keep from another thing on one layer.
    pub(crate) fn spacings(&self, query: Query<'_>) -> SmallVec<[Spacing; 4]> {
        let mut found = SmallVec::new();
        let (a, Some(b)) = (query.a, query.b) else { return found };
        let stated =
            |rule, parts, length: f64| Spacing { rule, parts, length: length.max(0.0), is_stated: true };
        let least = |constraint| self.least(constraint, query, None);
        let keepout =
            if let Thing::Keepout(keepout) = b.thing { Some(&self.board.keepouts[keepout]) } else { None };
        let is_copper = keepout.is_none() && b.kind != Kind::Edge;
        let is_foreign = query.relation != Relation::Same && keepout.is_none_or(|keepout| bars(keepout, a));
        let bodies = [Part::Body; 2];

        if let Some(keepout) = keepout {
            let is_drilled = keepout.is_opening && a.kind == Kind::Via && !self.settings.vias_in_pads;
            let length = self.asked(a.net, a.kind, Kind::Keepout).max(keepout.clearance);
            let (rule, is_stated) = match () {
                () if !keepout.is_opening => (Rule::Keepout, true),
                () if is_foreign => (Rule::Mask, self.board.mask.is_some()),
                () => (Rule::ViaInPad, false),
            };
            found.extend(
                (is_foreign || is_drilled).then_some(Spacing { is_stated, ..stated(rule, bodies, length) }),
            );
        }
        let mut add =
            |rule, parts, length: Option<f64>| found.extend(length.map(|it| stated(rule, parts, it)));
        if b.kind == Kind::Edge {
            add(Rule::Outline, bodies, Some(self.edge_clearance(query)));
        } else if is_foreign && is_copper {
            let own = if let Thing::Pad(pad) = b.thing { self.board.pads[pad].clearance } else { 0.0 };
            let asked = [a, b].map(|it| self.asked(it.net, a.kind, b.kind).max(self.pour_clearance(it)));
            let clearance = self.least(Constraint::Clearance, query, Some(asked[0].max(asked[1]).max(own)));
            let creepage = least(Constraint::Creepage).filter(|_| !matches!(a.thing, Thing::Plane(_)));
            add(Rule::Clearance, bodies, larger(clearance, creepage));
        }
        if is_foreign {
            add(Rule::Mask, bodies, self.mask_clearance(a, b, query.layers));
        }
        let is_mounting_hole = keepout.is_some_and(|keepout| keepout.is_hole);
        if is_copper || b.kind == Kind::Edge {
            add(Rule::Clearance, bodies, least(Constraint::PhysicalClearance).filter(|&length| length > 0.0));
        }

        let is_known = matches!(b.thing, Thing::Pad(pad) if self.board.pads[pad].hole.is_some());
        let (has_own, has_theirs) =
            (a.kind == Kind::Via, b.kind == Kind::Via || is_mounting_hole || is_known);
        if has_own || has_theirs {
            let foreign =
                is_foreign.then(|| larger(least(Constraint::HoleClearance), self.settings.hole_clearance));
            let length =
                larger(foreign.flatten(), least(Constraint::PhysicalHoleClearance).filter(|&it| it > 0.0));
            add(Rule::HoleClearance, [Part::Body, Part::Hole], length.filter(|_| has_theirs));
            add(Rule::HoleClearance, [Part::Hole, Part::Body], length.filter(|_| has_own && is_copper));
        }
        if has_own && (has_theirs || b.kind == Kind::ThroughPad) {
            let given = larger(least(Constraint::HoleSpacing), self.settings.hole_spacing);
            let length = given.or(a.drill.and(b.drill).map(|_| USUAL_HOLE_SPACING));
            let spacing = length.map(|length| stated(Rule::HoleSpacing, [Part::Hole; 2], length));
            found.extend(spacing.map(|spacing| Spacing { is_stated: given.is_some(), ..spacing }));
        }
        found
    }

    /// Whether the board waives a rule, and no setting asks for it.
    pub(crate) fn waives(&self, rule: Rule) -> bool {
        let setting = match rule {
            Rule::Outline => self.settings.edge_clearance,
            Rule::HoleClearance => self.settings.hole_clearance,
            Rule::HoleSpacing => self.settings.hole_spacing,
            Rule::TooThin => self.settings.min_width,
            _ => None,
        };
        setting.is_none() && self.board.waived.contains(&rule)
    }

    /// Whether a via may overlap a surface pad of its net.
    pub(crate) fn takes_vias(&self, pad: Thing) -> bool {
        self.settings.vias_in_pads || matches!(pad, Thing::Pad(pad) if self.board.pads[pad].takes_vias)
    }

    /// All of those as one distance from copper to copper, if there is any.
    pub(crate) fn distance(&self, query: Query<'_>) -> Option<f64> {
        let ring =
            |it: Option<&Subject<'_>>, part| it.filter(|_| part == Part::Hole).map_or(0.0, |it| it.ring);
        let length =
            |Spacing { length, parts, .. }| length - ring(Some(query.a), parts[0]) - ring(query.b, parts[1]);
        self.spacings(query).into_iter().map(length).reduce(f64::max)
    }

    pub(crate) fn edge_clearance(&self, query: Query<'_>) -> f64 {
        let asked = self.asked(query.a.net, query.a.kind, Kind::Edge);
        larger(self.least(Constraint::EdgeClearance, query, Some(asked)), self.settings.edge_clearance)
            .unwrap_or(0.0)
    }

    fn pour_clearance(&self, subject: &Subject<'_>) -> f64 {
        let Thing::Plane(plane) = subject.thing else { return 0.0 };
        self.board.planes[plane].pour.map_or(0.0, |pour| pour.clearance)
    }

    /// A plane is not filled with regard to the mask.
    fn mask_clearance(&self, a: &Subject<'_>, b: &Subject<'_>, layers: u32) -> Option<f64> {
        let mask = self.board.mask.filter(|_| b.kind != Kind::Edge && !matches!(a.thing, Thing::Plane(_)))?;
        let side = [0, self.board.layers.len() - 1].iter().position(|layer| layers >> layer & 1 != 0)?;
        match (a.mask_margins[side], b.mask_margins[side]) {
            (Some(own), Some(theirs)) => {
                Some(own.max(theirs).max(own + theirs) + mask.web.max(mask.clearance))
            }
            (Some(_), None) if b.kind == Kind::Keepout => None,
            (own, theirs) => Some(own.or(theirs)? + mask.clearance),
        }
    }
}

fn bars(keepout: &Keepout, subject: &Subject<'_>) -> bool {
    match subject.thing {
        Thing::Plane(_) => keepout.bars_planes.unwrap_or(keepout.bars_tracks),
        Thing::Via(_) => keepout.bars_vias,
        _ => keepout.bars_tracks,
    }
}
