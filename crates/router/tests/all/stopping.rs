//! Cancel, the time limit and progress.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use blockroute::{Cancel, Effort, Options, Problem, Recipe, Routing, Stage, Style, generate, route, verify};

fn board() -> Problem {
    generate(&Recipe::new(256, 256)).unwrap().0
}

fn assert_stopped_and_legal(problem: &Problem, routing: &Routing) {
    assert!(routing.stats.stopped);
    assert_eq!(verify(problem, routing).unwrap().violations, []);
}

#[test]
fn a_run_with_no_time_does_little_work() {
    let problem = board();
    let whole = route(&problem, &Options::default()).unwrap();
    assert!(!whole.stats.stopped);
    let cancel = Cancel::new();
    cancel.cancel();
    for options in
        [Options::default().with_cancel(&cancel), Options::default().with_time_limit(Duration::ZERO)]
    {
        let routing = route(&problem, &options).unwrap();
        assert_stopped_and_legal(&problem, &routing);
        assert!(routing.stats.expansions < whole.stats.expansions / 10);
    }
}

#[test]
fn a_cancel_keeps_the_wires_found_so_far() {
    let (problem, cancel) = (board(), Cancel::new());
    let options = Options::default().with_cancel(&cancel).with_progress(move |progress| {
        if progress.stage == Stage::Polish {
            cancel.cancel();
        }
    });
    let routing = route(&problem, &options).unwrap();
    assert_stopped_and_legal(&problem, &routing);
    assert!(routing.routes.len() > problem.nets.len() * 9 / 10);
}

#[test]
fn a_time_limit_ends_a_hard_run() {
    let mut recipe = Recipe::new(50, 50);
    recipe.style = Style::Puzzle;
    let (problem, _) = generate(&recipe).unwrap();
    let options = Options::default().with_effort(Effort::Best).with_time_limit(Duration::from_millis(100));
    assert_stopped_and_legal(&problem, &route(&problem, &options).unwrap());
}

#[test]
fn a_limit_that_is_not_reached_changes_nothing() {
    let problem = board();
    let routing = route(&problem, &Options::default().with_time_limit(Duration::MAX)).unwrap();
    assert!(!routing.stats.stopped);
    assert_eq!(routing, route(&problem, &Options::default()).unwrap());
}

#[test]
fn a_limit_on_rip_ups_that_is_not_reached_changes_nothing() {
    for (side, layers, seed) in [(14, 1, 0), (14, 1, 1), (16, 1, 2), (16, 2, 0), (20, 2, 1)] {
        let mut recipe = Recipe::new(side, side);
        (recipe.style, recipe.layers, recipe.seed) = (Style::Puzzle, layers, seed);
        let (problem, mut limited) = (generate(&recipe).unwrap().0, Options::default());
        limited.rip_up = Some(1_000_000_000);
        let [limited, free] =
            [limited, Options::default()].map(|options| route(&problem, &options.with_threads(1)).unwrap());
        assert_eq!((limited.stats.expansions, &limited), (free.stats.expansions, &free));
    }
}

#[test]
fn progress_starts_with_the_draft_and_stays_within_the_nets() {
    let (problem, seen) = (board(), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&seen);
    route(&problem, &Options::default().with_progress(move |progress| log.lock().unwrap().push(progress)))
        .unwrap();
    let seen = seen.lock().unwrap();
    assert_eq!(seen[0].stage, Stage::Draft);
    assert!(seen.iter().all(|it| it.nets == problem.nets.len() as u64 && it.routed <= it.nets));
}
