//! A plain geometric checker for polylines, which shares no code with the router.

pub type Point = [f64; 2];

/// Left, top, right and bottom.
pub type Rect = [f64; 4];

pub struct Stroke {
    pub name: String,
    /// Strokes with the same number may lie on each other.
    pub signal: usize,
    pub points: Vec<Point>,
    /// The shapes that it may enter.
    pub open: Vec<usize>,
}

pub const EPSILON: f64 = 1e-9;

pub fn bounds(leg: &[Point]) -> Rect {
    [leg[0][0].min(leg[1][0]), leg[0][1].min(leg[1][1]), leg[0][0].max(leg[1][0]), leg[0][1].max(leg[1][1])]
}

/// How far two rectangles overlap on each axis; negative for a gap.
pub fn overlap(a: Rect, b: Rect) -> [f64; 2] {
    [0, 1].map(|k| a[k + 2].min(b[k + 2]) - a[k].max(b[k]))
}

pub fn holds(outer: Rect, inner: Rect) -> bool {
    (0..2).all(|k| outer[k] <= inner[k] + EPSILON && inner[k + 2] <= outer[k + 2] + EPSILON)
}

pub fn enters(rect: Rect, part: Rect) -> bool {
    (0..2).all(|k| rect[k] + EPSILON < part[k + 2] && part[k] < rect[k + 2] - EPSILON)
}

pub fn on_outline(rect: Rect, point: Point) -> bool {
    holds(rect, bounds(&[point, point])) && !enters(rect, bounds(&[point, point]))
}

/// Numbers lists so that those joined by common items have the same number.
pub fn groups<T: PartialEq>(lists: &[Vec<T>]) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..lists.len()).collect();
    for a in 0..lists.len() {
        for b in (0..a).filter(|&b| lists[a].iter().any(|item| lists[b].contains(item))) {
            let (old, new) = (numbers[a], numbers[b]);
            numbers.iter_mut().filter(|number| **number == old).for_each(|number| *number = new);
        }
    }
    numbers
}

/// Panics unless every stroke is orthogonal, stays out of the shapes, and meets other signals only in
/// clean crossings or end to end. Returns the number of crossings.
pub fn check(shapes: &[Rect], strokes: &[Stroke]) -> usize {
    let mut crossings = 0;
    for (index, a) in strokes.iter().enumerate() {
        assert!(a.points.len() >= 2, "{} has no segment", a.name);
        for leg in a.points.windows(2) {
            assert!(
                (leg[0][0] == leg[1][0]) != (leg[0][1] == leg[1][1]),
                "{} has the segment {leg:?}",
                a.name
            );
            for (shape, &rect) in shapes.iter().enumerate().filter(|(shape, _)| !a.open.contains(shape)) {
                assert!(!enters(rect, bounds(leg)), "{} enters shape {shape} {rect:?} along {leg:?}", a.name);
            }
        }
        for three in a.points.windows(3) {
            assert!(
                three[0][0] != three[2][0] && three[0][1] != three[2][1],
                "{} has no bend in {three:?}",
                a.name
            );
        }
        for b in strokes[..index].iter().filter(|b| b.signal != a.signal) {
            crossings += meetings(a, b);
        }
    }
    crossings
}

fn meetings(a: &Stroke, b: &Stroke) -> usize {
    let mut crossings = 0;
    for (p, q) in a.points.windows(2).flat_map(|p| b.points.windows(2).map(move |q| (p, q))) {
        let common = overlap(bounds(p), bounds(q));
        if common[0] < -EPSILON || common[1] < -EPSILON {
            continue;
        }
        assert!(common[0].max(common[1]) <= EPSILON, "{} and {} overlap: {p:?} {q:?}", a.name, b.name);
        let touches = |point: &Point, leg| holds(bounds(leg), bounds(&[*point, *point]));
        let ends_on =
            |it: &Stroke, leg| touches(&it.points[0], leg) || touches(it.points.last().unwrap(), leg);
        if p.iter().any(|point| touches(point, q)) || q.iter().any(|point| touches(point, p)) {
            assert!(ends_on(a, q) && ends_on(b, p), "{} and {} touch: {p:?} {q:?}", a.name, b.name);
        } else {
            crossings += 1;
        }
    }
    crossings
}

/// The length over which strokes of different signals run side by side less than `spacing` apart,
/// leaving out the first and last `near` of each.
pub fn crowded_length(strokes: &[Stroke], spacing: f64, near: f64) -> f64 {
    let legs: Vec<(usize, Rect)> =
        strokes.iter().flat_map(|it| middle(it, near).into_iter().map(|leg| (it.signal, leg))).collect();
    let mut length = 0.0;
    for (index, &(signal, a)) in legs.iter().enumerate() {
        for &(_, b) in legs[..index].iter().filter(|(other, _)| *other != signal) {
            let common = overlap(a, b);
            for k in (0..2).filter(|&k| a[k] == a[k + 2] && b[k] == b[k + 2] && -common[k] < spacing - 1e-6) {
                length += common[1 - k].max(0.0);
            }
        }
    }
    length
}

/// A stroke's segments without its first and last `near`.
pub fn middle(stroke: &Stroke, near: f64) -> Vec<Rect> {
    let length = |leg: &[Point]| (leg[0][0] - leg[1][0]).abs() + (leg[0][1] - leg[1][1]).abs();
    let total: f64 = stroke.points.windows(2).map(length).sum();
    let mut done = 0.0;
    let mut legs = Vec::new();
    for leg in stroke.points.windows(2) {
        let (from, to) = ((near - done).max(0.0), (total - near - done).min(length(leg)));
        let at = |along: f64| [0, 1].map(|k| leg[0][k] + (leg[1][k] - leg[0][k]) * along / length(leg));
        if from < to {
            legs.push(bounds(&[at(from), at(to)]));
        }
        done += length(leg);
    }
    legs
}
