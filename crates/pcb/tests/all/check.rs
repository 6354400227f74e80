//! The check finds each kind of fault, and nothing else.

use blockroute_pcb::{
    Board, Keepout, Mask, Point, Report, Rule, Settings, Shape, Track, Via, Wiring, verify,
};

use crate::boards::{blank, wire, with};

/// Net 0 runs along y = 5. Net 1 has one pad, whose lower side is at y = 6.5.
fn board() -> Board {
    let mut board = blank(20.0, 10.0, 2);
    wire(&mut board, "A", 0, &[(2.0, 5.0), (18.0, 5.0)]);
    wire(&mut board, "B", 0, &[(10.0, 7.0)]);
    board
}

fn through(y: f64) -> Wiring {
    let mut wiring = Wiring::default();
    wiring.tracks.push(Track::new(Some(0), 0, 0.25, [(2.0, 5.0), (10.0, y), (18.0, 5.0)]));
    wiring
}

fn check(board: &Board, wiring: &Wiring) -> Report {
    verify(board, wiring, &Settings::default()).unwrap()
}

fn rules(board: &Board, wiring: &Wiring) -> Vec<Rule> {
    let report = check(board, wiring);
    let mut rules: Vec<Rule> =
        report.violations.iter().chain(&report.flaws).map(|found| found.rule).collect();
    rules.dedup();
    rules
}

#[test]
fn a_violation_has_its_nets_layer_place_and_gap() {
    assert!(check(&board(), &through(6.175)).is_clean());
    let found = &check(&board(), &through(6.275)).violations[0];
    assert_eq!((found.rule, &*found.layer, found.nets.join(" ")), (Rule::Clearance, "L0", "A B".into()));
    assert!(
        (found.found - 0.1).abs() < 1e-9
            && found.required == 0.2
            && found.at.distance(Point::new(10.0, 6.4)) < 0.1
    );
}

#[test]
fn shorts_keepouts_and_edges_are_violations() {
    assert_eq!(rules(&board(), &through(7.0)), [Rule::Short]);
    assert_eq!(rules(&board(), &through(0.2)), [Rule::Outline]);
    let mut board = board();
    board.keepouts.push(Keepout::new(0, Shape::rect((9.0, 2.0), (11.0, 3.0))));
    assert_eq!(rules(&board, &through(3.125)), []);
    assert_eq!(rules(&board, &through(3.1)), [Rule::Keepout]);
}

#[test]
fn an_unfinished_board_is_legal_and_lists_its_pads() {
    let report = check(&board(), &Wiring::default());
    assert!(report.is_legal() && !report.is_clean());
    assert_eq!((report.summary.connections, report.summary.open, &*report.open[0].part), (1, 1, "A"));
}

#[test]
fn flaws_are_found() {
    let changed = |change: fn(&mut Wiring)| {
        let mut wiring = through(5.0);
        change(&mut wiring);
        rules(&board(), &wiring)
    };
    assert_eq!(changed(|wiring| wiring.tracks[0].width = 0.1), [Rule::TooThin]);
    assert_eq!(changed(|wiring| wiring.tracks[0].points.truncate(2)), [Rule::LooseEnd]);
    assert_eq!(
        changed(|wiring| wiring.vias.push(Via::new(Some(0), 0, (2.0, 5.0)))),
        [Rule::ViaInPad, Rule::LooseEnd]
    );
}

#[test]
fn the_boards_own_wiring_is_never_at_fault_but_must_stay() {
    let mut board = board();
    board.wiring = through(6.3);
    assert_eq!(rules(&board, &through(6.3)), []);
    assert_eq!(rules(&board, &through(5.0)), [Rule::Lost]);
}

#[test]
fn a_track_that_is_cut_at_a_new_vertex_is_not_lost() {
    let (mut board, mut cut) = (board(), through(5.0));
    board.wiring = through(5.0);
    cut.tracks[0].points.insert(1, Point::new(4.0, 5.0));
    assert_eq!(rules(&board, &cut), []);
    cut.tracks[0].points.remove(0);
    assert_eq!(rules(&board, &cut), [Rule::Lost]);
}

#[test]
fn a_stated_rule_makes_a_violation_and_a_usual_one_a_flaw() {
    let mut wiring = through(5.0);
    wiring.vias = vec![Via::new(Some(0), 0, (5.0, 5.0)), Via::new(Some(0), 0, (5.5, 5.0))];
    let usual = check(&board(), &wiring);
    assert!(usual.is_legal() && usual.flaws.iter().any(|flaw| flaw.rule == Rule::HoleSpacing));
    let stated = [
        (with(|s| s.hole_spacing = Some(0.25)), Rule::HoleSpacing, 0.2),
        (with(|s| s.min_width = Some(0.3)), Rule::TooThin, 0.25),
        (with(|s| _ = s.class_layers.insert("default".into(), vec!["L1".into()])), Rule::Layer, 0.0),
    ];
    for (settings, rule, found) in stated {
        let violations = verify(&board(), &wiring, &settings).unwrap().violations;
        assert!(violations[0].rule == rule && (violations[0].found - found).abs() < 1e-9, "{violations:?}");
    }
}

#[test]
fn what_the_cad_tool_would_let_pass_is_only_a_flaw() {
    let judged = |board: &Board, y: f64, settings: &Settings| {
        let mut wiring = Wiring::default();
        wiring.tracks.push(Track::new(None, 0, 0.2, [(2.0, y), (18.0, y)]));
        let report = verify(board, &wiring, settings).unwrap();
        let flaws = report.flaws.iter().filter(|flaw| flaw.rule != Rule::LooseEnd);
        (Vec::from_iter(report.violations.iter().map(|it| it.rule)), Vec::from_iter(flaws.map(|it| it.rule)))
    };
    let (mut board, plain) = (blank(20.0, 20.0, 1), Settings::default());
    board.waived.push(Rule::Outline);
    assert_eq!(judged(&board, 0.2, &plain), (vec![], vec![Rule::Outline]));
    assert_eq!(judged(&board, 0.2, &with(|s| s.edge_clearance = Some(0.3))), (vec![Rule::Outline], vec![]));

    board.add_pad(("", "text"), None, (10.0, 10.0), &Shape::rect((-2.0, -1.0), (2.0, 1.0)), [0]);
    board.pads[0].is_boxed = true;
    assert_eq!(judged(&board, 11.05, &plain), (vec![], vec![Rule::Short]));
    assert_eq!(judged(&board, 10.5, &plain), (vec![Rule::Short], vec![]));

    board.keepouts.push(Keepout::new(0, Shape::circle((10.0, 15.0), 1.0)));
    board.keepouts[0].is_opening = true;
    assert_eq!(judged(&board, 15.0, &plain), (vec![], vec![Rule::Mask]));
    board.mask = Some(Mask::default());
    assert_eq!(judged(&board, 15.0, &plain), (vec![Rule::Mask], vec![]));
}
