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
