//! The editor, against a problem that is edited plainly and checked whole.

use std::collections::BTreeMap;

use blockroute::{
    Block, Cancel, Cell, Crossings, Edit, Editor, Net, Obstacle, ObstacleKey, Options, Pin, Port, Problem,
    Recipe, Routing, Side, Style, Terminal, generate, reroute, verify,
};
use fastrand::Rng;
use proptest::prelude::*;

use crate::boards::{Case, config, options, problems};

type Wires = BTreeMap<String, Vec<Vec<Cell>>>;

fn wires(routing: &Routing) -> Wires {
    routing.routes.iter().map(|route| (route.net.clone(), route.paths.clone())).collect()
}

/// A terminal near a place, so that nets on a large board stay short.
fn terminal(problem: &Problem, [x, y]: [i32; 2], rng: &mut Rng) -> Terminal {
    let near: Vec<&Block> =
        problem.blocks.iter().filter(|it| (it.x - x).abs() + (it.y - y).abs() < 25).collect();
    match (rng.choice(near), rng.u8(..4)) {
        (Some(block), 0 | 1) if !block.ports.is_empty() => {
            Terminal::port(&block.id, &rng.choice(&block.ports).unwrap().id)
        }
        (Some(block), 0 | 2) => Terminal::block(&block.id),
        _ => Terminal::pin(x + rng.i32(-5..6), y + rng.i32(-5..6)),
    }
}

/// Any edit, and often an invalid one.
fn random_edit(editor: &Editor, rng: &mut Rng) -> Edit {
    let problem = editor.problem();
    let (x, y) = (rng.u32(..problem.board.width) as i32, rng.u32(..problem.board.height) as i32);
    let (width, height, fresh) = (rng.u32(1..6), rng.u32(1..6), format!("new{}", rng.u8(..20)));
    let block = rng.choice(&problem.blocks).cloned().unwrap_or(Block::new("none", x, y, 1, 1));
    let mut net = rng.choice(&problem.nets).cloned().unwrap_or(Net::new("none", []));
    let obstacle = ObstacleKey::Index(rng.usize(..=problem.obstacles.len()));
    match rng.u8(..22) {
        0 => Edit::AddBlock { block: Block::new(fresh, x, y, width, height).with_port("p", Side::East, 0) },
        1..=5 => Edit::MoveBlock { id: block.id, x: block.x + rng.i32(-2..3), y: block.y + rng.i32(-2..3) },
        6 => Edit::MoveBlock { id: block.id, x, y },
        7 => Edit::ResizeBlock { id: block.id, width: block.width + width / 2 - 1, height: block.height + 1 },
        8 => {
            let moved = block.ports.iter().map(|port| Port::new(&port.id, Side::ALL[rng.usize(..4)], 0));
            Edit::SetPorts { ports: moved.collect(), id: block.id }
        }
        9 => Edit::RemoveBlock { id: block.id },
        10 => {
            let mut obstacle = Obstacle::new(x - 1, y - 1, width, height);
            obstacle.open_to.extend(rng.bool().then_some(net.id));
            Edit::AddObstacle { obstacle }
        }
        11 => Edit::MoveObstacle { id: obstacle, x, y },
        12 => Edit::ResizeObstacle { id: obstacle, width, height },
        13 => Edit::RemoveObstacle { id: obstacle },
        14..=16 => {
            let ends: Vec<Terminal> = (0..rng.u8(2..4)).map(|_| terminal(problem, [x, y], rng)).collect();
            Edit::AddNet { net: Net::new(fresh, ends) }
        }
        17 | 18 => {
            match rng.u8(..4) {
                0 => net.locked = editor.paths(&net.id).unwrap_or_default().to_vec(),
                1 => net.waypoints = vec![Pin::new(x, y)],
                2 => net.layers = vec![rng.u32(..2)],
                _ => net = Net::new(net.id, net.terminals.into_iter().rev()),
            }
            Edit::SetNet { net }
        }
        19 => Edit::RemoveNet { id: net.id },
        20 if rng.u8(..3) == 0 => {
            let mut rules = problem.rules.clone();
            (rules.margin, rules.lead_out) = (rng.u32(..2), rng.u32(..3));
            Edit::SetRules { rules }
        }
        _ => Edit::Batch { edits: vec![random_edit(editor, rng), random_edit(editor, rng)] },
    }
}

/// What an edit's documentation says, with no thought for speed. `None` if it names the wrong thing.
fn apply_plainly(problem: &mut Problem, edit: Edit) -> Option<()> {
    let block = |id: &str| problem.blocks.iter().position(|it| it.id == id);
    let net = |id: &str| problem.nets.iter().position(|it| it.id == id);
    let obstacle = |key| match key {
        ObstacleKey::Index(at) if at < problem.obstacles.len() => Some(at),
        _ => None,
    };
    match edit {
        Edit::AddBlock { block: new } if block(&new.id).is_none() => problem.blocks.push(new),
        Edit::AddNet { net: new } if net(&new.id).is_none() => problem.nets.push(new),
        Edit::AddObstacle { obstacle } => problem.obstacles.push(obstacle),
        Edit::MoveBlock { id, x, y } => {
            block(&id).map(|at| (problem.blocks[at].x, problem.blocks[at].y) = (x, y))?
        }
        Edit::ResizeBlock { id, width, height } => {
            block(&id).map(|at| (problem.blocks[at].width, problem.blocks[at].height) = (width, height))?
        }
        Edit::SetPorts { id, ports } => block(&id).map(|at| problem.blocks[at].ports = ports)?,
        Edit::MoveObstacle { id, x, y } => {
            obstacle(id).map(|at| (problem.obstacles[at].x, problem.obstacles[at].y) = (x, y))?
        }
        Edit::ResizeObstacle { id, width, height } => obstacle(id)
            .map(|at| (problem.obstacles[at].width, problem.obstacles[at].height) = (width, height))?,
        Edit::RemoveObstacle { id } => obstacle(id).map(|at| drop(problem.obstacles.remove(at)))?,
        Edit::SetNet { net: new } => net(&new.id).map(|at| problem.nets[at] = new)?,
        Edit::RemoveNet { id } => {
            net(&id).map(|at| problem.nets.remove(at))?;
            problem.obstacles.iter_mut().for_each(|it| it.open_to.retain(|net| *net != id));
        }
        Edit::RemoveBlock { id } => {
            block(&id).map(|at| problem.blocks.remove(at))?;
            let is_on = |end: &Terminal| matches!(end, Terminal::Block { block, .. } | Terminal::Port { block, .. } if *block == id);
            for mut net in problem.nets.clone().into_iter().filter(|net| net.terminals.iter().any(is_on)) {
                net.terminals.retain(|end| !is_on(end));
                net.locked.clear();
                let is_left = net.terminals.len() > 1;
                apply_plainly(
                    problem,
                    if is_left { Edit::SetNet { net } } else { Edit::RemoveNet { id: net.id } },
                );
            }
        }
        Edit::SetRules { rules } => problem.rules = rules,
        Edit::Batch { edits } => return edits.into_iter().try_for_each(|edit| apply_plainly(problem, edit)),
        _ => return None,
    }
    Some(())
}

fn assert_legal(editor: &Editor, edit: &Edit) {
    assert_eq!(verify(editor.problem(), editor.routing()).unwrap().violations, [], "after {edit:?}");
}

fn assert_follows_edits(problem: Problem, options: Options, seed: u64, steps: usize) {
    let (mut editor, mut rng) = (Editor::new(problem, options.clone()).unwrap(), Rng::with_seed(seed));
    let mut told = wires(editor.routing());
    let mut polite = options;
    polite.rip_up = Some(0);
    for step in 0..steps {
        let (edit, before) = (random_edit(&editor, &mut rng), editor.clone());
        let mut expected = editor.problem().clone();
        let is_valid = apply_plainly(&mut expected, edit.clone()).is_some() && expected.validate().is_ok();
        assert_eq!(editor.apply(edit.clone()).is_ok(), is_valid, "{edit:?}");
        assert_eq!(editor.problem(), if is_valid { &expected } else { before.problem() }, "{edit:?}");
        assert_legal(&editor, &edit);
        if rng.u8(..4) == 0 {
            continue;
        }

        let still_legal = editor.routing().clone();
        if step % 10 == 9 {
            let mut tidied = editor.clone();
            tidied.tidy();
            assert_legal(&tidied, &edit);
        }
        let changes = editor.reroute();
        assert_legal(&editor, &edit);
        if !is_valid {
            let mut untouched = before;
            assert_eq!((&untouched.reroute(), untouched.routing()), (&changes, editor.routing()), "{edit:?}");
        }
        let now = wires(editor.routing());
        let ids = |wires: &Wires, test: &dyn Fn(&String) -> bool| {
            wires.keys().filter(|id| test(id)).cloned().collect()
        };
        let differences: [Vec<String>; 3] = [
            ids(&now, &|id| told.get(id).is_some_and(|paths| *paths != now[id])),
            ids(&now, &|id| !told.contains_key(id)),
            ids(&told, &|id| !now.contains_key(id)),
        ];
        let mut lists = [changes.changed, changes.gained, changes.lost];
        lists.iter_mut().for_each(|list| list.sort());
        assert_eq!(lists, differences, "after {edit:?}");
        assert!(
            editor
                .problem()
                .nets
                .iter()
                .all(|net| editor.paths(&net.id) == now.get(&net.id).map(Vec::as_slice))
        );

        if still_legal.unrouted.len() < 2
            && reroute(editor.problem(), &still_legal, &polite).unwrap().is_complete()
        {
            assert!(editor.routing().is_complete(), "a net with a free way stays unrouted after {edit:?}");
            for (id, paths) in wires(&still_legal) {
                assert_eq!(now[&id], paths, "{id} moved for nothing after {edit:?}");
            }
        }
        told = now;
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn long_edit_sequences_on_crowded_boards(Case(problem) in problems(5, 3), options in options(), seed: u64) {
        assert_follows_edits(problem, options, seed, 60);
    }
}

/// These boards are larger than the part of them that one edit looks at.
#[test]
fn long_edit_sequences_on_large_boards() {
    for (seed, style, layers, clearance) in
        [(0, Style::Ports, 1, 0), (1, Style::Free, 1, 0), (2, Style::Free, 2, 1)]
    {
        let mut recipe = Recipe::new(140, 110);
        (recipe.seed, recipe.style, recipe.layers, recipe.nets, recipe.reach) =
            (seed, style, layers, Some(60), 20);
        let mut problem = generate(&recipe).unwrap().0;
        (problem.rules.bend_cost, problem.rules.clearance) = (2, clearance);
        problem.rules.crossings = if layers == 1 { Crossings::Perpendicular } else { Crossings::None };
        assert_follows_edits(problem, Options::default(), seed, 30);
    }
}

fn two_rows() -> Editor {
    let mut problem = Problem::new(40, 20);
    for (id, x, y) in [("a", 1, 2), ("b", 30, 2), ("c", 1, 12), ("d", 30, 12)] {
        problem.blocks.push(Block::new(id, x, y, 4, 3));
    }
    for (id, ends) in [("top", ["a", "b"]), ("bottom", ["c", "d"])] {
        problem.nets.push(Net::new(id, ends.map(Terminal::block)));
    }
    Editor::new(problem, Options::default()).unwrap()
}

#[test]
fn blocks_swap_places_in_a_batch() {
    let mut editor = two_rows();
    let to = |id: &str, x| Edit::MoveBlock { id: id.into(), x, y: 2 };
    assert!(editor.apply(to("a", 30)).is_err());
    editor.apply_all([to("a", 30), to("b", 1)]).unwrap();
    assert_eq!(editor.reroute().changed, ["top"]);
}

#[test]
fn a_net_comes_back_when_the_wall_goes() {
    let mut editor = two_rows();
    let mut wall = Obstacle::new(15, 0, 1, 20);
    wall.id = Some("wall".into());
    editor.add_obstacle(wall).unwrap();
    assert_eq!(editor.reroute().lost, ["top", "bottom"]);
    editor.remove_obstacle("wall").unwrap();
    assert_eq!(editor.reroute().gained, ["top", "bottom"]);
}

#[test]
fn what_a_cancel_leaves_is_routed_at_the_next_call() {
    let (mut editor, cancel) = (two_rows(), Cancel::new());
    cancel.cancel();
    editor.set_options(Options::default().with_cancel(&cancel));
    editor.move_block("b", 25, 6).unwrap();
    assert_eq!(editor.reroute().lost, ["top"]);
    editor.set_options(Options::default());
    assert_eq!(editor.reroute().gained, ["top"]);
}

#[test]
fn a_failure_is_proved_on_request() {
    let mut problem = Problem::new(9, 9);
    let net = |id: &str, y| Net::new(id, [Terminal::pin(0, y), Terminal::pin(8, y)]);
    problem.nets = vec![net("upper", 3), net("lower", 5)];
    let mut editor = Editor::new(problem, Options::default()).unwrap();
    assert_eq!(editor.explain(), []);
    editor.add_obstacle(Obstacle::new(4, 0, 1, 8)).unwrap();
    editor.reroute();
    let proofs: Vec<_> = editor.explain().into_iter().map(|failure| failure.proof.unwrap()).collect();
    assert_eq!(
        (proofs.len(), proofs[0].cause, proofs[0].capacity),
        (1, blockroute::Cause::NarrowGap, Some(1))
    );
}

#[test]
fn a_wire_that_made_way_goes_back() {
    let mut problem = Problem::new(40, 20);
    problem.blocks =
        vec![Block::new("a", 1, 8, 3, 3), Block::new("b", 36, 8, 3, 3), Block::new("c", 18, 1, 3, 3)];
    problem.nets = vec![Net::new("ab", [Terminal::block("a"), Terminal::block("b")])];
    let mut editor = Editor::new(problem, Options::default()).unwrap();
    let (before, mut changes) = (editor.routing().clone(), 0);
    for y in 2..17 {
        editor.move_block("c", 18, y).unwrap();
        changes += editor.reroute().changed.len();
    }
    assert!(changes > 0 && *editor.routing() != before);
    assert_eq!(editor.tidy().changed, ["ab"]);
    assert_eq!(*editor.routing(), before);
}
