//! The left-right planarity test of de Fraysseix and Rosenstiehl, without recursion.

use tiny_sort::stable::{sort, sort_by_key};

/// Whether the graph can be drawn in the plane without crossings.
pub fn is_planar(vertices: usize, mut edges: Vec<[usize; 2]>) -> bool {
    edges.retain(|[a, b]| a != b);
    edges.iter_mut().for_each(|edge| edge.sort_unstable());
    sort(&mut edges);
    edges.dedup();
    let forest = Forest::new(vertices, &edges);
    let mut sides = Sides { arcs: &forest.arcs, stack: Vec::new(), below: vec![0; edges.len()] };
    (0..vertices)
        .filter(|&root| forest.heights[root] == Some(0))
        .all(|root| sides.visit(&forest, root).is_some())
}

/// An edge as a depth-first search took it: down the tree, or back up to an ancestor.
#[derive(Clone, Copy)]
struct Arc {
    to: usize,
    is_tree: bool,
    /// The two lowest heights that it or the tree under it returns to, or its start's height.
    lows: [usize; 2],
}

struct Forest {
    heights: Vec<Option<usize>>,
    arcs: Vec<Arc>,
    /// Each vertex's arcs, those that return lowest first.
    leaving: Vec<Vec<usize>>,
}

impl Forest {
    fn new(vertices: usize, edges: &[[usize; 2]]) -> Self {
        let mut untried = vec![Vec::new(); vertices];
        for &[a, b] in edges {
            untried[a].push(b);
            untried[b].push(a);
        }
        let mut forest =
            Self { heights: vec![None; vertices], arcs: Vec::new(), leaving: vec![Vec::new(); vertices] };
        for root in 0..vertices {
            if forest.heights[root].is_none() {
                forest.grow(root, &mut untried);
            }
        }
        forest
    }

    fn grow(&mut self, root: usize, untried: &mut [Vec<usize>]) {
        self.heights[root] = Some(0);
        let mut path: Vec<(usize, Option<usize>)> = vec![(root, None)];
        while let Some(&(vertex, entry)) = path.last() {
            let height = path.len() - 1;
            if let Some(to) = untried[vertex].pop() {
                let known = self.heights[to];
                if known.is_none_or(|above| above + 1 < height) {
                    self.leaving[vertex].push(self.arcs.len());
                    if known.is_none() {
                        self.heights[to] = Some(height + 1);
                        path.push((to, Some(self.arcs.len())));
                    }
                    self.arcs.push(Arc {
                        to,
                        is_tree: known.is_none(),
                        lows: [known.unwrap_or(height), height],
                    });
                }
                continue;
            }
            path.pop();
            let arcs = &mut self.arcs;
            sort_by_key(&mut self.leaving[vertex], |&arc| (arcs[arc].lows[0], arcs[arc].lows[1] < height));
            let Some(entry) = entry else { continue };
            let lows = self.leaving[vertex].iter().flat_map(|&arc| arcs[arc].lows);
            let lowest = lows.clone().fold(height - 1, usize::min);
            arcs[entry].lows = [lowest, lows.filter(|&low| low > lowest).fold(height - 1, usize::min)];
        }
    }
}

/// The highest and the lowest of some back arcs that must lie on one side of the tree.
type Run = Option<[usize; 2]>;

struct Sides<'a> {
    arcs: &'a [Arc],
    /// Pairs of runs that must lie on opposite sides.
    stack: Vec<[Run; 2]>,
    /// The next arc of each back arc's run.
    below: Vec<usize>,
}

impl Sides<'_> {
    fn low(&self, arc: usize) -> usize {
        self.arcs[arc].lows[0]
    }

    /// Gives `None` if the back arcs of the tree cannot be shared out between its sides.
    fn visit(&mut self, forest: &Forest, root: usize) -> Option<()> {
        // Each vertex with the number of its arcs begun, and the stack's size before the last of them.
        let mut path = vec![(root, 0, 0)];
        while let Some((vertex, begun, bottom)) = path.pop() {
            let (height, leaving) = (path.len(), &forest.leaving[vertex]);
            self.trim(height);
            if begun > 1 && self.low(leaving[begun - 1]) < height {
                self.constrain(leaving[begun - 1], self.low(leaving[0]), bottom)?;
            }
            if let Some(&arc) = leaving.get(begun) {
                path.push((vertex, begun + 1, self.stack.len()));
                if self.arcs[arc].is_tree {
                    path.push((self.arcs[arc].to, 0, 0));
                } else {
                    self.stack.push([None, Some([arc; 2])]);
                }
            }
        }
        Some(())
    }

    /// Drops the back arcs that end at `height`, which nothing that follows can cross.
    fn trim(&mut self, height: usize) {
        while let Some(mut pair) = self.stack.pop() {
            for run in &mut pair {
                while let Some([high, low]) = run.filter(|&[high, _]| self.low(high) >= height) {
                    *run = (high != low).then(|| [self.below[high], low]);
                }
            }
            if pair != [None; 2] {
                return self.stack.push(pair);
            }
        }
    }

    fn append(&mut self, upper: Run, lower: Run) -> Run {
        let (Some([high, last]), Some([next, low])) = (upper, lower) else { return upper.or(lower) };
        self.below[last] = next;
        Some([high, low])
    }

    /// Puts the back arcs of `arc`, from `bottom` up, on one side, and those that they cross on the other.
    fn constrain(&mut self, arc: usize, lowest: usize, bottom: usize) -> Option<()> {
        let [mut crossed, mut own] = [None; 2];
        for pair in self.stack.split_off(bottom).into_iter().rev() {
            let run = pair[0].xor(pair[1])?;
            if self.low(run[1]) > lowest {
                own = self.append(own, Some(run));
            }
        }
        while let Some(&pair) = self.stack.last() {
            let (crossing, clear) =
                match pair.map(|run| run.is_some_and(|[high, _]| self.low(high) > self.low(arc))) {
                    [true, true] => return None,
                    [true, false] => (pair[0], pair[1]),
                    [false, true] => (pair[1], pair[0]),
                    [false, false] => break,
                };
            self.stack.pop();
            (crossed, own) = (self.append(crossed, crossing), self.append(own, clear));
        }
        self.stack.extend(Some([crossed, own]).filter(|pair| *pair != [None; 2]));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::is_planar;

    /// The counts are those of OEIS A066537.
    #[test]
    fn the_number_of_labelled_planar_graphs_is_right() {
        for (vertices, expected) in [(4, 64), (5, 1023), (6, 32_071)] {
            let pairs: Vec<[usize; 2]> = (0..vertices).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
            let edges =
                |set: u32| (0..pairs.len()).filter(|at| set >> at & 1 == 1).map(|at| pairs[at]).collect();
            let planar = (0..1 << pairs.len()).filter(|&set| is_planar(vertices, edges(set)));
            assert_eq!(planar.count(), expected);
        }
    }

    #[test]
    fn a_shuffled_triangulation_is_planar_and_one_more_edge_is_not() {
        let mut rng = fastrand::Rng::with_seed(1);
        for vertices in (6..300).chain([50_000]) {
            let mut names: Vec<usize> = (0..vertices).collect();
            rng.shuffle(&mut names);
            let (mut faces, mut edges) = (vec![[0, 1, 2]; 2], vec![[0, 1], [1, 2], [0, 2]]);
            for new in 3..vertices {
                let [a, b, c] = faces.swap_remove(rng.usize(..faces.len()));
                faces.extend([[a, b, new], [b, c, new], [a, c, new]]);
                edges.extend([[a, new], [b, new], [c, new]]);
            }
            let named = |edges: &[[usize; 2]]| edges.iter().map(|edge| edge.map(|end| names[end])).collect();
            let some: Vec<[usize; 2]> = edges.iter().copied().filter(|_| rng.u8(..3) > 0).collect();
            assert!(is_planar(vertices, named(&edges)) && is_planar(vertices, named(&some)));
            edges.extend((0..vertices).map(|old| [old, vertices - 1]).find(|edge| !edges.contains(edge)));
            assert!(!is_planar(vertices, named(&edges)));
        }
    }
}
