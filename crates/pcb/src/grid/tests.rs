//! The maps against exact geometry, while copper comes and goes and tiles are drawn and dropped.

use blockroute_core::{Monitor, Options};
use fastrand::Rng;

use super::tiles::HOLDERS;
use super::{Grid, Piece, Spacing, owner_of};
use crate::deadline::Deadline;
use crate::geometry::{Point, STEPS, Segment, Shape, Spot};
use crate::model::{Board, Class, Kind, Settings};
use crate::resolver::Resolver;
use crate::tuning::CROSSING_WEIGHT;
use crate::validated::{Design, Rules};

const SIDE: f64 = 30.0;
/// Nearer than this to a clearance, rounding decides.
const DOUBT: f64 = 0.003;

fn place(rng: &mut Rng) -> Point {
    Point::new(1.0 + rng.f64() * (SIDE - 2.0), 1.0 + rng.f64() * (SIDE - 2.0))
}

/// Nets 0 and 1 have a class each. The copper that comes and goes is of net 2.
fn board(rng: &mut Rng) -> Board {
    let mut board = Board::new(SIDE, SIDE, &["front", "back"], Class::new("fine", 0.15, 0.15));
    board.classes.push(Class::new("wide", 0.6, 0.3));
    board.add_via("via", 0.6, 0.3);
    for net in 0..3 {
        board.add_net(net.to_string());
        board.nets[net].class = net % 2;
        for pin in 0..20 {
            let shape = Shape::rect((-0.3, -0.5), (0.3, 0.5 + 3.0 * rng.f64()));
            board.add_pad(("U", &format!("{net}.{pin}")), Some(net), place(rng), &shape, [pin % 2]);
        }
    }
    board
}

fn assert_matches_geometry(grid: &Grid<'_>, pieces: &[Piece], net: u32, spot: Spot, way: usize) {
    let (design, maps, at) = (grid.design, grid.maps(net), grid.lattice.point(spot));
    let next = at + Point::new(STEPS[way].0.into(), STEPS[way].1.into()) * grid.lattice.step;
    let step = Piece::track(net, spot.layer.into(), Segment(at, next), maps.full.gauge.radii[0]);
    let (address, via) = (grid.tiling.address(spot), maps.vias[0].cell(&grid.ledger, spot));
    let count = maps.full.tile(&grid.ledger, address.tile).cells[address.cell - HOLDERS[way]].counts[way % 4];
    let is_open = maps.full.is_open(&grid.ledger, spot, way as u8, owner_of(net));
    for (piece, count, is_open) in
        [(step, count, is_open), (Piece::via(net, at, 0.3), via.count, via.allows(owner_of(net)))]
    {
        let [slim, stout] = [-DOUBT, DOUBT].map(|more| Piece { radius: piece.radius + more, ..piece });
        let met = |piece: Piece, doubt: f64| {
            let near =
                pieces.iter().filter(|it| it.layers & piece.layers != 0 && piece.conflicts(it, design.rules));
            let crosses = |it: &Piece| {
                piece.kind == Kind::Track
                    && it.segment.distance_squared(piece.segment).sqrt() < it.radius + doubt
            };
            near.map(|it| 1 + usize::from(crosses(it)) * CROSSING_WEIGHT).sum::<usize>()
        };
        assert!(
            (met(slim, -DOUBT)..=met(stout, 2.0 * DOUBT)).contains(&count.into()),
            "{count} at {piece:?}"
        );
        assert!(if is_open { slim.is_allowed(design) } else { !stout.is_allowed(design) }, "{piece:?}");
    }
}

#[test]
fn tiles_match_exact_geometry_whenever_they_were_drawn() {
    let mut rng = Rng::with_seed(1);
    let (board, settings, options) = (board(&mut rng), Settings::default(), Options::default());
    let (resolver, monitor) = (Resolver::new(&board, &settings), Monitor::new(&options, 0));
    let (rules, deadline) = (Rules::new(&resolver).unwrap(), Deadline::new(&monitor, &options));
    let design = Design::new(&rules, &board.wiring, &deadline).unwrap();
    let [mut kept, mut dropped] =
        [(); 2].map(|()| Grid::new(&design, Spacing::Fitted(0.15, None), true).unwrap());
    let mut pieces: Vec<Piece> = Vec::new();
    for round in 0..40 {
        for _ in 0..6 {
            let from = place(&mut rng);
            let piece = match rng.u8(..8) {
                0 => Piece::via(2, from, 0.3),
                1 if !pieces.is_empty() => pieces[0],
                _ => Piece::track(2, rng.usize(..2), Segment(from, place(&mut rng)), 0.075),
            };
            let gone = (pieces.len() > 30).then(|| pieces.swap_remove(rng.usize(..pieces.len())));
            pieces.push(piece);
            for grid in [&mut kept, &mut dropped] {
                grid.ledger.insert(&piece);
                gone.iter().for_each(|piece| grid.ledger.remove(piece));
            }
        }
        let net = u32::from(round % 5 == 0);
        Grid::keep_within(std::slice::from_mut(&mut dropped), 0);
        // These tiles are drawn while their map is behind.
        (0..4).for_each(|_| {
            _ = dropped.maps(net).full.cell(&dropped.ledger, dropped.lattice.nearest(place(&mut rng), 0))
        });
        kept.prepare(&[net]);
        dropped.prepare(&[net]);
        for _ in 0..(10 + 10 * round) {
            let (spot, way) = (kept.lattice.nearest(place(&mut rng), rng.usize(..2)), rng.usize(..8));
            let address = kept.tiling.address(spot);
            let [a, b] = [&kept, &dropped].map(|grid| {
                assert_matches_geometry(grid, &pieces, net, spot, way);
                let (maps, ledger) = (grid.maps(net), &grid.ledger);
                (
                    &maps.full.tile(ledger, address.tile).grades.chunks,
                    &maps.vias[0].tile(ledger, address.flat).grades.chunks,
                )
            });
            assert!(a == b, "the grades at {spot:?} depend on when their tile was drawn");
        }
    }
}
