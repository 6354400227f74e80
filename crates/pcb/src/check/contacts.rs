//! What touches what.

use blockroute_core::HashMap;
use petgraph::unionfind::UnionFind;

use crate::design::{Item, NO_NET, Source, near_pairs};
use crate::model::{Board, Wiring};

const TOUCH: f64 = 1e-6;

pub(super) struct Contacts {
    /// For each item, the items of its net that it touches.
    pub touching: Vec<Vec<usize>>,
    /// For each item, the layers on which a plane joins it.
    pub planes: Vec<u32>,
    /// For each pad, a label that it shares with the pads that it touches.
    pub bare: Vec<usize>,
    /// The same, with wiring and planes.
    pub wired: Vec<usize>,
}

impl Contacts {
    pub fn new(board: &Board, wiring: &Wiring, items: &[Item]) -> Self {
        let mut groups = UnionFind::new(items.len() + board.planes.len());
        let mut firsts: HashMap<Source, usize> = HashMap::default();
        for (index, item) in
            items.iter().enumerate().filter(|(_, item)| !matches!(item.source, Source::Track(..)))
        {
            groups.union(index, *firsts.entry(item.source).or_insert(index));
        }
        let labels = |groups: &UnionFind<usize>| -> Vec<usize> {
            (0..board.pads.len()).map(|pad| groups.find(firsts[&Source::Pad(pad)])).collect()
        };
        let (mut touching, mut wired) = (vec![Vec::new(); items.len()], Vec::new());
        near_pairs(items, TOUCH, |a, b| {
            let (p, q) = (&items[a], &items[b]);
            if p.net == q.net && p.net != NO_NET && p.source != q.source && p.shape.gap(&q.shape) <= TOUCH {
                touching[a].push(b);
                touching[b].push(a);
                if q.is_wiring() {
                    wired.push((a, b));
                } else {
                    groups.union(a, b);
                }
            }
        });
        let bare = labels(&groups);
        for (a, b) in wired {
            groups.union(a, b);
        }

        let mut planes = vec![0; items.len()];
        for (place, plane) in board.planes.iter().enumerate() {
            let bounds = plane.shape.bounds();
            for (index, item) in items.iter().enumerate() {
                if item.net as usize == plane.net
                    && item.layers >> plane.layer & 1 != 0
                    && item.bounds.meets(bounds)
                    && item.anchors(board, wiring).iter().any(|&anchor| plane.shape.covers(anchor))
                {
                    groups.union(index, items.len() + place);
                    planes[index] |= 1 << plane.layer;
                }
            }
            for (earlier, other) in board.planes[..place].iter().enumerate() {
                if (other.net, other.layer) == (plane.net, plane.layer)
                    && other.shape.bounds().meets(bounds)
                    && other.shape.gap(&plane.shape) <= 0.0
                {
                    groups.union(items.len() + earlier, items.len() + place);
                }
            }
        }
        Self { touching, planes, bare, wired: labels(&groups) }
    }
}
