//! Boards to test with.

use blockroute_core::Options;
use blockroute_pcb::{Board, Class, Routing, Settings, Shape, route, verify};
use fastrand::Rng;

pub fn blank(width: f64, height: f64, layers: usize) -> Board {
    let names = ["L0", "L1", "L2", "L3", "L4", "L5", "L6", "L7"];
    let mut board = Board::new(width, height, &names[..layers], Class::new("default", 0.25, 0.2));
    board.add_via("via", 0.6, 0.3);
    board
}

pub fn land(width: f64, height: f64) -> Shape {
    Shape::rect((-width / 2.0, -height / 2.0), (width / 2.0, height / 2.0))
}

/// Adds a net of square pads on one layer, as pins of a part of the same name.
pub fn wire(board: &mut Board, name: &str, layer: usize, places: &[(f64, f64)]) -> usize {
    let net = board.add_net(name);
    for (pin, &at) in places.iter().enumerate() {
        board.add_pad((name, &(pin + 1).to_string()), Some(net), at, &land(1.0, 1.0), [layer]);
    }
    net
}

pub fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// Routes a board, and checks that the result has no violation or flaw.
pub fn routed(board: &Board, settings: &Settings) -> Routing {
    let routing = route(board, settings, &Options::default()).unwrap();
    let report = verify(board, &routing.wiring, settings).unwrap();
    assert_eq!((report.violations, report.flaws, report.summary), (vec![], vec![], routing.summary));
    assert_eq!(
        (&report.pairs, &report.targets, &report.necks),
        (&routing.pairs, &routing.targets, &routing.necks)
    );
    routing
}

pub fn finished(board: &Board, settings: &Settings) -> Routing {
    let routing = routed(board, settings);
    assert_eq!(routing.open, []);
    routing
}

/// Nine parts of several kinds, at any angle and on either side, with random nets in two classes.
pub fn scattered(seed: u64) -> Board {
    let mut rng = Rng::with_seed(seed);
    scattered_on([2, 2, 4][rng.usize(..3)], &mut rng)
}

pub fn scattered_on(layers: usize, rng: &mut Rng) -> Board {
    let mut board = blank(36.0, 36.0, layers);
    let mut power = board.classes[0].clone();
    (power.name, power.width, power.clearance) = ("power".into(), 0.5, 0.25);
    board.classes.push(power);
    (0..14).for_each(|net| _ = board.add_net(format!("N{net}")));
    board.nets[0].class = 1;
    board.cutouts.push(Shape::circle((12.0, 12.0), 1.5));
    for part in 0..9 {
        let centre =
            (6.0 + 12.0 * f64::from(part % 3) + rng.f64(), 6.0 + 12.0 * f64::from(part / 3) + rng.f64());
        let (degrees, side) =
            ([0.0, 90.0, 45.0, 360.0 * rng.f64()][rng.usize(..4)], (layers - 1) * rng.usize(..2));
        let (shape, pitch, on) = match rng.usize(..3) {
            0 => (Shape::circle((0.0, 0.0), 1.6), 2.54, 0..layers),
            1 => (land(1.5, 0.6), 1.27, side..side + 1),
            _ => (Shape::path([(-0.5, 0.0), (0.5, 0.0)], 0.4), 0.8, side..side + 1),
        };
        for pin in 0..6 {
            let offset = (if pin < 3 { -2.0 } else { 2.0 }, pitch * f64::from(pin % 3 - 1));
            let at = Shape::circle(offset, 0.0).placed(centre, degrees, false).points[0];
            let net = Some(rng.usize(..18)).filter(|&net| net < 14);
            board.add_pad(
                (&format!("U{part}"), &pin.to_string()),
                net,
                at,
                &shape.placed((0.0, 0.0), degrees, false),
                on.clone(),
            );
        }
    }
    board
}
