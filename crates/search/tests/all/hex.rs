use blockroute_search::*;
use proptest::prelude::*;

use crate::oracle::{Oracle, config, queries};

const OFFSETS: [Offset; 4] =
    [Offset::OddRowsRight, Offset::OddRowsLeft, Offset::OddColumnsDown, Offset::OddColumnsUp];

/// Where a hexagon is drawn, with neighbours one apart.
fn centre(hex: Hex, offset: Offset) -> (f64, f64) {
    let (column, row) = hex.to_offset(offset);
    let (along, line, shift) = match offset {
        Offset::OddRowsRight => (column, row, 0.5),
        Offset::OddRowsLeft => (column, row, -0.5),
        Offset::OddColumnsDown => (row, column, 0.5),
        Offset::OddColumnsUp => (row, column, -0.5),
    };
    (f64::from(along) + shift * f64::from(line & 1), f64::from(line) * 0.75f64.sqrt())
}

fn check(grid: &HexGrid, cells: &[(Hex, u8)], offset: Offset, ends: [prop::sample::Index; 2]) {
    let open: Vec<_> = cells.iter().filter(|cell| cell.1 > 0).collect();
    if open.is_empty() {
        return;
    }
    let [from, to] = ends.map(|end| end.get(&open).0);
    let oracle = Oracle::new(from, to, |hex| {
        let here = centre(hex, offset);
        let touches = |(x, y): (f64, f64)| ((x - here.0).hypot(y - here.1) - 1.0).abs() < 0.01;
        open.iter()
            .filter(|cell| touches(centre(cell.0, offset)))
            .map(|cell| (cell.0, cell.1.into()))
            .collect()
    });
    let mut searcher = Searcher::new();
    oracle.check(Algorithm::AStar, &grid.find(&mut searcher, from, to), |cost| cost as f64);
    for (algorithm, query) in queries() {
        oracle.check(algorithm, &grid.search(&mut searcher, from, to, query), |cost| cost as f64);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn offset_layouts_agree_with_their_drawing(
        (columns, rows, layout) in (1..11, 1..11, 0..4usize),
        weights in prop::collection::vec(prop_oneof![1 => Just(0), 2 => 2..9u8], 100),
        ends: [prop::sample::Index; 2],
    ) {
        let offset = OFFSETS[layout];
        let mut grid = HexGrid::new(columns as u32, rows as u32, offset).unwrap();
        let hexes = (0..columns * rows).map(|n| Hex::from_offset(n % columns, n / columns, offset));
        let cells: Vec<_> = hexes.zip(weights).collect();
        cells.iter().for_each(|&(hex, weight)| grid.set(hex, weight).unwrap());
        check(&grid, &cells, offset, ends);
    }

    #[test]
    fn any_shape_may_lie_around_the_origin(
        weights in prop::collection::btree_map((-5..4, -5..4), 0..5u8, 0..70),
        ends: [prop::sample::Index; 2],
    ) {
        let cells: Vec<_> = weights.into_iter().map(|((q, r), weight)| (Hex::new(q, r), weight)).collect();
        check(&HexGrid::from_cells(cells.clone()).unwrap(), &cells, Offset::OddColumnsUp, ends);
    }

    #[test]
    fn coordinates_convert_both_ways(q in -999..999, r in -999..999, layout in 0..4usize) {
        let hex = Hex::new(q, r);
        let (column, row) = hex.to_offset(OFFSETS[layout]);
        prop_assert_eq!(Hex::from_offset(column, row, OFFSETS[layout]), hex);
        prop_assert_eq!(hex.to_cube(), (q, r, -q - r));
        prop_assert_eq!((Hex::from_cube(q, r, -q - r), Hex::from_cube(q, r, 1 - q - r)), (Some(hex), None));
    }
}

#[test]
fn far_coordinates_are_refused_or_unreachable() {
    let far = [Hex::new(i32::MIN, i32::MAX), Hex::new(i32::MAX, i32::MIN)];
    assert!(matches!(HexGrid::from_cells(far.map(|hex| (hex, 1))), Err(GridError::TooLarge { .. })));
    let mut grid = HexGrid::new(3, 3, Offset::OddRowsLeft).unwrap();
    assert_eq!(grid.find(&mut Searcher::new(), far[0], far[1]).outcome, Outcome::Unreachable);
    assert_eq!(grid.set(Hex::new(-1, 0), 1), Err(GridError::OffGrid(-1, 0)));
}
