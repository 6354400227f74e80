//! Circuit boards: the example's round trip, and boards of chips on a shuffled bus.

use blockroute::Options;
use blockroute_formats::specctra;
use blockroute_pcb::{Board, Class, Settings, Shape, route, verify};
use criterion::Criterion;

const BLINKER: &[u8] = include_bytes!("../examples/blinker.dsn");
const PINS: usize = 16;

/// A square of chips. Each chip's right side goes, shuffled, to the left side of the next.
fn bus(side: usize) -> Board {
    let size = 16.0 * side as f64 + 4.0;
    let mut board = Board::new(size, size, &["F.Cu", "B.Cu"], Class::new("default", 0.2, 0.2));
    board.add_via("via", 0.6, 0.3);
    let (land, mut rng) = (Shape::rect((-0.7, -0.2), (0.7, 0.2)), fastrand::Rng::with_seed(1));
    for chip in (0..side * side).filter(|chip| chip % side + 1 < side) {
        let mut order: Vec<usize> = (0..PINS / 2).collect();
        rng.shuffle(&mut order);
        for (from, to) in order.into_iter().enumerate() {
            let net = board.add_net(format!("D{chip}.{from}"));
            for (chip, pin, across) in [(chip, PINS / 2 + from, 13.0), (chip + 1, to, 7.0)] {
                let at = (
                    16.0 * (chip % side) as f64 + across,
                    16.0 * (chip / side) as f64 + 7.0 + 0.65 * (pin % 8) as f64,
                );
                board.add_pad((&format!("U{chip}"), &pin.to_string()), Some(net), at, &land, [0]);
            }
        }
    }
    board
}

fn pcb(criterion: &mut Criterion) {
    let (settings, options) = (Settings::default(), Options::default());
    let design = specctra::read_design(BLINKER).expect("the example is valid");
    let wiring = route(&design.board, &settings, &options).expect("the example is valid").wiring;

    let mut group = criterion.benchmark_group("pcb");
    group.sample_size(10);
    group.bench_function("read", |b| b.iter(|| specctra::read_design(BLINKER)));
    group.bench_function("route", |b| b.iter(|| route(&design.board, &settings, &options)));
    group.bench_function("verify", |b| b.iter(|| verify(&design.board, &wiring, &settings)));
    group.bench_function("write", |b| b.iter(|| design.write_session(&wiring)));
    for side in [3, 8] {
        let board = bus(side);
        group.bench_function(format!("bus of {} pads", board.pads.len()), |b| {
            b.iter(|| route(&board, &settings, &options))
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    pcb(&mut criterion);
    criterion.final_summary();
}
