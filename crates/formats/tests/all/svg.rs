//! What the picture shows.

use blockroute::{Cell, Crossings, Net, Problem, Recipe, Route, Routing, Terminal, generate};
use blockroute_formats::{json, svg};

use crate::json::{PROBLEM, ROUTING};

/// Draws nets that have a pin at the ends of their paths.
fn picture(layers: u32, nets: &[Vec<Vec<Cell>>]) -> String {
    let (mut problem, mut routing) = (Problem::new(200, 40), Routing::default());
    (problem.board.layers, problem.rules.crossings) = (layers, Crossings::Perpendicular);
    for (index, paths) in nets.iter().enumerate() {
        let ends = [paths[0][0]].into_iter().chain(paths.iter().map(|path| path[path.len() - 1]));
        let pins = ends.map(|[x, y, z]| Terminal::pin(x, y).on_layer(z as u32));
        problem.nets.push(Net::new(format!("n{index}"), pins));
        routing.routes.push(Route::new(format!("n{index}"), paths.clone()));
    }
    svg::draw(&problem, &routing)
}

/// An attribute of each stroke of a net's wire.
fn strokes<'a>(svg: &'a str, net: &str, attribute: &str) -> Vec<&'a str> {
    let title = format!("<title>{net}</title>");
    let lines = svg.lines().filter(|line| line.starts_with("<path class=\"net\"") && line.contains(&title));
    lines
        .map(|line| line.split(&format!(" {attribute}=\"")).nth(1).unwrap().split('"').next().unwrap())
        .collect()
}

#[test]
fn a_crossing_is_a_hop_and_a_branch_is_a_dot() {
    let tree = vec![vec![[0, 2, 0], [8, 2, 0]], vec![[6, 2, 0], [6, 4, 0]]];
    let svg = picture(1, &[tree, vec![vec![[3, 0, 0], [3, 4, 0]]]]);
    assert_eq!(strokes(&svg, "n0", "d"), ["M5 25H30A5 5 0 0 1 40 25H85M65 25V45"]);
    assert_eq!(strokes(&svg, "n1", "d"), ["M35 5V45"]);
    assert_eq!(svg.matches("<circle").count(), 1);
    assert!(svg.contains(r#"<circle cx="65" cy="25""#));
}

#[test]
fn neighbours_differ_in_colour_whatever_their_places_in_the_list() {
    let nets: Vec<_> =
        (0..48).map(|n| vec![vec![[n % 12 * 16, n / 12, 0], [n % 12 * 16 + 5, n / 12, 0]]]).collect();
    let svg = picture(1, &nets);
    for n in 12..48 {
        assert_ne!(
            strokes(&svg, &format!("n{n}"), "stroke"),
            strokes(&svg, &format!("n{}", n - 12), "stroke")
        );
    }
}

#[test]
fn two_layers_differ_in_colour_and_more_get_panels() {
    let nets = [vec![vec![[0, 0, 0], [4, 0, 0], [4, 0, 1], [4, 4, 1]]]];
    let stacked = picture(2, &nets);
    let colours = strokes(&stacked, "n0", "stroke");
    assert!(colours.len() == 2 && colours[0] != colours[1] && stacked.contains(">via<"));
    assert_eq!(picture(3, &nets).matches(">Layer ").count(), 3);
}

#[test]
fn wires_touch_their_labelled_blocks() {
    let problem = json::read_problem(PROBLEM.as_bytes()).unwrap();
    let svg = svg::draw(&problem, &json::read_routing(ROUTING.as_bytes()).unwrap());
    assert_eq!(strokes(&svg, "guided", "d"), ["M35 85V115H205V85M35 85l0 -5M205 85l0 -5"]);
    assert!(svg.contains(">left</text>") && svg.contains("<title>walled (unrouted"));
}

#[test]
fn a_crowded_board_becomes_a_small_density_map() {
    let mut recipe = Recipe::new(3000, 3000);
    (recipe.blocks, recipe.nets) = (Some(60_000), Some(2_000));
    let (problem, routing) = generate(&recipe).unwrap();
    let svg = svg::draw(&problem, &routing);
    assert!(svg.contains("many wires") && svg.contains("2,000 of 2,000 nets") && svg.len() < 1 << 20);
}

#[test]
fn a_name_of_wide_letters_fits_its_block() {
    for name in ["電源ユニット装置", "WWWWMMMM"] {
        let mut problem = blockroute::Problem::new(20, 6);
        problem.blocks.push(blockroute::Block::new(name, 2, 1, 6, 4));
        let picture = svg::draw(&problem, &Default::default());
        let before = &picture[..picture.find(&format!("\">{name}</text>")).unwrap()];
        let size: f64 =
            before.rsplit("font-size=\"").next().unwrap().split('"').next().unwrap().parse().unwrap();
        assert!((40.0..=60.0).contains(&(8.0 * size)), "{name}: {size}");
    }
}
