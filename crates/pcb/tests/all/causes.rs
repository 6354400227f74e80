//! Each open connection says why, and what it suggests helps.

use blockroute_pcb::{Board, Cause, Keepout, Open, Settings, Shape};

use crate::boards::{blank, finished, land, routed, wire, with};

fn only_open(board: &Board) -> Open {
    let mut open = routed(board, &Settings::default()).open;
    assert_eq!(open.len(), 1, "{open:?}");
    open.remove(0)
}

#[test]
fn a_pad_that_no_track_can_leave_tells_the_width_that_fits() {
    let mut board = blank(20.0, 10.0, 1);
    let net = wire(&mut board, "A", 0, &[(17.0, 5.0)]);
    board.add_pad(("U", "1"), Some(net), (4.0, 5.0), &land(0.6, 0.1), [0]);
    board.add_pad(("U", "2"), None, (4.0, 5.5), &land(3.0, 0.5), [0]);
    board.add_pad(("U", "3"), None, (4.0, 4.5), &land(3.0, 0.5), [0]);
    let open = only_open(&board);
    let Cause::NoExit { fits: Some(fits), items, .. } = &open.cause else { panic!("{open}") };
    assert_eq!((&*open.part, &*open.pin, items.len()), ("U", "1", 2));
    assert!((0.09..=0.1).contains(fits));
    finished(&board, &with(|settings| settings.min_width = Some(*fits)));
}

#[test]
fn a_walled_in_pad_names_its_walls() {
    let mut board = blank(30.0, 20.0, 1);
    wire(&mut board, "A", 0, &[(5.0, 10.0), (25.0, 10.0)]);
    board.keepouts.push(Keepout::new(
        0,
        Shape::path([(22.0, 7.0), (28.0, 7.0), (28.0, 13.0), (22.0, 13.0), (22.0, 7.0)], 0.5),
    ));
    let open = only_open(&board);
    assert!(
        open.pin == "2" && matches!(&open.cause, Cause::WalledIn { items, .. } if items == &["a keepout"]),
        "{open}"
    );
}

#[test]
fn nets_that_need_one_gap_name_each_other_and_the_gap() {
    let mut board = blank(20.0, 10.0, 1);
    wire(&mut board, "A", 0, &[(2.0, 3.0), (18.0, 3.0)]);
    wire(&mut board, "B", 0, &[(2.0, 7.0), (18.0, 7.0)]);
    board.cutouts = vec![Shape::rect((9.0, 0.0), (11.0, 4.6)), Shape::rect((9.0, 5.4), (11.0, 10.0))];
    let open = only_open(&board);
    let Cause::Contested { nets, at, .. } = &open.cause else { panic!("{open}") };
    assert!(nets.len() == 1 && nets[0] != open.net && at.distance((10.0, 5.0).into()) < 2.5, "{open}");
}

#[test]
fn a_pad_off_the_board_is_told_so() {
    let mut board = blank(20.0, 10.0, 2);
    wire(&mut board, "A", 0, &[(2.0, 3.0), (30.0, 3.0)]);
    let open = only_open(&board);
    assert_eq!((open.cause, &*open.pin), (Cause::OffBoard, "2"));
}

#[test]
fn a_pad_too_near_the_edge_blames_the_edge_and_not_its_neighbour() {
    let mut board = blank(30.0, 20.0, 2);
    wire(&mut board, "A", 0, &[(3.0, 10.0), (20.0, 10.0)]);
    wire(&mut board, "B", 0, &[(3.0, 11.3)]);
    let open = routed(&board, &with(|s| s.edge_clearance = Some(5.0))).open.remove(0);
    assert!(
        matches!(&open.cause, Cause::NoExit { items, fits: None, .. } if items == &["the board's edge"]),
        "{open}"
    );
    assert!(open.pin == "1" && open.to_string().ends_with("lower the edge clearance"), "{open}");
}

#[test]
fn what_lies_within_the_walls_is_not_named() {
    let mut board = blank(30.0, 20.0, 1);
    wire(&mut board, "A", 0, &[(1.2, 10.0), (15.0, 10.0)]);
    wire(&mut board, "B", 0, &[(15.0, 12.0)]);
    let ring = [(2.5, 1.5), (28.5, 1.5), (28.5, 18.5), (2.5, 18.5), (2.5, 1.5)];
    board.keepouts.push(Keepout::new(0, Shape::path(ring, 0.5)));
    let open = only_open(&board);
    assert!(
        open.pin == "2" && matches!(&open.cause, Cause::WalledIn { items, .. } if items == &["a keepout"]),
        "{open}"
    );
}

#[test]
fn pads_on_two_sides_with_no_via_ask_for_one() {
    let mut board = blank(20.0, 10.0, 2);
    let net = wire(&mut board, "A", 0, &[(3.0, 5.0)]);
    board.add_pad(("U", "1"), Some(net), (15.0, 5.0), &land(1.0, 1.0), [1]);
    board.classes[0].vias.clear();
    assert!(only_open(&board).to_string().ends_with("allow the class a via or another layer"));
}

#[test]
fn a_width_that_is_advised_fits_and_is_allowed() {
    let mut advised = 0;
    for (step, offset) in (0..10).zip([0.0, 0.013, 0.05].into_iter().cycle()) {
        let (gap, mut board) = (0.45 + 0.01 * f64::from(step), blank(12.0, 6.0, 1));
        wire(&mut board, "A", 0, &[(2.0, 2.0), (10.0, 4.0)]);
        for side in [-1.0, 1.0] {
            board.add_pad(
                ("W", "1"),
                None,
                (6.0, 3.0 + offset + side * (2.0 + gap / 2.0)),
                &land(1.0, 4.0),
                [0],
            );
        }
        let Cause::WalledIn { fits, .. } = only_open(&board).cause else { panic!() };
        if let Some(fits) = fits {
            assert!(fits >= 0.075);
            finished(&board, &with(|s| s.min_width = Some(fits)));
            advised += 1;
        }
        let stated = routed(&board, &with(|s| s.min_width = Some(0.15))).open.remove(0);
        assert!(matches!(stated.cause, Cause::WalledIn { fits: None, .. }), "{stated}");
    }
    assert!(advised > 0);
}

#[test]
fn a_pin_that_is_not_placed_counts_as_open() {
    let mut board = blank(20.0, 10.0, 2);
    let net = wire(&mut board, "A", 0, &[(3.0, 5.0), (15.0, 5.0)]);
    let lonely = board.add_net("B");
    board.nets[net].unplaced = vec![("U9".into(), "1".into())];
    board.nets[lonely].unplaced = vec![("U9".into(), "2".into()), ("U9".into(), "3".into())];
    let routing = routed(&board, &Settings::default());
    assert_eq!((routing.summary.connections, routing.summary.open), (3, 2));
    let pins: Vec<_> = routing.open.iter().map(|open| (&*open.pin, &*open.to_pad, &open.cause)).collect();
    assert_eq!(pins, [("1", "A-1", &Cause::Unplaced), ("3", "U9-2", &Cause::Unplaced)]);
}

#[test]
fn a_via_in_the_pad_is_advised_only_where_it_would_do() {
    for layers in [1, 2] {
        let mut board = blank(20.0, 20.0, layers);
        wire(&mut board, "A", 0, &[(10.0, 10.0), (17.0, 10.0)]);
        board.keepouts.push(Keepout::new(
            0,
            Shape::path([(9.2, 9.2), (10.8, 9.2), (10.8, 10.8), (9.2, 10.8), (9.2, 9.2)], 0.2),
        ));
        let open = routed(&board, &Settings::default()).open;
        assert_eq!(open[0].to_string().contains("--vias-in-pads"), layers == 2, "{}", open[0]);
        assert_eq!(routed(&board, &with(|s| s.vias_in_pads = true)).is_complete(), layers == 2);
    }
}
