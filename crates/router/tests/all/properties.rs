//! What holds of every result. A net that the router's last check has to drop panics in these builds.

use blockroute::{
    Effort, Options, Problem, Reason, Recipe, Routing, Style, generate, reroute, route, verify,
};
use proptest::prelude::*;

use crate::boards::{Case, config, magnified, options, problems};
use crate::oracle::Oracle;

fn assert_legal(problem: &Problem, routing: &Routing) {
    let report = verify(problem, routing).unwrap();
    assert_eq!(report.violations, []);
    assert_eq!(routing.summary, Some(report.summary));
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn every_result_is_legal(Case(problem) in problems(8, 5), options in options()) {
        assert_legal(&problem, &route(&problem, &options).unwrap());
    }

    #[test]
    fn a_lone_net_costs_what_dijkstra_finds(Case(mut problem) in problems(1, 2)) {
        problem.regions.clear();
        problem.rules.directions.clear();
        problem.nets.iter_mut().for_each(|net| net.waypoints.clear());
        let routing = route(&problem, &Options::default()).unwrap();
        let cost = routing.is_complete().then(|| routing.summary.unwrap().cost(&problem.rules));
        match problem.nets.first().map(|net| Oracle::new(&problem, net, []).walk(1)) {
            None => prop_assert_eq!(cost, Some(0)),
            Some(None) => prop_assert_eq!(cost, None),
            Some(Some(walk)) if walk.is_path => prop_assert_eq!(cost, Some(walk.cost)),
            Some(Some(walk)) => prop_assert!(cost.is_none_or(|cost| cost >= walk.cost)),
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn reasons_are_true(Case(problem) in problems(8, 4), options in options()) {
        for failure in route(&problem, &options).unwrap().unrouted {
            let net = problem.nets.iter().find(|net| net.id == failure.net).unwrap();
            let alone = Oracle::new(&problem, net, []);
            let is_pair = net.terminals.len() == 2;
            if failure.reason == Reason::Unreachable && is_pair && net.waypoints.is_empty() {
                prop_assert!(!alone.walk(1).is_some_and(|walk| walk.is_path), "{} has a path", net.id);
            }
            // In a larger net, a through pin can join layers that no wire of the net may.
            if failure.reason == Reason::Congested && (is_pair || problem.board.layers == 1) {
                prop_assert!((1..net.terminals.len()).all(|to| alone.walk(to).is_some()), "{} has no path", net.id);
            }
        }
    }

    #[test]
    fn removing_the_blockers_lets_a_net_through(Case(problem) in problems(8, 3), options in options()) {
        let routing = route(&problem, &options).unwrap();
        for failure in routing.unrouted.iter().filter(|failure| failure.reason == Reason::Congested) {
            let net = problem.nets.iter().find(|net| net.id == failure.net).unwrap();
            // A net of several legs can be in its own way.
let has_one_leg = net.terminals.len() == 2 && net.waypoints.is_empty();
prop_assert!(!failure.blockers.is_empty() || !has_one_leg, "nothing blocks {}", net.id);
            prop_assert!(failure.blockers.iter().all(|id| routing.paths(id).is_some()), "{:?}", failure);
            let others = routing.routes.iter().filter(|route| !failure.blockers.contains(&route.net));
            if net.terminals.len() == 2 && !failure.blockers.is_empty() {
prop_assert!(Oracle::new(&problem, net, others).walk(1).is_some(), "still blocked: {:?}", failure);
            }
        }
    }

    #[test]
    fn locked_wires_are_kept_exactly(Case(mut problem) in problems(8, 4), locks: u8, options in options()) {
        let first = route(&problem, &Options::sequential()).unwrap();
        for (index, net) in problem.nets.iter_mut().enumerate() {
            net.locked = first.paths(&net.id).filter(|_| locks >> index & 1 == 1).unwrap_or_default().to_vec();
        }
        assert_legal(&problem, &route(&problem, &options).unwrap());
    }

    #[test]
    fn any_earlier_routing_is_a_safe_start(Case(problem) in problems(8, 4), Case(other) in problems(8, 4)) {
        let (options, quick) = (Options::default(), Options::default().with_effort(Effort::Draft));
        let mut relaxed = problem.clone();
        relaxed.rules = Default::default();
        relaxed.obstacles.clear();
        for earlier in [&problem, &relaxed, &other] {
            assert_legal(&problem, &reroute(&problem, &route(earlier, &quick).unwrap(), &options).unwrap());
        }
    }

    #[test]
    fn a_complete_routing_is_left_as_it_is(Case(problem) in problems(4, 4)) {
        let first = route(&problem, &Options::sequential()).unwrap();
        if first.is_complete() {
            prop_assert_eq!(reroute(&problem, &first, &Options::default()).unwrap(), first);
        }
    }
}

fn assert_same_on_any_threads(problem: &Problem, options: &Options) {
    let bytes = |threads| {
        serde_json::to_vec(&route(problem, &options.clone().with_threads(threads)).unwrap()).unwrap()
    };
    let alone = bytes(1);
    assert!(bytes(2) == alone && bytes(5) == alone);
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn threads_change_no_byte(Case(problem) in problems(8, 4), options in options()) {
        assert_same_on_any_threads(&problem, &options);
    }

    #[test]
    fn large_shapes_are_as_solid_as_small_ones(Case(problem) in problems(5, 3)) {
        let problem = magnified(problem, 17);
        assert_legal(&problem, &route(&problem, &Options::default().with_effort(Effort::Draft)).unwrap());
    }

    #[test]
    fn the_best_effort_is_legal_too(Case(problem) in problems(4, 3)) {
        assert_legal(&problem, &route(&problem, &Options::default().with_effort(Effort::Best)).unwrap());
    }
}

#[test]
fn threads_change_no_byte_where_regions_and_candidates_run_side_by_side() {
    for (side, layers, style) in [(400, 1, Style::Ports), (160, 2, Style::Free), (14, 1, Style::Puzzle)] {
        let mut recipe = Recipe::new(side, side);
        (recipe.layers, recipe.style) = (layers, style);
        assert_same_on_any_threads(&generate(&recipe).unwrap().0, &Options::default());
    }
}
