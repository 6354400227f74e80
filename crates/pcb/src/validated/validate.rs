//! Refuses a board whose numbers or indexes would lead the rest astray.

use blockroute_core::HashSet;

use crate::geometry::{Point, Rect, Shape};
use crate::model::{Board, Condition, Constraint, CustomRule, Error, Settings, Wiring, limits};

type Fault = Result<(), String>;

pub(super) fn within_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::Limit { what, found, limit }) }
}

fn index(kind: &str, index: usize, count: usize) -> Fault {
    if index < count { Ok(()) } else { Err(format!("there is no {kind} {index}")) }
}

fn length(name: &str, value: f64, least: f64) -> Fault {
    let fits = (least..=limits::RULE).contains(&value);
    fits.then_some(())
        .ok_or_else(|| format!("the {name} is {value} mm, not from {least} to {} mm", limits::RULE))
}

fn points(points: &[Point]) -> Fault {
    match points.iter().find(|p| !(p.x.abs() <= limits::COORDINATE && p.y.abs() <= limits::COORDINATE)) {
        Some(p) => {
            Err(format!("({:e}, {:e}) is not within {} mm of the origin", p.x, p.y, limits::COORDINATE))
        }
        None if points.is_empty() => Err("it has no points".into()),
        None => Ok(()),
    }
}

fn shape(shape: &Shape) -> Fault {
    shape.windows.iter().chain([&shape.points]).try_for_each(|ring| points(ring))?;
    let fits = (0.0..=limits::SIDE).contains(&shape.radius);
    fits.then_some(()).ok_or_else(|| format!("the radius is not from 0 to {} mm", limits::SIDE))
}

fn margins(margins: [Option<f64>; 2]) -> Fault {
    margins.into_iter().flatten().try_for_each(|margin| length("mask margin", margin, -limits::RULE))
}

fn custom_rule(board: &Board, rule: &CustomRule) -> Fault {
    let mut found = Ok(());
    rule.condition.visit(&mut |part| {
        if let (Condition::Touches(_, areas) | Condition::Inside(_, areas), Ok(())) = (part, &found) {
            found = areas.iter().try_for_each(|&area| index("area", area, board.areas.len()));
        }
    });
    let is_of_net = rule.constraint as usize >= Constraint::Length as usize;
    let mut sizes = [rule.range.least, rule.range.best].into_iter().flatten().filter(|_| !is_of_net);
    sizes.try_for_each(|value| length("limit", value, -limits::RULE)).and(found)
}

/// Tests each of a list, and names the first at fault.
fn each<T>(list: &[T], name: impl Fn(usize, &T) -> String, test: impl Fn(&T) -> Fault) -> Result<(), Error> {
    let invalid = |place, item, cause| Error::Invalid { item: name(place, item), cause };
    list.iter()
        .enumerate()
        .try_for_each(|(place, item)| test(item).map_err(|cause| invalid(place, item, cause)))
}

fn numbered<T>(kind: &str) -> impl Fn(usize, &T) -> String {
    move |place, _| format!("{kind} {place}")
}

pub(crate) fn validate(board: &Board, settings: &Settings) -> Result<(), Error> {
    within_limit("layers", board.layers.len(), limits::LAYERS)?;
    within_limit("nets", board.nets.len(), limits::NETS)?;
    within_limit("pads", board.pads.len(), limits::PADS)?;
    if board.layers.is_empty() || board.classes.is_empty() {
        return Err(Error::Invalid {
            item: "the board".into(),
            cause: "it needs a layer and a class".into(),
        });
    }
    let layer = |layer: usize| index("layer", layer, board.layers.len());
    let net = |net: usize| index("net", net, board.nets.len());
    let copper = |copper: &[(usize, Shape)]| {
        let any = if copper.is_empty() { Err("it has no copper".into()) } else { Ok(()) };
        copper.iter().try_for_each(|(on, form)| layer(*on).and(shape(form))).and(any)
    };
    each(&board.outline, numbered("outline"), |ring| points(ring))?;
    each(&board.cutouts, numbered("cut-out"), shape)?;
    each(&board.keepouts, numbered("keepout"), |area| {
        area.net.map_or(Ok(()), net).and(length("clearance", area.clearance, 0.0))?;
        layer(area.layer).and(shape(&area.shape))
    })?;
    each(&board.planes, numbered("plane"), |plane| {
        let sizes = plane.pour.iter().flat_map(|pour| {
            [
                ("clearance", pour.clearance),
                ("neck", pour.neck),
                ("hatch width", pour.hatch_width),
                ("gap", pour.gap),
                ("spoke", pour.spoke),
                ("tolerance", pour.tolerance),
            ]
        });
        sizes.into_iter().try_for_each(|(name, value)| length(name, value, 0.0))?;
        plane.stored.iter().try_for_each(shape)?;
        layer(plane.layer).and(net(plane.net)).and(shape(&plane.shape))
    })?;
    each(&board.areas, numbered("area"), |area| shape(&area.shape))?;
    each(&board.rules, |_, rule| format!("rule {:?}", rule.name), |rule| custom_rule(board, rule))?;
    each(
        board.mask.as_slice(),
        |_, _| "the solder mask".into(),
        |mask| length("clearance", mask.clearance, 0.0).and(length("web", mask.web, 0.0)),
    )?;
    each(
        &board.nets,
        |_, net| format!("net {:?}", net.name),
        |own| index("class", own.class, board.classes.len()).and(own.partner.map_or(Ok(()), net)),
    )?;
    each(
        &board.padstacks,
        |_, padstack| format!("via {:?}", padstack.name),
        |padstack| {
            copper(&padstack.copper).and(margins(padstack.mask_margins))?;
            length("diameter", 2.0 * padstack.radius(), 0.0).and(length(
                "drill",
                padstack.drill.unwrap_or(0.0),
                0.0,
            ))
        },
    )?;
    each(
        &board.classes,
        |_, class| format!("class {:?}", class.name),
        |class| {
            length("width", class.width, 0.001).and(length("clearance", class.clearance, 0.0))?;
            class.exceptions.iter().try_for_each(|exception| length("clearance", exception.2, 0.0))?;
            class
                .vias
                .iter()
                .chain(&class.small_vias)
                .try_for_each(|&via| index("padstack", via, board.padstacks.len()))?;
            class.layers.iter().try_for_each(|&on| layer(on))
        },
    )?;
    each(
        &board.pads,
        |_, pad| format!("pad {:?}", pad.name()),
        |pad| {
            pad.hole.as_ref().map_or(Ok(()), shape).and(margins(pad.mask_margins))?;
            pad.jumper.map_or(Ok(()), |other| index("pad", other, board.pads.len()))?;
            pad.spokes.iter().flatten().try_for_each(|spoke| {
                points(&[spoke.from, spoke.to]).and(length("stretch", spoke.stretch, 0.0))
            })?;
            pad.net.map_or(Ok(()), net).and(points(&[pad.at])).and(copper(&pad.copper)).and(length(
                "clearance",
                pad.clearance,
                0.0,
            ))
        },
    )?;
    validate_wiring(board, &board.wiring)?;
    let size = Rect::around(board.outline.iter().flatten().copied()).size();
    within_limit("mm on a side", size.x.max(size.y).ceil() as usize, limits::SIDE as usize)?;

    let lengths = [
        ("least width", settings.min_width),
        ("via price", settings.via_price),
        ("edge clearance", settings.edge_clearance),
        ("hole clearance", settings.hole_clearance),
        ("hole spacing", settings.hole_spacing),
        ("plane clearance", settings.plane_clearance),
        ("plane neck", settings.plane_neck),
    ];
    each(&lengths, |_, _| "settings".into(), |(name, value)| length(name, value.unwrap_or(0.0), 0.0))?;
    validate_names(board, settings)
}

fn known<'a>(
    kind: &'static str,
    mut names: impl Iterator<Item = &'a String>,
    has: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    names.find(|name| !has(name)).map_or(Ok(()), |name| Err(Error::Unknown { kind, name: name.clone() }))
}

fn validate_names(board: &Board, settings: &Settings) -> Result<(), Error> {
    let Settings { nets, skip_nets, classes, skip_classes, class_layers, directions, .. } = settings;
    let layers = class_layers.values().flatten().chain(directions.keys());
    known("layer", layers, |name| board.layers.iter().any(|layer| layer.name == name))?;
    let classes = classes.iter().chain(skip_classes).chain(class_layers.keys());
    known("class", classes, |name| board.classes.iter().any(|class| class.is_named(name)))?;
    let names: HashSet<&str> = board.nets.iter().map(|net| &*net.name).collect();
    let grouped = settings.pairs.iter().flatten().chain(settings.matched.iter().flatten());
    known("net", nets.iter().chain(skip_nets).chain(grouped), |name| names.contains(name))
}

pub(crate) fn validate_wiring(board: &Board, wiring: &Wiring) -> Result<(), Error> {
    let net = |net: Option<usize>| net.map_or(Ok(()), |net| index("net", net, board.nets.len()));
    each(&wiring.tracks, numbered("track"), |track| {
        index("layer", track.layer, board.layers.len())?;
        net(track.net).and(length("width", track.width, 0.0)).and(points(&track.points))
    })?;
    each(&wiring.vias, numbered("via"), |via| {
        net(via.net).and(index("padstack", via.padstack, board.padstacks.len())).and(points(&[via.at]))
    })
}
