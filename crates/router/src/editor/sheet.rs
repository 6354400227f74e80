//! A problem with what the editor knows of each net, and the smallest steps that change it.

use std::hash::BuildHasher;

use blockroute_core::{HashMap, Homes, Reason};
use smallvec::SmallVec;

use crate::geometry::{Cell, Rect};
use crate::model::{Block, Joint, Net, Obstacle, Problem, Routing, Rules, Terminal};
use crate::solve::paths_by_net;

pub(super) type Paths = Vec<Vec<Cell>>;

#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub problem: Problem,
    /// One for each net.
    pub entries: Vec<Entry>,
    /// Each id's place in the problem.
    pub blocks: HashMap<String, usize>,
    pub nets: HashMap<String, usize>,
    /// By the net's id.
    pub homes: Homes<String, Cell>,
}

/// A net with neither paths nor a failure is waiting for its try.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// As the caller was last told.
    pub paths: Paths,
    pub failure: Option<Box<Failure>>,
    /// Covers the net's blocks, pins, waypoints and paths.
    pub extent: Rect,
    /// Hashes of its ports and pins. Nets of one signal are linked by equal ones.
    pub joints: SmallVec<[u64; 2]>,
}

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub reason: Reason,
    pub blockers: Vec<String>,
    /// Covers all that the net can reach from the end that is walled in.
    pub pocket: Rect,
}

/// A change to one place in a list.
pub(super) enum Splice<T> {
    Insert(usize, T),
    Replace(usize, T),
    Remove(usize),
}

pub(super) enum Step {
    Block(Splice<Block>),
    Obstacle(Splice<Obstacle>),
    Net(Splice<Net>, Splice<Entry>),
    Rules(Rules),
}

impl<T> Splice<T> {
    /// Returns the splice that undoes this one.
    fn apply(self, list: &mut Vec<T>) -> Self {
        match self {
            Self::Insert(at, item) => {
                list.insert(at, item);
                Self::Remove(at)
            }
            Self::Replace(at, item) => Self::Replace(at, std::mem::replace(&mut list[at], item)),
            Self::Remove(at) => Self::Insert(at, list.remove(at)),
        }
    }

    /// The same for a list whose ids are in `places`.
    fn apply_indexed(
        self,
        list: &mut Vec<T>,
        places: &mut HashMap<String, usize>,
        id: fn(&T) -> &String,
    ) -> Self {
        match &self {
            Self::Insert(at, item) => {
                if *at < list.len() {
                    places.values_mut().for_each(|place| *place += usize::from(*place >= *at));
                }
                places.insert(id(item).clone(), *at);
            }
            Self::Remove(at) => {
                places.remove(id(&list[*at]));
                places.values_mut().for_each(|place| *place -= usize::from(*place > *at));
            }
            Self::Replace(..) => {}
        }
        self.apply(list)
    }

    /// What it puts into the list.
    pub fn item(&self) -> Option<&T> {
        match self {
            Self::Insert(_, item) | Self::Replace(_, item) => Some(item),
            Self::Remove(_) => None,
        }
    }
}

impl Sheet {
    pub fn new(problem: Problem, previous: &Routing) -> Self {
        let mut sheet = Self {
            blocks: problem.blocks.iter().map(|block| block.id.clone()).zip(0..).collect(),
            nets: problem.nets.iter().map(|net| net.id.clone()).zip(0..).collect(),
            entries: Vec::new(),
            homes: Homes::default(),
            problem,
        };
        let nets = sheet.problem.nets.iter().zip(paths_by_net(&sheet.problem, previous));
        sheet.entries = nets.map(|(net, paths)| sheet.entry(net, paths.to_vec())).collect();
        sheet
    }

    /// Returns the step that undoes this one.
    pub fn take(&mut self, step: Step) -> Step {
        let Problem { blocks, obstacles, nets, rules, .. } = &mut self.problem;
        match step {
            Step::Block(splice) => Step::Block(splice.apply_indexed(blocks, &mut self.blocks, |it| &it.id)),
            Step::Obstacle(splice) => Step::Obstacle(splice.apply(obstacles)),
            Step::Net(net, entry) => Step::Net(
                net.apply_indexed(nets, &mut self.nets, |it| &it.id),
                entry.apply(&mut self.entries),
            ),
            Step::Rules(new) => Step::Rules(std::mem::replace(rules, new)),
        }
    }

    pub fn entry(&self, net: &Net, paths: Paths) -> Entry {
        let joints = net
            .terminals
            .iter()
            .filter_map(Joint::of)
            .map(|joint| self.nets.hasher().hash_one(joint.through()));
        Entry { extent: self.extent(net, &paths), joints: joints.collect(), paths, failure: None }
    }

    /// A net that has no place is everywhere, so that validation finds it.
    pub fn extent(&self, net: &Net, paths: &[Vec<Cell>]) -> Rect {
        if net.terminals.is_empty() {
            return Rect::EVERYWHERE;
        }
        let ends = net.terminals.iter().map(|terminal| match terminal {
            Terminal::Pin(pin) => Rect::sized(pin.x, pin.y, 1, 1),
            Terminal::Block { block, .. } | Terminal::Port { block, .. } => {
                self.blocks.get(block).map_or(Rect::EVERYWHERE, |&at| block_area(&self.problem.blocks[at]))
            }
        });
        let waypoints = net.waypoints.iter().map(|pin| Rect::sized(pin.x, pin.y, 1, 1));
        Rect::hull(ends.chain(waypoints).chain([bounds(paths), bounds(&net.locked)]))
    }

    pub fn measure(&mut self, net: usize) {
        self.entries[net].extent = self.extent(&self.problem.nets[net], &self.entries[net].paths);
    }
}

pub(super) fn bounds(paths: &[Vec<Cell>]) -> Rect {
    Rect::hull(paths.iter().flatten().map(|&[x, y, _]| Rect::sized(x, y, 1, 1)))
}

/// Never empty, so that validation finds a block without cells.
pub(super) fn block_area(block: &Block) -> Rect {
    Rect::sized(block.x, block.y, block.width.max(1), block.height.max(1))
}

pub(super) fn obstacle_area(obstacle: &Obstacle) -> Rect {
    Rect::sized(obstacle.x, obstacle.y, obstacle.width.max(1), obstacle.height.max(1))
}

/// The block that a terminal is on.
pub(super) fn block_of(terminal: &Terminal) -> Option<&String> {
    match terminal {
        Terminal::Block { block, .. } | Terminal::Port { block, .. } => Some(block),
        Terminal::Pin(_) => None,
    }
}
