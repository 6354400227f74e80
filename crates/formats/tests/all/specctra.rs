//! Specctra designs and sessions, and their picture.

use blockroute::{Effort, Options};
use blockroute_formats::specctra::{Design, read_design};
use blockroute_formats::svg::draw_pcb;
use blockroute_pcb::{Cause, Direction, Hold, Kind, Point, Settings, route, verify};

const BLINKER: &str = include_str!("../../../../examples/blinker.dsn");
const SMALL: &str = r#"(pcb small (parser (string_quote ")) (resolution um 10) (unit mm)
(structure (layer top) (layer bottom) (boundary (rect pcb 0 0 20 10)) (via V)
  (rule (width 0.25) (clearance 0.2)))
(placement (component P (place U1 5 5 front 0) (place U2 15 5 front 0)))
(library (image P (pin S 1 2 1)) (padstack S (shape (rect top -0.5 -0.3 0.5 0.3)))
  (padstack V (shape (circle signal 0.6))))
(network (net A (pins U1-1 U2-1)))
(wiring))"#;

fn changed(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(SMALL.into(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

fn read(text: &str) -> Design {
    read_design(text.as_bytes()).unwrap()
}

#[test]
fn a_session_reads_back_clean() {
    let mut design = read(BLINKER);
    let routing = route(&design.board, &Settings::default(), &Options::default()).unwrap();
    let wiring = design.read_session(design.write_session(&routing.wiring).as_bytes()).unwrap();
    let report = verify(&design.board, &wiring, &Settings::default()).unwrap();
    assert!(report.is_clean() && design.warnings.is_empty(), "{report:?}");
    assert!((report.summary.length - routing.summary.length).abs() < 0.02);
}

#[test]
fn other_spellings_give_the_same_board() {
    let spellings = [
        format!("\u{feff}# exported\r\n{}\r\n", SMALL.replace('\n', "\r\n")),
        changed(&[("(pcb", "( PCB"), ("(clearance", "(Clear"), ("(circle", "(circ"), ("front", "Front")]),
        changed(&[
            ("(parser (string_quote \"))", ""),
            ("(net A", "(net 'A'"),
            ("U1-1", "\"U1\"-\"1\""),
            ("U2-1", "U2-'1'"),
        ]),
        changed(&[("(resolution um 10) (unit mm)", "(resolution mm 10000)")]),
        SMALL.replace(' ', "\u{a0}"),
        changed(&[
            ("(wiring)", "(wiring\n  # (wire (path top 0.2 7 6 17 6) (net A))\r)"),
            ("(via V)", "(via V) # (via W"),
        ]),
        changed(&[("15 5 front 0", "15 5 front 0 (PN \"Header (0.1\" pitch)\")")]),
        changed(&[
            ("15 5 front 0", "15 5 front 0 (PN \"2\" x 3\" (flat\"\")"),
            ("(flat\"\"", "(flat) 4\"\""),
        ]),
        changed(&[("(place U2 15 5 front 0", "(place \"U2\" 15 5 front 0 (PN 0.1\")")]),
    ];
    for text in spellings {
        assert_eq!(read(&text).board, read(SMALL).board, "{text}");
    }
}

#[test]
fn a_part_on_the_back_is_mirrored_before_or_after_it_is_turned() {
    let back = ("5 5 front 0) (", "5 5 back 90) (");
    let eagle = ("(placement", "(placement (place_control (flip_style rotate_first))");
    for (text, at) in [(changed(&[back]), (4.0, 3.0)), (changed(&[back, eagle]), (6.0, 7.0))] {
        let pad = &read(&text).board.pads[0];
        assert_eq!((pad.at, pad.copper[0].0), (Point::from(at), 1));
    }
}

#[test]
fn a_net_outranks_its_class_and_that_the_board() {
    let class = (
        "(net A",
        "(class Wide A (rule (width 0.5) (clearance 0.4 (type via_smd)))) (net A (rule (width 0.7))",
    );
    let board = read(&changed(&[class])).board;
    let class = &board.classes[board.nets[0].class];
    assert_eq!((&*class.name, class.width, class.clearance), ("Wide", 0.7, 0.2));
    assert_eq!(class.exceptions, [(Kind::Via, Kind::SurfacePad, 0.4)]);
}

#[test]
fn a_session_repeats_odd_names_and_all_wiring_that_is_not_fixed() {
    let wires = "(wiring (wire (path top 0.3 7 6 9.123456 6) (net 'Ж (5\")') (type protect)) (wire (path top 0.3 1 1 2 1) (type fix)))";
    let mut design = read(&changed(&[
        ("(string_quote \")", "(string_quote ')"),
        ("(net A", "(net 'Ж (5\")'"),
        ("(wiring)", wires),
    ]));
    let session = design.write_session(&design.board.wiring);
    assert_eq!(session.matches("(wire").count(), 1);
    let tracks = design.read_session(session.as_bytes()).unwrap().tracks;
    assert_eq!((tracks.len(), tracks[0].net, tracks[0].hold), (2, Some(0), Hold::Protected));
    assert!((tracks[0].points[1].x - 9.123456).abs() < 1e-9);
}

#[test]
fn a_rule_that_is_not_understood_is_named() {
    let warnings = read(&changed(&[("(net A", "(pair (nets A B)) (net A (circuit (length 5 4))")])).warnings;
    assert_eq!(warnings.len(), 2);
    assert!(
        warnings[0].starts_with("line 7: (pair ...) in (network ...)")
            && warnings[1].contains("(length ...)")
    );
}

#[test]
fn a_broken_file_gets_its_line_and_column() {
    let many = "(place U3 1 1 front 0)".repeat(500);
    let faults = [
        (
            changed(&[("width 0.25", "width wide")]),
            "line 3, column 9: in (width ...): \"wide\" is not a number",
        ),
        (changed(&[("(pin S", "(pin T")]), "line 5, column 19: in (pin ...): there is no padstack \"T\""),
        (changed(&[("rect top", "rect middle")]), "there is no layer \"middle\""),
        (changed(&[("(unit mm)", "(unit mm))")]), "line 2, column 1: this comes after the end"),
        (
            changed(&[("(pins U1-1 U2-1))", "(pins U1-1)) (net B (pins U2-1 U1-1))")]),
            "pin \"U1-1\" is in two nets, \"A\" and \"B\"",
        ),
        (changed(&[("(clearance 0.2)", "")]), "no (rule (clearance ...))"),
        (changed(&[("(clearance 0.2)", "(clearance -1)")]), "a clearance cannot be negative"),
        (changed(&[("(clearance 0.2)", "(clearance 0.2) (clear -1 (type wire_via))")]), "cannot be negative"),
        (changed(&[("(net A", "(net A\u{a0}B")]), "the name \"A B\" has a space"),
        (changed(&[("(net A", "(net A\u{fffd}")]), "is not UTF-8"),
        (
            changed(&[("(wiring", "(wiring (wire (path top 1 1 1 2 2 (aperture_type square)))")]),
            "square ends",
        ),
        (SMALL[..150].into(), "the file ends before"),
        ("(kicad_pcb (version 1))".into(), "named *.kicad_pcb"),
        ("(".repeat(1000), "nested past the limit"),
        (
            changed(&[
                ("(component P", &format!("(component P {many}")),
                ("(pin S 1 2 1)", &"(pin S 1 2 1)".repeat(500)),
            ]),
            "past the limit of 200000 pads",
        ),
    ];
    for (text, phrase) in faults {
        let message = read_design(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn mangled_designs_are_refused_or_routed_legally() {
    let whole = changed(&[
        ("(via V)", "(via V) (plane A (polygon bottom 0 1 1 19 1 19 9)) (keepout (circle top 1 10 5))"),
        (
            "(wiring)",
            "(wiring (via V 9 8 (net A)) (wire (polyline_path top 0.2 7 6 7 7 7 6 8 6 9 6 9 7) (net A)))",
        ),
    ]);
    let spaced = whole.replace('(', " ( ").replace(')', " ) ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let odd = ["(", ")", "\"", "-", "", "0", "-1", "1e308", "nan", "1e-9", "99", "Ж", "signal", "back"];
    let (mut rng, mut routed) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut mangled = words.clone();
        for _ in 0..rng.usize(1..3) {
            mangled[rng.usize(..words.len())] =
                if rng.bool() { odd[rng.usize(..odd.len())] } else { words[rng.usize(..words.len())] };
        }
        let Ok(design) = read_design(mangled.join(" ").as_bytes()) else { continue };
        let (board, options) = (&design.board, Options::default().with_effort(Effort::Draft));
        let Ok(routing) = route(board, &Settings::default(), &options) else { continue };
        assert!(verify(board, &routing.wiring, &Settings::default()).unwrap().is_legal());
        assert!(
            design.write_session(&routing.wiring).ends_with(")\n")
                && draw_pcb(board, &routing.wiring, &routing.open).ends_with("</svg>\n")
        );
        routed += 1;
    }
    assert!(routed > 100, "{routed}");
}

#[test]
fn the_picture_has_a_group_for_each_layer_and_keeps_names_as_text() {
    let board = read(&changed(&[("(net A", "(net <script>"), ("bottom", "a\"&b")])).board;
    let open = verify(&board, &board.wiring, &Settings::default()).unwrap().open;
    let svg = draw_pcb(&board, &board.wiring, &open);
    assert!(
        svg.contains("data-layer=\"top\"")
            && svg.contains("data-layer=\"a&quot;&amp;b\"")
            && svg.contains("1 open")
    );
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script"));
}

#[test]
fn every_shape_of_a_keepout_or_plane_counts() {
    let areas = "(via V) (keepout k (rect top 1 1 2 2) (rect bottom 3 3 4 4)) (plane A (rect top 0 0 5 5) (rect bottom 0 0 9 9))";
    let board = read(&changed(&[("(via V)", areas)])).board;
    let keepouts: Vec<_> = board.keepouts.iter().map(|area| (area.layer, area.shape.points[0].x)).collect();
    assert_eq!((keepouts, board.planes.len()), (vec![(0, 1.0), (1, 3.0)], 2));
}

#[test]
fn a_padstack_may_keep_its_layers_and_its_angle() {
    let pad = |keyword: &str| {
        let padstack = format!("(padstack S {keyword}");
        let pad = read(&changed(&[("5 5 front 0) (", "5 5 back 90) ("), ("(padstack S", &padstack)]))
            .board
            .pads
            .remove(0);
        (pad.copper[0].0, ((pad.copper[0].1.points[0].x - pad.at.x).abs() * 10.0).round())
    };
    assert_eq!([pad(""), pad("(absolute on)"), pad("(rotate off)")], [(1, 3.0), (0, 3.0), (1, 5.0)]);
}

#[test]
fn each_side_may_have_its_own_image() {
    let images = (
        "(image P (pin S 1 2 1))",
        "(image P (side front) (pin S 1 2 1)) (image P (side back) (pin S 1 0 3))",
    );
    let pads = read(&changed(&[images, ("15 5 front", "15 5 back")])).board.pads;
    assert_eq!([pads[0].at, pads[1].at], [Point::new(7.0, 6.0), Point::new(15.0, 8.0)]);
}

#[test]
fn a_square_pen_draws_corners() {
    let pad =
        read(&changed(&[("(rect top -0.5 -0.3 0.5 0.3)", "(path top 2 -1 0 1 0 (aperture_type square))")]))
            .board
            .pads
            .remove(0);
    assert_eq!(pad.copper[0].1.points, [(5.0, 5.0), (9.0, 5.0), (9.0, 7.0), (5.0, 7.0)].map(Point::from));
}

#[test]
fn power_names_the_power_layers() {
    let layers = ("(layer top)", "(layer top) (layer inner (type power))");
    let board = read(&changed(&[layers, ("signal 0.6))", "signal 0.6)) (shape (circle power 1))")])).board;
    let copper: Vec<_> =
        board.padstacks[0].copper.iter().map(|(layer, shape)| (*layer, shape.radius)).collect();
    assert_eq!(copper, [(0, 0.3), (2, 0.3), (1, 0.5)]);
}

#[test]
fn wiring_of_a_net_without_pads_is_an_obstacle_and_is_repeated() {
    let wire = (
        "(wiring)",
        "(class Far GND (rule (clearance 1))))(wiring (wire (path top 0.5 12 5 12 7) (net GND)))",
    );
    let mut design = read(&changed(&[("U2-1)))", "U2-1))"), wire]));
    let routing = route(&design.board, &Settings::default(), &Options::default()).unwrap();
    assert!(
        routing.is_complete()
            && routing.wiring.tracks[1].points.iter().any(|point| (point.y - 6.0).abs() > 2.37)
    );
    let tracks = design.read_session(design.write_session(&routing.wiring).as_bytes()).unwrap().tracks;
    assert_eq!((&*design.board.nets[tracks[1].net.unwrap()].name, tracks[1].width), ("GND", 0.5));
}

#[test]
fn pins_of_parts_that_are_not_placed_stay_in_the_count() {
    let board = read(&changed(&[("U2 15 5 front 0", "U2"), ("U2-1", "U2-1 U1-7")])).board;
    let routing = route(&board, &Settings::default(), &Options::default()).unwrap();
    let open: Vec<_> = routing.open.iter().map(|open| (&*open.part, &*open.pin, &open.cause)).collect();
    assert_eq!(open, [("U1", "7", &Cause::Unplaced), ("U2", "1", &Cause::Unplaced)]);
    assert_eq!(routing.summary.connections, 2);
}

#[test]
fn librepcb_gets_its_default_via_and_its_rule_for_joints() {
    let stacks =
        "(padstack via-0.15-0.35-tht (shape (circle signal 0.35))) (padstack via-0.3:auto-0.6:auto-tht";
    let vias = ("(via V)", "(via via-0.15-0.35-tht via-0.3:auto-0.6:auto-tht)");
    let board =
        read(&changed(&[vias, ("(padstack V", stacks), ("(parser", "(parser (host_cad LibrePCB)")])).board;
    assert_eq!((board.padstacks[board.classes[0].vias[0]].drill, board.joins_at_vertices), (Some(0.3), true));
}

#[test]
fn kicads_classes_answer_to_the_names_that_their_user_gave() {
    let board =
        read(&changed(&[("(net A", "(class kicad_default) (class Pwr,Fast,Default A) (net A")])).board;
    assert_eq!(
        [&board.classes[1].aliases[..], &board.classes[2].aliases].concat(),
        ["Default", "Pwr", "Fast"]
    );
}

#[test]
fn easyeda_counts_in_tens_of_mils_unless_its_via_says_otherwise() {
    for (via, millimetres) in [(2.4, 0.254), (24.0, 0.0254)] {
        let mut design = read(&format!(
            "(PCB e (resolution mil 1000) (structure (boundary (rect signal 0 0 200 100)) (via via0) (rule (clear 0.6) (width 1))
              (layer 1) (layer 2)) (placement (component u1 (place u1 0 0 front 0)))
              (library (image u1 (pin p 1 50 50) (pin p 2 150 50)) (padstack p (shape (circle 1 6)))
              (padstack via0 (shape (circle signal {via})))) (network (net A (pins u1-1 u1-2))))"
        ));
        let routing = route(&design.board, &Settings::default(), &Options::default()).unwrap();
        let session = design.write_session(&routing.wiring);
        assert!(session.contains("(resolution mil 1000)") && session.contains("150000 50000"), "{session}");
        let track = design.read_session(session.as_bytes()).unwrap().tracks.remove(0);
        assert!(
            (track.width - millimetres).abs() < 1e-9 && (track.length() - 100.0 * millimetres).abs() < 1e-6
        );
    }
}

#[test]
fn a_rules_file_changes_the_classes() {
    let rules = "(rules PCB small (snap_angle fortyfive_degree)
      (autoroute_settings (layer_rule top (active off)) (layer_rule bottom (preferred_direction vertical)))
      (rule (width 0.3) (clear 0.22) (clear 0.4 (type Power_Power)))
      (padstack Big (shape (circle signal 1))) (via BigVia Big default) (via_rule Large BigVia)
      (class Power A (clearance_class Power) (via_rule Large) (rule (width 0.6))))";
    let board = read(SMALL).with_rules(rules.as_bytes()).unwrap().board;
    let (general, own) = (&board.classes[0], &board.classes[board.nets[0].class]);
    assert_eq!([general.width, general.clearance, own.width, own.clearance], [0.3, 0.22, 0.6, 0.4]);
    assert_eq!((&*board.padstacks[own.vias[0]].name, &own.layers[..]), ("Big", &[1][..]));
    assert_eq!(board.layers[1].direction, Some(Direction::Vertical));
}

#[test]
fn a_placed_part_or_pin_may_ask_for_more_room() {
    let own = [
        ("U1 5 5 front 0", "U1 5 5 front 0 (pin 1 (rule (clearance 0.9)))"),
        ("15 5 front 0", "15 5 front 0 (rule (clear 0.7))"),
    ];
    let pads = read(&changed(&own)).board.pads;
    assert_eq!([pads[0].clearance, pads[1].clearance], [0.9, 0.7]);
}

#[test]
fn rules_for_layers_areas_and_pairs_of_classes_are_obeyed() {
    let wall = "(pin S 1 2 1)) (image W (pin S 1 0 0))";
    let routed = |changes: &[(&str, &str)]| {
        let design = read(&changed(changes));
        let wiring = route(&design.board, &Settings::default(), &Options::default()).unwrap().wiring;
        let is_legal = |wiring| verify(&design.board, wiring, &Settings::default()).unwrap().is_legal();
        let straight = route(&read(SMALL).board, &Settings::default(), &Options::default()).unwrap().wiring;
        assert!(design.warnings.is_empty() && is_legal(&wiring), "{:?}", design.warnings);
        (is_legal(&straight), wiring.tracks[0].width, wiring.tracks[0].length() > 10.1)
    };
    let beside = |rule: &str| {
        let network = format!("(pins U1-1 U2-1)) (net B (pins W1-1)) (class LV B) {rule}");
        let placed = "(placement (component W (place W1 12 7 front 0))";
        routed(&[("(pin S 1 2 1))", wall), ("(placement", placed), ("(pins U1-1 U2-1))", &network)])
    };
    assert_eq!(beside("(class HV A)"), (true, 0.25, false));
    assert_eq!(
        beside("(class HV A) (class_class (classes HV LV) (rule (clearance 2)))"),
        (false, 0.25, true)
    );
    assert_eq!(
        beside("(class HV A) (class_class (classes HV LV) (rule (clearance 2 (type via_via))))"),
        (true, 0.25, false)
    );
    assert_eq!(beside("(class HV A (layer_rule top (rule (width 0.5) (clearance 1))))"), (false, 0.5, true));
    assert_eq!(
        beside("(class HV A (layer_rule bottom (rule (width 0.5) (clearance 1))))"),
        (true, 0.25, false)
    );
    assert_eq!(routed(&[("(layer top)", "(layer top (rule (width 0.4)))")]), (true, 0.4, false));

    let area = |rule: &str| format!("(via V) (wire_keepout (rect top 11 7 13 8) {rule})");
    assert_eq!(routed(&[("(via V)", &area(""))]), (true, 0.25, false));
    assert_eq!(routed(&[("(via V)", &area("(rule (clearance 2))"))]), (false, 0.25, true));
    let class = "U2-1)) (class HV A (rule (clearance 2 (type wire_area))))";
    assert_eq!(routed(&[("(via V)", &area("")), ("U2-1))", class)]), (false, 0.25, true));
}
