//! What each stage adds, on generated boards that are known to be routable.

use blockroute::{
    Block, Effort, Net, Obstacle, Options, Problem, Reason, Recipe, Routing, Side, Style, Terminal, generate,
    route,
};

fn planted(side: u32, layers: u32, winding: u32) -> Problem {
    let mut recipe = Recipe::new(side, side);
    (recipe.layers, recipe.winding) = (layers, winding);
    generate(&recipe).unwrap().0
}

fn routed(problem: &Problem, change: impl FnOnce(&mut Options)) -> Routing {
    let mut options = Options::default();
    change(&mut options);
    route(problem, &options).unwrap()
}

fn cost(problem: &Problem, routing: &Routing) -> u64 {
    assert!(routing.is_complete());
    routing.summary.unwrap().cost(&problem.rules)
}

fn pair(id: &str, from: (i32, i32), to: (i32, i32)) -> Net {
    Net::new(id, [Terminal::pin(from.0, from.1), Terminal::pin(to.0, to.1)])
}

#[test]
fn rip_up_finishes_what_one_pass_cannot() {
    for (layers, winding) in [(1, 0), (1, 60), (2, 60)] {
        let problem = planted(128, layers, winding);
        assert!(!route(&problem, &Options::sequential()).unwrap().is_complete());
        assert!(routed(&problem, |_| {}).is_complete());
    }
}

#[test]
fn polish_and_then_replanning_shorten_the_wires() {
    let problem = planted(48, 2, 0);
    let rough = cost(&problem, &routed(&problem, |options| options.polish = Some(false)));
    let normal = cost(&problem, &routed(&problem, |_| {}));
    let best = cost(&problem, &routed(&problem, |options| options.effort = Effort::Best));
    assert!(rough > normal && normal > best, "{rough}, {normal}, {best}");
}

#[test]
fn replanning_moves_branch_points_to_the_least_tree() {
    let mut problem = Problem::new(21, 21);
    problem.rules.bend_cost = 0;
    let pins = [(0, 10), (20, 10), (10, 0), (10, 20)].map(|(x, y)| Terminal::pin(x, y));
    problem.nets = vec![Net::new("cross", pins)];
    assert_eq!(cost(&problem, &routed(&problem, |options| options.effort = Effort::Best)), 40);
}

#[test]
fn candidates_finish_a_crowded_board_alike_on_any_threads() {
    let mut recipe = Recipe::new(24, 24);
    (recipe.layers, recipe.style, recipe.reach) = (2, Style::Puzzle, 10);
    let (problem, _) = generate(&recipe).unwrap();
    let [one, many] = [1, 5].map(|threads| routed(&problem, |options| options.threads = Some(threads)));
    assert!(one.is_complete());
    assert_eq!(one.routes, many.routes);
}

#[test]
fn nets_that_do_not_fit_cost_the_others_nothing() {
    let mut problem = planted(120, 1, 0);
    let (plain, mut random) = (routed(&problem, |_| {}), fastrand::Rng::with_seed(1));
    for extra in 0..60 {
        let ends = [(); 2].map(|()| Terminal::block(&random.choice(&problem.blocks).unwrap().id));
        problem.nets.push(Net::new(format!("extra{extra}"), ends));
    }
    let overfull = routed(&problem, |_| {});
    assert!(!overfull.is_complete() && overfull.routes.len() >= plain.routes.len());
}

#[test]
fn priority_decides_who_gets_a_gap() {
    for (favoured, other) in [(0, 1), (1, 0)] {
        let mut problem = Problem::new(31, 9);
        problem.obstacles = vec![Obstacle::new(15, 0, 1, 4), Obstacle::new(15, 5, 1, 4)];
        problem.nets = vec![pair("short", (13, 2), (17, 2)), pair("long", (0, 8), (30, 8))];
        problem.nets[favoured].priority = 1;
        for effort in [Effort::Draft, Effort::Normal, Effort::Best] {
            let routing = routed(&problem, |options| options.effort = effort);
            let left_out: Vec<&str> = routing.unrouted.iter().map(|failure| failure.net.as_str()).collect();
            assert_eq!(left_out, [&problem.nets[other].id]);
        }
    }
}

#[test]
fn of_two_nets_that_exclude_each_other_the_cheaper_stays() {
    let mut problem = Problem::new(7, 3);
    problem.nets = vec![pair("along", (0, 1), (6, 1)), pair("across", (3, 0), (3, 2))];
    for seed in 0..8 {
        assert_eq!(routed(&problem, |options| options.seed = seed).unrouted[0].net, "along");
    }
}

#[test]
fn a_walled_in_terminal_evicts_nothing() {
    let mut problem = Problem::new(300, 300);
    problem.obstacles = vec![Obstacle::new(0, 3, 4, 1), Obstacle::new(3, 0, 1, 3)];
    problem.nets = vec![pair("trapped", (290, 290), (1, 1)), pair("across", (0, 150), (299, 150))];
    let routing = routed(&problem, |_| {});
    assert_eq!(
        routing.unrouted.iter().map(|failure| failure.reason).collect::<Vec<_>>(),
        [Reason::Unreachable]
    );
    assert_eq!(routing.stats.evictions, 0);
}

#[test]
fn a_port_of_lower_priority_does_not_close_the_only_way() {
    let mut problem = Problem::new(400, 300);
    problem.obstacles = vec![Obstacle::new(200, 0, 3, 140), Obstacle::new(200, 151, 3, 300)];
    problem.blocks.push(Block::new("gate", 200, 140, 3, 10).with_port("p", Side::South, 1));
    problem.nets.push(Net::new("low", [Terminal::port("gate", "p"), Terminal::pin(210, 155)]));
    problem.nets.push(Net::new("high", [Terminal::pin(5, 5), Terminal::pin(390, 290)]));
    problem.nets[1].priority = 5;
    for at in 0..30 {
        problem.nets.push(Net::new(at.to_string(), [190, 170].map(|x| Terminal::pin(x, 100 + 3 * at))));
    }
    for effort in [Effort::Draft, Effort::Normal] {
        let routing = route(&problem, &Options::default().with_effort(effort)).unwrap();
        assert_eq!(Vec::from_iter(routing.unrouted.iter().map(|it| &it.net)), ["low"]);
    }
}

#[test]
fn every_net_may_have_a_priority_of_its_own() {
    let mut problem = planted(160, 1, 20);
    problem.nets.iter_mut().zip(0..).for_each(|(net, at)| net.priority = at);
    assert!(problem.nets.len() > 100);
    assert!(routed(&problem, |_| {}).is_complete());
}

/// Random pairs of through pins on two layers, with this many cells of area for each.
fn scattered_pairs(nets: usize, room: usize) -> Problem {
    let side = (nets * room).isqrt() as i32;
    let mut cells: Vec<_> = (0..side * side).map(|cell| (cell % side, cell / side)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut cells);
    let mut problem = Problem::new(side as u32, side as u32);
    problem.board.layers = 2;
    problem.nets = (0..nets).map(|net| pair(&net.to_string(), cells[2 * net], cells[2 * net + 1])).collect();
    problem
}

#[test]
fn an_auction_fits_more_nets_than_eviction_in_less_work_and_alike_on_any_threads() {
    let problem = scattered_pairs(120, 18);
    let [one, two] = [1, 2].map(|threads| routed(&problem, |options| options.threads = Some(threads)));
    assert_eq!(one.routes, two.routes);
    assert_eq!(one.routes, routed(&problem, |options| options.rip_up = Some(1_000_000)).routes);

    // A second priority rules auctions out.
    let mut ranked = problem.clone();
    ranked.nets[0].priority = -1;
    let evicted = routed(&ranked, |_| {});
    assert!(one.routes.len() > evicted.routes.len(), "{} to {}", one.routes.len(), evicted.routes.len());
    assert!(one.stats.expansions * 2 < evicted.stats.expansions);
}
