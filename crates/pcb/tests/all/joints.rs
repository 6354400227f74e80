//! New wiring is joined by LibrePCB's rule: at equal vertices, and at the centres of pads and vias.

use std::collections::HashMap;

use blockroute_pcb::{Board, Point, Settings, Track, Wiring, verify};
use petgraph::unionfind::UnionFind;

use crate::boards::{blank, finished, land, scattered, wire};

/// The connections that LibrePCB would miss. It counts in nanometres.
fn open_by_vertices(board: &Board, wiring: &Wiring) -> usize {
    let (mut vertices, mut joins) = (HashMap::new(), Vec::new());
    let mut vertex = |net: Option<usize>, layer: usize, at: Point| {
        let next = vertices.len() + board.pads.len();
        *vertices
            .entry((net, layer, (at.x * 1e6).round() as i64, (at.y * 1e6).round() as i64))
            .or_insert(next)
    };
    for (index, pad) in board.pads.iter().enumerate() {
        joins.extend(pad.copper.iter().map(|(layer, _)| (index, vertex(pad.net, *layer, pad.at))));
    }
    for Track { net, layer, points, .. } in &wiring.tracks {
        joins.extend(
            points.windows(2).map(|ends| (vertex(*net, *layer, ends[0]), vertex(*net, *layer, ends[1]))),
        );
    }
    for via in &wiring.vias {
        joins.extend(
            (1..board.layers.len()).map(|layer| (vertex(via.net, 0, via.at), vertex(via.net, layer, via.at))),
        );
    }
    let mut sets = UnionFind::new(vertices.len() + board.pads.len());
    joins.into_iter().for_each(|(a, b)| _ = sets.union(a, b));
    let first = |net| board.pads.iter().position(|pad| pad.net == net).unwrap();
    (0..board.pads.len())
        .filter(|&pad| board.pads[pad].net.is_some() && sets.union(first(board.pads[pad].net), pad))
        .count()
}

fn assert_joined(mut board: Board) -> Wiring {
    board.joins_at_vertices = true;
    let wiring = finished(&board, &Settings::default()).wiring;
    assert_eq!(open_by_vertices(&board, &wiring), 0);
    wiring
}

#[test]
fn whole_and_half_wired_boards_are_joined() {
    for seed in 0..8 {
        let mut board = scattered(seed);
        board.classes[1].width = 0.9;
        board.wiring = assert_joined(board.clone());
        let mut count = 0..;
        board.wiring.tracks.retain(|_| count.next().unwrap() % 3 != 0);
        board.joins_at_vertices = true;
        let open = verify(&board, &board.wiring, &Settings::default()).unwrap().summary.open;
        assert_eq!(open as usize, open_by_vertices(&board, &board.wiring));
        assert_joined(board);
    }
}

#[test]
fn a_tee_gets_a_vertex_for_any_tool() {
    let mut board = blank(30.0, 20.0, 2);
    let net = wire(&mut board, "A", 0, &[(3.0, 9.0), (27.0, 10.0), (15.0, 17.0)]);
    board.wiring.tracks.push(Track::new(Some(net), 0, 0.25, [(3.0, 9.0), (27.0, 10.0)]));
    let wiring = finished(&board, &Settings::default()).wiring;
    assert_eq!((open_by_vertices(&board, &wiring), wiring.tracks[0].points.len()), (0, 3));
}

#[test]
fn copper_that_only_touches_is_joined_anew() {
    let mut board = blank(30.0, 20.0, 2);
    let net = wire(&mut board, "A", 0, &[(3.0, 10.0), (27.0, 10.0)]);
    board.add_pad(("U", "1"), Some(net), (27.0, 10.8), &land(1.0, 1.0), [0]);
    board.wiring.tracks.push(Track::new(Some(net), 0, 0.25, [(3.0, 10.0), (26.6, 10.2)]));
    assert_eq!(finished(&board, &Settings::default()).wiring, board.wiring);
    assert_joined(board);
}
