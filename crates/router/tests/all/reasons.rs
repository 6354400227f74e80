//! `unreachable` is said only of a net that a plain flood cannot connect either.

use std::collections::HashSet;

use blockroute::{Block, Cell, Effort, Net, Options, Pin, Problem, Reason, Side, Terminal, route};
use pathfinding::prelude::bfs_reach;
use proptest::prelude::*;
use serde_json::json;

use crate::boards::{Case, config, options, problems};
use crate::oracle::Oracle;

/// Whether every terminal and waypoint can be reached from the first terminal on the bare board.
fn floods(problem: &Problem, net: &Net) -> bool {
    let oracle = Oracle::new(problem, net, []);
    let cells = |terminal: &Terminal| -> Vec<Cell> {
        oracle.ends(terminal).into_iter().map(|end| end.0).filter(|&cell| oracle.is_free(cell)).collect()
    };
    let pins: Vec<_> = net.terminals.iter().filter(|it| matches!(it, Terminal::Pin(_))).map(cells).collect();
    let onward = |at: &Option<Cell>| {
        let Some(at @ [x, y, z]) = *at else {
            return Vec::from_iter(cells(&net.terminals[0]).into_iter().map(Some));
        };
        let steps =
            [[x - 1, y, z], [x + 1, y, z], [x, y - 1, z], [x, y + 1, z], [x, y, z - 1], [x, y, z + 1]];
        let through =
            pins.iter().filter(|pin| net.terminals.len() > 2 && pin.contains(&at)).flatten().copied();
        steps.into_iter().filter(|&cell| oracle.is_free(cell)).chain(through).map(Some).collect()
    };
    let reached: HashSet<Cell> = bfs_reach(None, onward).flatten().collect();
    let mut stops = net.terminals.iter().cloned().chain(net.waypoints.iter().map(|&pin| Terminal::Pin(pin)));
    stops.all(|stop| cells(&stop).iter().any(|cell| reached.contains(cell)))
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn a_net_is_unreachable_exactly_when_a_flood_fails(
        Case(mut problem) in problems(6, 5),
        waypoints in prop::collection::vec((0..15, 0..13), 0..4),
        options in options(),
    ) {
        (problem.rules.margin, problem.rules.lead_out) = (0, 0);
        for (x, y) in waypoints {
            crate::boards::keep_if_valid(&mut problem, |it| it.nets.iter_mut().take(1).for_each(|net| net.waypoints.push(Pin::new(x, y))));
        }
        for failure in route(&problem, &options).unwrap().unrouted {
            let net = problem.nets.iter().find(|net| net.id == failure.net).unwrap();
            // Ends on a block also need a cell each, and the first only one, which a flood does not see.
let on_blocks = net.terminals.iter().filter(|it| !matches!(it, Terminal::Pin(_))).count();
let may_be_stricter = on_blocks > usize::from(matches!(net.terminals[0], Terminal::Pin(_)) || net.terminals.len() == 2 && net.waypoints.is_empty());
if failure.reason == Reason::Congested || !may_be_stricter {
                prop_assert_eq!(failure.reason == Reason::Congested, floods(&problem, net), "{:?}", failure);
            }
        }
    }
}

#[test]
fn a_net_that_is_in_its_own_way_is_not_unreachable() {
    let problem = json!({"board": {"width": 12, "height": 9}, "nets": [{"id": "a",
        "terminals": [{"x": 0, "y": 6}, {"x": 3, "y": 4}, {"x": 6, "y": 0}],
        "waypoints": [{"x": 11, "y": 3}, {"x": 8, "y": 3}, {"x": 0, "y": 2}]}]});
    for effort in [Effort::Draft, Effort::Normal] {
        let routing =
            route(&serde_json::from_value(problem.clone()).unwrap(), &Options::default().with_effort(effort));
        assert!(
            routing.unwrap().unrouted.iter().all(|it| it.reason == Reason::Congested && it.proof.is_none())
        );
    }
}

#[test]
fn a_shared_port_is_met_on_a_layer_that_all_its_nets_may_use() {
    let mut problem = Problem::new(20, 12);
    problem.board.layers = 3;
    problem.blocks.push(Block::new("chip", 2, 2, 3, 4).with_port("out", Side::East, 1));
    for (id, y, layers) in [("low", 1, [0, 1]), ("high", 9, [1, 2])] {
        let pin = Terminal::pin(15, y).on_layer(if id == "low" { 0 } else { 2 });
        problem.nets.push(Net::new(id, [Terminal::port("chip", "out"), pin]));
        problem.nets.last_mut().unwrap().layers = layers.into();
    }
    for options in [Options::sequential(), Options::default()] {
        let routing = route(&problem, &options).unwrap();
        assert_eq!(["low", "high"].map(|id| routing.paths(id).unwrap()[0][0]), [[5, 3, 1]; 2]);
    }
}
