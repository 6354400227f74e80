//! Specctra designs and sessions, and their picture.

use blockroute::{Effort, Options};
use blockroute_formats::specctra::{Design, read_design};
use blockroute_formats::svg::draw_pcb;
use blockroute_pcb::{Hold, Kind, Point, Settings, route, verify};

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
        (SMALL[..150].into(), "the file ends before"),
        ("(kicad_pcb (version 1))".into(), "File > Export > Specctra DSN"),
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
