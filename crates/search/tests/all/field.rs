//! The distance field, against Dijkstra's algorithm.

use blockroute_search::Field;
use fastrand::Rng;
use pathfinding::prelude::dijkstra_all;

#[test]
fn every_distance_is_that_of_the_cheapest_path() {
    let mut field = Field::default();
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (width, height, bend) = (random.usize(1..70), random.usize(1..14), random.i16(0..4));
        let (walls, dearest) = (random.u8(..35), random.i16(1..12));
        let mut price = |_| if random.u8(..100) < walls { Field::CLOSED } else { random.i16(1..=dearest) };
        let prices = Vec::from_iter((0..width * height).map(|_| [0, 1].map(&mut price)));
        let targets =
            Vec::from_iter((0..random.u8(1..4)).map(|_| [random.usize(..width), random.usize(..height)]));
        field.reset(width, height, [1, 1]);
        for (at, price) in prices.iter().enumerate() {
            (0..2).for_each(|axis| field.prices(at / width)[axis][at % width] = price[axis]);
        }
        field.spread(targets.iter().copied(), bend, &[]);

        // Backwards from the targets, over cells with the axis along which they are entered.
        let price = |[x, y]: [usize; 2], axis: usize| {
            Some(prices[y * width + x][axis]).filter(|&it| it < Field::CLOSED)
        };
        let totals = dijkstra_all(&None, |state: &Option<([usize; 2], usize)>| {
            let earlier = match *state {
                None => Vec::from_iter(targets.iter().copied()),
                Some(([x, y], 0)) => vec![[x.wrapping_sub(1), y], [x + 1, y]],
                Some(([x, y], _)) => vec![[x, y.wrapping_sub(1)], [x, y + 1]],
            };
            let states = earlier
                .into_iter()
                .filter(|&[x, y]| x < width && y < height)
                .flat_map(|it| [(it, 0), (it, 1)]);
            let turn = |axis: usize| if state.is_some_and(|(_, onward)| onward != axis) { bend } else { 0 };
            Vec::from_iter(
                states.filter_map(|(cell, axis)| Some((Some((cell, axis)), price(cell, axis)? + turn(axis)))),
            )
        });
        for cell in (0..width * height).map(|at| [at % width, at / width]) {
            let onward = |axis: usize| Some((totals.get(&Some((cell, axis)))?.1 - price(cell, axis)?) as u16);
            assert_eq!(
                field.distance(cell, None),
                (0..2).filter_map(onward).min(),
                "seed {seed} at {cell:?}"
            );
            assert!(
                onward(0).is_none_or(|it| field.distance(cell, Some(0)) == Some(it)),
                "seed {seed} at {cell:?}"
            );
        }
        assert!(!field.is_beyond_horizon());
    }
}

#[test]
fn it_tells_when_distances_outgrow_it() {
    let mut field = Field::default();
    field.reset(100, 1, [Field::DEAREST; 2]);
    field.spread([[0, 0]], 0, &[]);
    assert_eq!([10, 99].map(|x| field.distance([x, 0], None)), [Some(10_000), None]);
    assert!(field.is_beyond_horizon());
}
