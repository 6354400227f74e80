//! `verify` on routings written by hand, and on good ones damaged on purpose.

use blockroute::{Cell, Options, Problem, Report, Routing, Rule, Terminal, route, verify};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, from_value, json};

use crate::boards::{Case, config, problems};
use crate::oracle::cells_of;

fn pins(id: &str, cells: &[[i32; 2]]) -> Value {
    json!({"id": id, "terminals": cells.iter().map(|[x, y]| json!({"x": x, "y": y})).collect::<Vec<_>>()})
}

fn with(mut value: Value, key: &str, more: Value) -> Value {
    value[key] = more;
    value
}

/// Judges each net's paths, `null` for none, on a board of 10 x 10 x 2 unless the problem has its own.
fn judge(mut problem: Value, paths: Value) -> Report {
    problem
        .as_object_mut()
        .unwrap()
        .entry("board")
        .or_insert(json!({"width": 10, "height": 10, "layers": 2}));
    let problem: Problem = from_value(problem).unwrap();
    let (mut routes, mut unrouted) = (Vec::new(), Vec::new());
    for (net, paths) in problem.nets.iter().zip(paths.as_array().unwrap()) {
        match paths {
            Value::Null => unrouted.push(json!({"net": net.id, "reason": "congested"})),
            _ => routes.push(json!({"net": net.id, "paths": paths})),
        }
    }
    verify(&problem, &from_value(json!({"routes": routes, "unrouted": unrouted})).unwrap()).unwrap()
}

#[track_caller]
fn assert_breaks(problem: &Value, paths: Value, rule: Rule, net: &str, cell: Option<Cell>) {
    let report = judge(problem.clone(), paths);
    let found: Vec<_> = report.violations.iter().map(|it| (it.rule, it.net.as_deref(), it.cell)).collect();
    assert_eq!(found, [(rule, Some(net), cell)]);
}

/// The length, bends, vias and crossings of a legal routing.
#[track_caller]
fn counts(problem: &Value, paths: Value) -> [u64; 4] {
    let Report { summary, violations, .. } = judge(problem.clone(), paths);
    assert_eq!(violations, []);
    [summary.length, summary.bends, summary.vias, summary.crossings]
}

#[test]
fn a_path_runs_straight_from_terminal_to_terminal_on_the_board() {
    let problem = json!({"nets": [pins("a", &[[0, 0], [3, 0]])]});
    let breaks = |path: Value, rule, cell| assert_breaks(&problem, json!([[path]]), rule, "a", cell);
    breaks(json!([]), Rule::PathCount, None);
    breaks(json!([[0, 0, 0], [3, 1, 0], [3, 0, 0]]), Rule::NotStraight, Some([3, 1, 0]));
    breaks(json!([[0, 0, 0], [0, 0, 0], [3, 0, 0]]), Rule::NotStraight, Some([0, 0, 0]));
    breaks(json!([[0, 0, 0], [2, 0, 0]]), Rule::Terminal, Some([2, 0, 0]));
    breaks(json!([[0, 0, 0], [4, 0, 0], [3, 0, 0]]), Rule::Revisit, Some([3, 0, 0]));
    for far in [i32::MIN, -1, 10, i32::MAX] {
        breaks(json!([[0, 0, 0], [far, 0, 0], [3, 0, 0]]), Rule::OffBoard, Some([far, 0, 0]));
    }
}

#[test]
fn a_branch_starts_on_an_earlier_path_or_pin_of_its_own_net() {
    let problem = json!({"nets": [pins("a", &[[0, 0], [4, 0], [2, 3]])]});
    let with_branch = |branch: Value| json!([[[[0, 0, 0], [4, 0, 0]], branch]]);
    assert_eq!(counts(&problem, with_branch(json!([[2, 0, 0], [2, 3, 0]]))), [7, 0, 0, 0]);
    assert_eq!(counts(&problem, with_branch(json!([[4, 0, 1], [4, 3, 1], [2, 3, 1]]))), [9, 1, 0, 0]);
    assert_breaks(&problem, with_branch(json!([[2, 0, 1], [2, 3, 1]])), Rule::Detached, "a", Some([2, 0, 1]));
    assert_breaks(&problem, with_branch(json!([[2, 3, 0]])), Rule::Detached, "a", Some([2, 3, 0]));
}

#[test]
fn a_signal_shares_its_trunk_and_vias_at_through_pins_are_free() {
    let problem = json!({"nets": [pins("a", &[[0, 0], [5, 0]]), pins("b", &[[0, 0], [3, 2]])]});
    let paths = json!([
        [[[0, 0, 1], [0, 0, 0], [5, 0, 0]]],
        [[[0, 0, 0], [3, 0, 0], [3, 1, 0], [3, 1, 1], [3, 2, 1]]]
    ]);
    assert_eq!(counts(&problem, paths), [7, 0, 1, 0]);
}

#[test]
fn signals_meet_only_at_permitted_crossings() {
    let plain = json!({"nets": [pins("a", &[[0, 2], [4, 2]]), pins("b", &[[2, 0], [2, 4]])]});
    let (across, down) = (json!([[[0, 2, 0], [4, 2, 0]]]), json!([[[2, 0, 0], [2, 4, 0]]]));
    assert_breaks(&plain, json!([across, down]), Rule::Overlap, "b", Some([2, 2, 0]));
    let message = judge(plain.clone(), json!([across, down])).violations[0].to_string();
    assert_eq!(message, r#"net "b": it overlaps another signal (net "a") at (2, 2) on layer 0"#);

    let crossing = with(plain, "rules", json!({"crossings": "perpendicular"}));
    assert_eq!(counts(&crossing, json!([across, down])), [8, 0, 0, 1]);
    let via = json!([[[2, 0, 0], [2, 2, 0], [2, 2, 1], [2, 4, 1]]]);
    assert_breaks(&crossing, json!([across, via]), Rule::Overlap, "b", Some([2, 2, 0]));
    let over_a_pin = json!([[[0, 2, 0], [0, 0, 0], [4, 0, 0], [4, 2, 0]]]);
    assert_breaks(&crossing, json!([over_a_pin, null]), Rule::Overlap, "a", Some([2, 0, 0]));
}

#[test]
fn clearance_counts_diagonals_and_unrouted_pins() {
    let problem = json!({"rules": {"clearance": 1}, "nets": [pins("a", &[[0, 2], [2, 0]]), pins("b", &[[3, 3], [9, 9]])]});
    assert_eq!(counts(&problem, json!([[[[0, 2, 0], [0, 0, 0], [2, 0, 0]]], null])), [4, 1, 0, 0]);
    assert_breaks(
        &problem,
        json!([[[[0, 2, 0], [2, 2, 0], [2, 0, 0]]], null]),
        Rule::Clearance,
        "a",
        Some([2, 2, 0]),
    );
}

fn block_with_port(nets: Value) -> Value {
    let port = json!({"id": "p", "side": "east", "offset": 0});
    json!({"blocks": [{"id": "b", "x": 2, "y": 2, "width": 2, "height": 2, "ports": [port]}], "nets": nets})
}

fn from_port(id: &str, x: i32, y: i32) -> Value {
    json!({"id": id, "terminals": [{"block": "b", "port": "p"}, {"x": x, "y": y}]})
}

#[test]
fn ends_on_blocks() {
    let problem = block_with_port(json!([from_port("a", 4, 0), from_port("c", 8, 2)]));
    assert_eq!(counts(&problem, json!([[[[4, 2, 0], [4, 0, 0]]], null])), [2, 1, 0, 0]);
    let two_layers = json!([[[[4, 2, 0], [4, 0, 0]]], [[[4, 2, 1], [8, 2, 1]]]]);
    assert_breaks(&problem, two_layers, Rule::PortLayer, "c", Some([4, 2, 1]));
    let through = json!([[[[4, 2, 0], [3, 2, 0], [3, 0, 0], [4, 0, 0]]], null]);
    assert_breaks(&problem, through, Rule::Solid, "a", Some([3, 2, 0]));

    let self_loop = block_with_port(json!([{"id": "a", "terminals": [{"block": "b"}, {"block": "b"}]}]));
    assert_eq!(counts(&self_loop, json!([[[[4, 2, 0], [4, 3, 0]]]])), [1, 2, 0, 0]);
    assert_breaks(&self_loop, json!([[[[4, 2, 0]]]]), Rule::SharedEnd, "a", Some([4, 2, 0]));
}

#[test]
fn margin_and_lead_out_bind_all_but_locked_nets() {
    let turning_at = |x: i32| json!([[[4, 2, 0], [x, 2, 0], [x, 7, 0], [9, 7, 0]]]);
    for (rules, rule) in [(json!({"margin": 2}), Rule::Margin), (json!({"lead_out": 2}), Rule::LeadOut)] {
        let mut problem = with(block_with_port(json!([from_port("a", 9, 7)])), "rules", rules);
        assert_eq!(counts(&problem, json!([turning_at(6)])), [10, 2, 0, 0]);
        assert_breaks(&problem, json!([turning_at(5)]), rule, "a", Some([5, 2, 0]));
        problem["nets"][0]["locked"] = turning_at(5);
        assert_eq!(counts(&problem, json!([turning_at(5)])), [10, 2, 0, 0]);
        assert_breaks(&problem, json!([turning_at(6)]), Rule::Locked, "a", None);
        assert_breaks(&problem, json!([null]), Rule::Locked, "a", None);
    }
}

#[test]
fn a_nets_own_controls() {
    let control = |key, value| json!({"nets": [with(pins("a", &[[0, 0], [6, 0]]), key, value)]});
    let straight = || json!([[[[0, 0, 0], [6, 0, 0]]]]);
    assert_breaks(&control("layers", json!([1])), straight(), Rule::Layer, "a", Some([0, 0, 0]));
    let waypoints =
        |first: i32, second: i32| control("waypoints", json!([{"x": first, "y": 0}, {"x": second, "y": 0}]));
    assert_eq!(counts(&waypoints(2, 4), straight()), [6, 0, 0, 0]);
    assert_breaks(&waypoints(4, 2), straight(), Rule::Waypoint, "a", Some([2, 0, 0]));
    assert_eq!(
        counts(&control("locked", json!([[[0, 0, 0], [3, 0, 0], [6, 0, 0]]])), straight()),
        [6, 0, 0, 0]
    );
}

#[test]
fn an_obstacle_opens_to_a_net_and_not_to_its_whole_signal() {
    let fence = json!({"x": 2, "y": -9, "width": 1, "height": u32::MAX, "open_to": ["a"]});
    let problem =
        json!({"obstacles": [fence], "nets": [pins("a", &[[0, 0], [6, 0]]), pins("b", &[[0, 0], [4, 0]])]});
    let paths = json!([[[[0, 0, 0], [6, 0, 0]]], [[[0, 0, 0], [4, 0, 0]]]]);
    assert_breaks(&problem, paths, Rule::Solid, "b", Some([2, 0, 0]));
}

#[test]
fn the_longest_wires_on_the_largest_board() {
    let board = json!({"width": 65_000, "height": 16_000});
    let obstacle = json!({"x": 0, "y": 1, "width": 64_999, "height": u32::MAX});
    let problem =
        json!({"board": board, "obstacles": [obstacle], "nets": [pins("a", &[[0, 0], [64_999, 15_999]])]});
    assert_eq!(
        counts(&problem, json!([[[[0, 0, 0], [64_999, 0, 0], [64_999, 15_999, 0]]]])),
        [80_998, 1, 0, 0]
    );
}

#[test]
fn the_lists_and_each_given_count_must_be_right() {
    let problem =
        from_value(json!({"board": {"width": 5, "height": 1}, "nets": [pins("a", &[[0, 0], [3, 0]])]}))
            .unwrap();
    let good = json!({"routes": [{"net": "a", "paths": [[[0, 0, 0], [3, 0, 0]]]}], "unrouted": []});
    let messages = |key, value| -> Vec<String> {
        let report = verify(&problem, &from_value(with(good.clone(), key, value)).unwrap()).unwrap();
        report.violations.iter().map(ToString::to_string).collect()
    };
    assert!(messages("summary", json!({"length": 3})).is_empty());
    assert_eq!(
        messages("summary", json!({"length": 4})),
        ["the summary gives length 4, but the paths give 3"]
    );
    assert_eq!(messages("routes", json!([])), [r#"net "a": it is listed neither as routed nor as unrouted"#]);
    assert_eq!(
        messages("unrouted", json!([{"net": "z", "reason": "congested"}])),
        [r#"net "z": the problem has no such net"#]
    );
    assert_eq!(
        messages("unrouted", json!([{"net": "a", "reason": "congested", "blockers": ["z"]}])),
        [r#"net "a": a blocker is not in the problem (net "z")"#, r#"net "a": it is listed twice"#]
    );
}

/// The same problem and wires, further from the origin.
/// Forty pairs from one source, along one staircase with a tooth to each sink, and their paths.
fn comb() -> (Value, Vec<Vec<Cell>>) {
    let stairs = |steps: i32| (0..2 * steps).map(|at| [(at + 1) / 2 * 2, at / 2 * 2, 0]);
    let paths = Vec::from_iter((1..=40).map(|k| Vec::from_iter(stairs(k).chain([[2 * k, 2 * k - 2, 1]]))));
    let sink = |k: i32| json!({"x": 2 * k, "y": 2 * k - 2, "layer": 1});
    let net = |k: i32| json!({"id": k.to_string(), "terminals": [{"x": 0, "y": 0, "layer": 0}, sink(k)]});
    let nets = Vec::from_iter((1..=40).map(net));
    (json!({"board": {"width": 90, "height": 90, "layers": 2}, "nets": nets}), paths)
}

#[test]
fn many_pairs_from_one_source_count_their_trunk_once_and_each_answer_for_it() {
    let as_routes = |paths: &[Vec<Cell>]| json!(Vec::from_iter(paths.iter().map(|path| [path])));
    let (problem, paths) = comb();
    assert_eq!(counts(&problem, as_routes(&paths)), [158, 39, 40, 0]);

    let blocked = with(problem.clone(), "obstacles", json!([{"x": 21, "y": 20, "width": 1, "height": 1}]));
    let blamed =
        judge(blocked, as_routes(&paths)).violations.into_iter().map(|it| (it.net.unwrap(), it.rule));
    assert!(blamed.eq((11..=40).map(|k| (k.to_string(), Rule::Solid))));

    // The last path comes back to a cell of the part that it shares.
    let mut looped = paths.clone();
    looped[39].splice(79..79, [[79, 78, 0], [79, 71, 0], [72, 71, 0], [72, 71, 1], [72, 78, 1]]);
    looped[39].remove(84);
    assert_breaks(&problem, as_routes(&looped), Rule::Revisit, "40", Some([72, 71, 0]));

    let mut astray = paths;
    astray[39][3][0] += 1;
    assert_breaks(&problem, as_routes(&astray), Rule::NotStraight, "40", Some([4, 4, 0]));
}

fn shift(problem: &mut Problem, routing: &mut Routing, by: i32) {
    (problem.board.width, problem.board.height) =
        (problem.board.width + by as u32, problem.board.height + by as u32);
    let mut places: Vec<[&mut i32; 2]> = Vec::new();
    places.extend(problem.blocks.iter_mut().map(|it| [&mut it.x, &mut it.y]));
    places.extend(problem.obstacles.iter_mut().map(|it| [&mut it.x, &mut it.y]));
    for net in &mut problem.nets {
        let pins = net
            .terminals
            .iter_mut()
            .filter_map(|it| if let Terminal::Pin(pin) = it { Some(pin) } else { None });
        places.extend(pins.chain(&mut net.waypoints).map(|it| [&mut it.x, &mut it.y]));
    }
    places.extend(
        routing.routes.iter_mut().flat_map(|route| &mut route.paths).flatten().map(|[x, y, _]| [x, y]),
    );
    places.into_iter().flatten().for_each(|at| *at += by);
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn damage_is_noticed(Case(problem) in problems(5, 4), victim: Index, place: Index, kind in 0..6) {
        let mut routing = route(&problem, &Options::sequential()).unwrap();
        if routing.routes.is_empty() {
            return Ok(());
        }
        let net = victim.get(&routing.routes).net.clone();
        let paths = &mut victim.get_mut(&mut routing.routes).paths;
        let path = place.get_mut(paths);
        *path = cells_of(path);
        let (at, cell) = (place.index(path.len()), *place.get(path));
        match kind {
            0 => path.insert(at, cell),
            1 => drop(path.splice(at..at, [cell, [cell[0] + 1, cell[1], cell[2]]])),
            2 => path.insert(at, [cell[0] + 1, cell[1] + 1, cell[2]]),
            3 => path.iter_mut().for_each(|cell| cell[0] += problem.board.width as i32),
            4 => drop(paths.pop()),
            _ => routing.routes.retain(|route| route.net != net),
        }
        let report = verify(&problem, &routing).unwrap();
        prop_assert!(report.violations.iter().any(|it| it.net.as_ref() == Some(&net)), "{:?}", report);
    }

    /// Wires routed without the rules break many of them, here on both sides of the checker's seams.
    #[test]
    fn the_verdict_is_the_same_anywhere_on_a_board(Case(mut problem) in problems(6, 4), by in 52..64) {
        let mut lawless = problem.clone();
        lawless.rules = from_value(json!({"crossings": "perpendicular"})).unwrap();
        lawless.obstacles.clear();
        let mut routing = route(&lawless, &Options::sequential()).unwrap();
        let verdict = |report: Report| (report.summary, report.violations.into_iter().map(|it| (it.net, it.rule)).collect::<Vec<_>>());
        let here = verdict(verify(&problem, &routing).unwrap());
        shift(&mut problem, &mut routing, by);
        prop_assert_eq!(verdict(verify(&problem, &routing).unwrap()), here);
    }
}
