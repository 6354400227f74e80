//! Changes to a problem that leave it as routable as it was.

use blockroute::{Direction, Obstacle, Problem, Side, Terminal};

/// Moves every rectangle, given as x, y, width and height, and turns every side.
fn moved(mut problem: Problem, place: impl Fn([i32; 4]) -> [i32; 4], turn: impl Fn(Side) -> Side) -> Problem {
    let rectangle = |x: &mut i32, y: &mut i32, width: &mut u32, height: &mut u32| {
        let to = place([*x, *y, *width as i32, *height as i32]);
        (*x, *y, *width, *height) = (to[0], to[1], to[2] as u32, to[3] as u32);
    };
    let point = |x: &mut i32, y: &mut i32| rectangle(x, y, &mut 1, &mut 1);
    let is_upright = |side: Side| matches!(side, Side::East | Side::West);
    problem
        .obstacles
        .iter_mut()
        .for_each(|it| rectangle(&mut it.x, &mut it.y, &mut it.width, &mut it.height));
    problem.regions.iter_mut().for_each(|it| rectangle(&mut it.x, &mut it.y, &mut it.width, &mut it.height));
    for block in &mut problem.blocks {
        let corner = (block.x, block.y);
        rectangle(&mut block.x, &mut block.y, &mut block.width, &mut block.height);
        for port in &mut block.ports {
            let (mut x, mut y) = corner;
            *if is_upright(port.side) { &mut y } else { &mut x } += port.offset as i32;
            point(&mut x, &mut y);
            port.side = turn(port.side);
            port.offset = if is_upright(port.side) { y - block.y } else { x - block.x } as u32;
        }
    }
    for net in &mut problem.nets {
        for terminal in &mut net.terminals {
            match terminal {
                Terminal::Pin(pin) => point(&mut pin.x, &mut pin.y),
                Terminal::Block { side, .. } => *side = side.map(&turn),
                _ => {}
            }
        }
        net.waypoints.iter_mut().for_each(|pin| point(&mut pin.x, &mut pin.y));
        net.locked.iter_mut().flatten().for_each(|[x, y, _]| point(x, y));
    }
    problem
}

pub fn mirrored(problem: Problem) -> Problem {
    let all = problem.board.width as i32;
    let turn = |side| [Side::North, Side::West, Side::South, Side::East][side as usize];
    moved(problem, |[x, y, width, height]| [all - x - width, y, width, height], turn)
}

pub fn transposed(mut problem: Problem) -> Problem {
    (problem.board.width, problem.board.height) = (problem.board.height, problem.board.width);
    for direction in &mut problem.rules.directions {
        *direction =
            if *direction == Direction::Vertical { Direction::Horizontal } else { Direction::Vertical };
    }
    moved(problem, |[x, y, width, height]| [y, x, height, width], |side| Side::ALL[3 - side as usize])
}

fn shifted(problem: Problem, [dx, dy]: [u32; 2]) -> Problem {
    moved(problem, |[x, y, width, height]| [x + dx as i32, y + dy as i32, width, height], |side| side)
}

pub fn with_margin(mut problem: Problem, margin: u32) -> Problem {
    (problem.board.width, problem.board.height) =
        (problem.board.width + 2 * margin, problem.board.height + 2 * margin);
    shifted(problem, [margin; 2])
}

/// Puts a copy to its right, with a wall between them.
pub fn doubled(mut problem: Problem) -> Problem {
    let (width, gap) = (problem.board.width, 8);
    // Only what lies on the board counts, and the rest must not reach into the copy.
    problem.obstacles.iter_mut().for_each(|it| it.width = it.width.min((width as i32 - it.x) as u32));
    let mut copy = shifted(problem.clone(), [width + gap, 0]);
    copy.blocks.iter_mut().for_each(|block| block.id.push('+'));
    copy.obstacles.iter_mut().flat_map(|it| &mut it.open_to).for_each(|id| id.push('+'));
    for net in &mut copy.nets {
        net.id.push('+');
        for terminal in &mut net.terminals {
            if let Terminal::Block { block, .. } | Terminal::Port { block, .. } = terminal {
                block.push('+');
            }
        }
    }
    problem.board.width += width + gap;
    problem.obstacles.push(Obstacle::new(width as i32, 0, gap, problem.board.height));
    problem.obstacles.extend(copy.obstacles);
    problem.regions.extend(copy.regions);
    problem.blocks.extend(copy.blocks);
    problem.nets.extend(copy.nets);
    problem
}

/// Gives the nets another order, and other names.
pub fn shuffled(mut problem: Problem) -> Problem {
    fastrand::Rng::with_seed(1).shuffle(&mut problem.nets);
    let rename = |id: &mut String| *id = id.chars().rev().collect();
    problem.nets.iter_mut().for_each(|net| rename(&mut net.id));
    problem.obstacles.iter_mut().flat_map(|it| &mut it.open_to).for_each(rename);
    problem
}
