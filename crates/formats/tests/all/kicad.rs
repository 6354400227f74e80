//! KiCad projects: what is read from them, and what is written back.

use blockroute::Options;
use blockroute_formats::kicad::{Files, Project, ProjectError, read_project};
use blockroute_pcb::{Hold, Point, Rule, Settings, Shape, Track, Via, Wiring, route, verify};
use fastrand::Rng;

const BLINKER: [&str; 2] = [
    include_str!("../../../../examples/blinker.kicad_pcb"),
    include_str!("../../../../examples/blinker.kicad_pro"),
];
const FONT: &str = "(effects (font (size 2 2) (thickness 0.3)))";
const PROJECT: &str = r#"{"board": {"design_settings": {"rules": {"min_track_width": 0.1, "min_via_diameter": 0.4,
    "min_through_hole_diameter": 0.2}, "via_dimensions": [{"diameter": 0, "drill": 0}, {"diameter": 0.5, "drill": 0.25}]}},
  "text_variables": {"GAP": "${ONE}mm", "ONE": "1", "NEAR": "M", "LOOP": "${LOOP}${LOOP}"},
  "net_settings": {"classes": [{"name": "Default", "clearance": 0.2, "track_width": 0.25},
    {"name": "Wide", "priority": 1, "track_width": 0.5, "clearance": 0.3}, {"name": "High", "priority": 0, "clearance": 2}],
    "netclass_patterns": [{"netclass": "High", "pattern": "HV*"}, {"netclass": "Wide", "pattern": "(HV|D)[0-9]"}],
    "netclass_assignments": {"/A{slash}B": ["Wide"]}}}"#;

/// A board with net N from (3, 10) to (27, 10), and a part X1 between its pads.
fn board(in_part: &str, items: &str) -> String {
    format!(
        r#"(kicad_pcb (version 20260206)
	(layers (0 "F.Cu" signal) (4 "In1.Cu" power "Ground") (6 "In2.Cu" signal) (2 "B.Cu" signal))
	(gr_rect (start 0 0) (end 30 20) (layer "Edge.Cuts"))
	(footprint "lib:ends" (at 3 10) (property "Reference" "J1")
		(pad "1" smd rect (at 0 0) (size 1 1) (layers "F.Cu" "F.Mask") (net "N"))
		(pad "2" smd rect (at 24 0) (size 1 1) (layers "F.Cu" "F.Mask") (net "N")))
	(footprint "lib:middle" (at 15 10 90) (property "Reference" "X1") {in_part})
	{items}
)
"#
    )
}

fn try_read(board: &str, rules: &str) -> Result<Project, ProjectError> {
    read_project(Files::new(board.as_bytes(), Some(PROJECT.as_bytes()), Some(rules.as_bytes())))
}

fn read(board: &str, rules: &str) -> Project {
    try_read(board, rules).unwrap()
}

fn routed(project: &Project) -> Wiring {
    let routing = route(&project.board, &Settings::default(), &Options::default()).unwrap();
    assert_eq!(routing.open, []);
    routing.wiring
}

/// The rule that a straight track between the pads breaks.
fn broken(project: &Project) -> Option<Rule> {
    let mut wiring = Wiring::default();
    wiring.tracks.push(Track::new(Some(0), 0, 0.25, [(3.0, 10.0), (27.0, 10.0)]));
    verify(&project.board, &wiring, &Settings::default()).unwrap().violations.first().map(|found| found.rule)
}

/// A pad 1.5 mm below the straight track.
fn pad(more: &str) -> String {
    format!(r#"(pad "1" smd rect (at -1.5 0 90) (size 1 1) (layers "F.Cu" "F.Mask") (net "M") {more})"#)
}

#[test]
fn pads_have_their_shapes_in_place() {
    // The part's x points up the board, and a pad's angle is its own.
    let cases = [
        ("rect (size 4 1)", [(16.9, 8.0), (13.1, 8.4)], [(15.0, 8.6), (15.0, 12.0)]),
        ("oval (size 4 1)", [(16.9, 8.0), (16.5, 8.45)], [(16.9, 8.4), (15.0, 8.6)]),
        (
            "roundrect (size 4 2) (roundrect_rratio 0.25)",
            [(16.8, 8.8), (16.95, 8.0)],
            [(16.9, 8.9), (13.1, 7.1)],
        ),
        (
            "roundrect (size 4 2) (roundrect_rratio 0) (chamfer_ratio 0.5) (chamfer top_left)",
            [(13.1, 8.9), (16.9, 7.1)],
            [(13.4, 7.4); 2],
        ),
        ("trapezoid (size 2 2) (rect_delta 0 1)", [(16.4, 8.95), (15.4, 7.05)], [(15.6, 7.05), (14.4, 7.05)]),
        ("circle (size 1 1) (drill (offset 2 0))", [(17.4, 8.0), (17.0, 8.4)], [(15.0, 8.0), (17.4, 8.4)]),
        (
            "custom (size 1 1) (options (anchor rect)) (primitives (gr_line (start 0 0) (end 0 3) (width 0.2)))",
            [(15.45, 8.45), (15.0, 11.0)],
            [(15.2, 11.0), (15.0, 5.0)],
        ),
    ];
    for (shape, inside, outside) in cases {
        let project = read(&board(&format!(r#"(pad "1" smd {shape} (at 2 0) (layers "B.Cu"))"#), ""), "");
        let covers = |at: (f64, f64)| {
            project.board.pads[2].copper.iter().any(|(layer, it)| *layer == 3 && it.covers(at.into()))
        };
        assert_eq!((inside.map(covers), outside.map(covers)), ([true; 2], [false; 2]), "{shape}");
    }
    let stack = r#"(pad "1" thru_hole circle (at 0 0) (size 1 1) (drill oval 0.4 0.6) (layers "*.Cu") (padstack
        (mode front_inner_back) (layer "Inner" (shape circle) (size 2 2)) (layer "B.Cu" (shape circle) (size 3 3))))"#;
    let pad = &read(&board(stack, ""), "").board.pads[2];
    assert_eq!(
        Vec::from_iter(pad.copper.iter().map(|(layer, it)| (*layer, it.radius))),
        [(0, 0.5), (1, 1.0), (2, 1.0), (3, 1.5)]
    );
    assert!(pad.hole.as_ref().unwrap().covers(Point::new(15.0, 10.29)));
}

#[test]
fn each_obstacle_breaks_the_straight_way_and_is_passed() {
    let zone = |tracks| {
        format!(
            r#"(zone (layers "*.Cu") (keepout (tracks {tracks}) (copperpour not_allowed)) (polygon (pts (xy 9 9) (xy 19 9) (xy 9 12))))"#
        )
    };
    let cases = [
        (pad(""), String::new(), None),
        (pad("(clearance 1)"), String::new(), Some(Rule::Clearance)),
        (format!("(clearance 1) {}", pad("")), String::new(), Some(Rule::Clearance)),
        (format!("(clearance 1) {}", pad("(clearance 0.1)")), String::new(), None),
        (pad("(solder_mask_margin 1)"), String::new(), Some(Rule::Mask)),
        (pad("").replace("\"M\"", "\"HV\""), String::new(), Some(Rule::Clearance)),
        (
            r#"(pad "" np_thru_hole oval (at 1.5 0) (size 1 2) (drill oval 1 2) (layers "*.Mask"))"#.into(),
            String::new(),
            Some(Rule::Outline),
        ),
        (
            r#"(fp_circle (center 0 0) (end 1 0) (layer "Edge.Cuts"))"#.into(),
            String::new(),
            Some(Rule::Outline),
        ),
        (format!(r#"(property "Rev" "B" (at 0 0) (layer "F.Cu") {FONT})"#), String::new(), Some(Rule::Short)),
        (format!(r#"(property "Rev" "B" (at 0 0) (layer "F.Cu") (hide yes) {FONT})"#), String::new(), None),
        (
            String::new(),
            format!(
                r#"(gr_text "A\nB" (at 15 6) (layer "F.Cu") {} (justify top)))"#,
                &FONT[..FONT.len() - 1]
            ),
            Some(Rule::Short),
        ),
        (
            String::new(),
            r#"(gr_curve (pts (xy 9 5) (xy 9 15) (xy 19 15) (xy 19 5)) (width 0.1) (layer "Margin"))"#.into(),
            Some(Rule::Outline),
        ),
        (
            String::new(),
            r#"(gr_circle (center 15 10) (end 16 10) (fill yes) (layer "F.Mask"))"#.into(),
            Some(Rule::Mask),
        ),
        (String::new(), zone("not_allowed"), Some(Rule::Keepout)),
        (String::new(), zone("allowed"), None),
    ];
    for (in_part, items, rule) in cases {
        let project = read(&board(&in_part, &items), "");
        assert_eq!(broken(&project), rule, "{in_part}{items}");
        assert!(
            verify(&project.board, &routed(&project), &Settings::default()).unwrap().is_clean(),
            "{in_part}{items}"
        );
    }
}

#[test]
fn classes_come_by_pattern_and_inherit() {
    let nets = ["HV1", "HVX", "D7", "/A{slash}B", "USB_P", "USB_N"]
        .map(|name| pad("").replace("\"M\"", &format!("\"{name}\"")));
    let board = read(&board(&nets.concat(), ""), "").board;
    let figures = board.nets.iter().map(|net| {
        (&*net.name, board.classes[net.class].width, board.classes[net.class].clearance, net.partner)
    });
    let expected = [
        ("N", 0.25, 0.2, None),
        ("HV1", 0.5, 2.0, None),
        ("HVX", 0.25, 2.0, None),
        ("D7", 0.5, 0.3, None),
        ("/A/B", 0.5, 0.3, None),
        ("USB_P", 0.25, 0.2, Some(6)),
        ("USB_N", 0.25, 0.2, Some(5)),
    ];
    assert_eq!(Vec::from_iter(figures), expected);
    let vias = board.classes[0]
        .vias
        .iter()
        .chain(&board.classes[0].small_vias)
        .map(|&via| &*board.padstacks[via].name);
    assert_eq!(Vec::from_iter(vias), ["0.6/0.3", "0.5/0.25", "0.4/0.2"]);
}

#[test]
fn conditions_hold_as_they_do_in_kicad() {
    let yard = r#"(fp_rect (start -3 -1) (end -1 1) (layer "F.CrtYd"))"#;
    let area = r#"(zone (name "left") (layer "F.Cu") (keepout) (polygon (pts (xy 0 0) (xy 9 0) (xy 9 20) (xy 0 20))))"#;
    let text = board(&(pad("") + yard), area);
    let cases = [
        ("", true),
        ("A.Type == 'track' && B.Type == 'PAD'", true),
        ("A.Type == 'Pad' && B.Type == 'Pad'", false),
        ("A.Type == B.Type", false),
        ("A.Net != B.Net && A.NetClass == B.NetClass", true),
        ("A.NetName == 'm*'", true),
        ("A.NetName == '${NEAR}'", true),
        ("A.NetName == '${LOOP}' || A.NetName == '${NONE}'", false),
        ("A.Type == 'Track' || A.Type == 'Via' && A.NetName == 'none'", false),
        ("A.Type == 'Track' && A.Pad_Type != 'SMD'", false),
        ("A.Pad_Type == 'SMD' && A.Size_X > 0.5mm + 10mil && !A.isPlated()", true),
        ("A.Width == 0.25mm", true),
        ("A.Type == 'Track' && 0.25mm > A.Width", false),
        ("A.Type == 'Track' && A.Layer == 'F.Cu' && A.Layer == B.Layer", true),
        ("A.existsOnLayer('Ground')", false),
        ("L == 'F.*'", true),
        ("L == 'B.Cu'", false),
        ("A.memberOfFootprint('lib:mid*')", true),
        ("A.insideCourtyard('X?')", true),
        ("A.intersectsBackCourtyard('X1')", false),
        ("A.intersectsArea('left')", true),
        ("A.enclosedByArea('left')", false),
        ("AB.isCoupledDiffPair() || A.inDiffPair('*') || A.hasNetclass('Wide')", false),
        ("A.Type == 'Pad' && B.Type == 'Pad' && A.Corner_Radius_Ratio > 0", false),
    ];
    for (condition, holds) in cases {
        let rules = format!(
            "(version 1)\n# a comment (\n(rule r (condition \"{condition}\") (constraint clearance (min 1mm)))"
        );
        assert_eq!(broken(&read(&text, &rules)).is_some(), holds, "{condition}");
    }
    let wide = "(rule a (constraint clearance (min 1mm)))";
    let others = [
        ("(rule a (constraint clearance (min ${GAP})))".into(), Some(Rule::Clearance)),
        (format!("{wide} (rule b (constraint clearance (min 5 mil)))"), None),
        (format!("{wide} (rule b (layer inner) (constraint clearance (min 5mil)))"), Some(Rule::Clearance)),
        ("(rule a (layer outer) (constraint track_width (min 0.3mm)))".into(), Some(Rule::TooThin)),
        ("(rule a (constraint assertion \"A.Width > 0.3mm\"))".into(), Some(Rule::Disallowed)),
        (
            "(rule a (constraint disallow track)) (rule b (severity ignore) (constraint disallow track))"
                .into(),
            None,
        ),
    ];
    for (rules, rule) in others {
        assert_eq!(broken(&read(&text, &rules)), rule, "{rules}");
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    let plain = board("", "");
    let cases = [
        (
            plain.replace("20260206", "20171130"),
            "",
            "line 1, column 12: in (version ...): version 20171130 is from KiCad 5",
        ),
        (plain.replace("20260206", "20260616"), "", "later than 10"),
        (plain[..plain.find("(size").unwrap()].into(), "", "line 5, column 3: in (pad ...): the file ends"),
        (
            board("", r#"(gr_blob (layer "B.Cu"))"#),
            "",
            "line 8, column 2: in (gr_blob ...): this kind of item is not known",
        ),
        (
            plain.replace("(at 24 0)", "(at 24 x)"),
            "",
            "line 6, column 21: in (at ...): \"x\" is not a number",
        ),
        ("(kicad_sch)".into(), "", "this is a schematic"),
        (
            plain.clone(),
            "\n(rule odd (constraint track_angle (min 135)))",
            "line 2, column 1: the rule \"odd\" cannot be evaluated: the constraint track_angle",
        ),
        (
            plain.clone(),
            "(rule odd (condition \"A.fromTo('a','b')\") (constraint track_width (min 1mm)))",
            "the function fromto",
        ),
        (
            plain.clone(),
            "(rule odd (condition \"A.Type == \") (constraint clearance (min 1mm)))",
            "a value is missing",
        ),
        (plain.clone(), "(rule odd (constraint clearance (min 0.2)))", "the unit is missing"),
    ];
    for (board, rules, message) in cases {
        let error = try_read(&board, rules).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.ending(), if rules.is_empty() { "kicad_pcb" } else { "kicad_dru" });
    }
    let error =
        read_project(Files::new(plain.as_bytes(), Some(&PROJECT.as_bytes()[..120]), None)).unwrap_err();
    assert!(error.ending() == "kicad_pro" && error.to_string().starts_with("line 2"), "{error}");
    let project = read(&plain, "(rule long (constraint length (min 40mm)))");
    assert!(project.warnings.is_empty(), "{:?}", project.warnings);
    assert!((project.board.layers.last().unwrap().depth - 1.58).abs() < 1e-9);
    let rule = "(rule long (condition \"A.fromTo('A-1','B-1')\") (constraint length (min 40mm)))";
    let warnings = read(&plain, rule).warnings;
    assert!(warnings[0].contains("\"long\""), "{warnings:?}");
}

#[test]
fn the_file_keeps_its_bytes_but_for_stale_fills() {
    let fill = |y: u8| {
        format!("\n\t\t(filled_polygon (layer \"F.Cu\") (pts (xy 9 {y}) (xy 19 {y}) (xy 9 {})))", y + 2)
    };
    let items = format!(
        "(arc (start 5 3) (mid 6 2) (end 7 3) (width 0.2) (layer \"B.Cu\") (locked yes))\n\t(zone (net \"G\") (layer \"F.Cu\") \
         (polygon (pts (xy 0 0) (xy 30 0) (xy 30 20) (xy 0 20))){}{})",
        fill(1),
        fill(9)
    );
    for newline in ["\n", "\r\n"] {
        let text = board("", &items).replace('\n', newline);
        let project = read(&text, "");
        assert_eq!(project.write(&project.board.wiring).text, text);
        let arc = &project.board.wiring.tracks[0];
        assert!(arc.hold == Hold::Protected && (arc.length() - std::f64::consts::PI).abs() < 0.001);

        let written = project.write(&routed(&project));
        let (added, kept): (Vec<&str>, _) =
            written.text.split_inclusive('\n').partition(|line| line.contains("uuid"));
        assert_eq!(
            (kept.concat(), written.needs_refill),
            (text.replace(&fill(9).replace('\n', newline), ""), true)
        );
        assert!(
            added[0].starts_with("\t(segment (start ")
                && added[0].contains(" 10) (width 0.25) (layer \"F.Cu\") (net \"N\") (uuid \"")
        );
        assert!(!project.write(&Wiring::default()).text.contains("(arc"));
    }
}

#[test]
fn a_routed_board_reads_back_clean_and_stays_as_it_is() {
    let read =
        |board: &str| read_project(Files::new(board.as_bytes(), Some(BLINKER[1].as_bytes()), None)).unwrap();
    let project = read(BLINKER[0]);
    let text = project.write(&routed(&project)).text;
    assert!(text.contains("(layers \"F.Cu\" \"B.Cu\") (net 2) (tstamp "));
    let mut again = read(&text);
    assert_eq!(again.write(&routed(&again)).text, text);
    let mut wiring = std::mem::take(&mut again.board.wiring);
    let report = verify(&again.board, &wiring, &Settings::default()).unwrap();
    assert!(report.is_clean() && report.summary.connections == 32, "{report:?}");
    // H1 is at (103.5, 106.5) in KiCad.
    wiring.vias.push(Via::new(None, 0, (105.5, 106.5)));
    let found = &verify(&again.board, &wiring, &Settings::default()).unwrap().violations[0];
    assert!(
        found.rule == Rule::HoleClearance && Shape::circle((104.5, 106.5), 2.0).covers(found.at),
        "{found}"
    );
}

#[test]
fn no_damage_to_a_file_panics() {
    let items = format!(
        r#"(gr_text "${{A}}" (at 5 5 30) (layer "F.Cu" knockout) {FONT}) (via blind (at 8 8) (size 0.6) (drill 0.3) (layers "F.Cu" "In1.Cu") (net "N"))
        (arc (start 5 3) (mid 6 2) (end 7 3) (width 0.2) (layer "B.Cu")) (gr_curve (pts (xy 9 5) (xy 9 6) (xy 8 6) (xy 8 5)) (layer "F.Mask"))
        (dimension (type aligned) (layer "B.Cu") (pts (xy 1 1) (xy 4 1)) (height 1) (gr_text "3" (at 2 2) {FONT}))
        (zone (net "N") (name "z") (layer "F.Cu") (min_thickness 0.3) (fill (smoothing fillet) (radius 1)) (polygon (pts (xy 1 8) (xy 6 8) (xy 1 13))))"#
    );
    let part = pad("(clearance 0.3) (zone_connect 1)")
        + r#"(pad "2" thru_hole custom (at 2 0) (size 1 1) (drill oval 0.4 0.6) (layers "*.Cu") (primitives (gr_circle (center 0 0) (end 1 0)) (gr_vector (start 0 0) (end 2 0))))"#;
    let rules = "(rule a (layer outer) (condition \"A.insideArea('z') && (A.Net != B.Net || !(A.Width < 1mm * 2))\") (constraint clearance (min 0.3mm)))";
    let words = [
        "(", ")", "\"", "'", "0", "-1", "1e9", "1e-9", "NaN", "\\", "é", "()", "(at)", "(pts)", "\n#", "&&",
        "[", "{",
    ];
    let (whole, mut rng, mut accepted) =
        ([board(&part, &items), PROJECT.into(), rules.into()], Rng::with_seed(1), 0);
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut files = whole.clone();
        for _ in 0..rng.usize(1..3) {
            let file = &mut files[[0, 0, 0, 1, 2][rng.usize(..5)]];
            let mut tokens: Vec<&str> = file.split_inclusive([' ', '(', ')']).collect();
            let (at, other) = (rng.usize(..tokens.len()), tokens[rng.usize(..tokens.len())]);
            let word = format!(
                "{}{}",
                words[rng.usize(..words.len())],
                tokens[at].trim_start_matches(|c| !" ()".contains(c))
            );
            tokens[at] = [&word, &word, other, ""][rng.usize(..4)];
            *file = tokens.concat();
        }
        let [board, project, rules] = files.each_ref().map(String::as_bytes);
        let Ok(project) = read_project(Files::new(board, Some(project), Some(rules))) else { continue };
        accepted += 1;
        project.write(&Wiring::default());
        if accepted % 20 == 0 {
            _ = route(
                &project.board,
                &Settings::default(),
                &Options::default().with_effort(blockroute::Effort::Draft),
            );
        }
    }
    assert!(accepted > rounds / 10);
}
