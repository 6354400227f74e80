//! Each control steers the router from a problem file, and `verify` insists on the hard ones.

use blockroute::{Cell, Options, Problem, Reason, Routing, Rule, route, verify};
use serde_json::{Value, from_value, json};

use crate::oracle::cells_of;

/// A net from a port that faces east to a pin, which is straight below the port or anywhere else.
fn board(x: i32, y: i32) -> Value {
    let port = json!({"id": "p", "side": "east", "offset": 1});
    json!({
        "board": {"width": 16, "height": 12, "layers": 2},
        "rules": {},
        "blocks": [{"id": "b", "x": 1, "y": 3, "width": 3, "height": 4, "ports": [port]}],
        "nets": [{"id": "n", "terminals": [{"block": "b", "port": "p"}, {"x": x, "y": y}]}]
    })
}

fn routed(problem: &Value) -> Routing {
    route(&from_value(problem.clone()).unwrap(), &Options::default()).unwrap()
}

/// The net's cells once `pointer` is set in the file. The wire from before then must break `rule`.
#[track_caller]
fn steered(mut file: Value, pointer: &str, value: Value, rule: Option<Rule>) -> Vec<Cell> {
    let free = routed(&file);
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    file.pointer_mut(parent).unwrap()[key] = value;
    let (problem, routing): (Problem, _) = (from_value(file.clone()).unwrap(), routed(&file));
    assert_eq!(from_value::<Problem>(json!(problem)).unwrap(), problem);
    let broken =
        |routing| verify(&problem, routing).unwrap().violations.iter().map(|it| it.rule).collect::<Vec<_>>();
    assert_eq!((broken(&routing), broken(&free)), (vec![], Vec::from_iter(rule)));
    cells_of(&routing.paths("n").unwrap()[0])
}

#[test]
fn a_locked_wire_stays_and_others_go_round_it() {
    let mut file = board(12, 4);
    file["board"]["layers"] = json!(1);
    let detour = json!([[[4, 4, 0], [4, 9, 0], [12, 9, 0], [12, 4, 0]]]);
    assert_eq!(steered(file.clone(), "/nets/0/locked", detour.clone(), Some(Rule::Locked)).len(), 19);

    file["nets"][0]["locked"] = detour.clone();
    let rival = json!({"id": "m", "priority": 9, "terminals": [{"x": 8, "y": 8}, {"x": 8, "y": 10}]});
    file["nets"].as_array_mut().unwrap().push(rival);
    let routing = routed(&file);
    assert_eq!(json!(routing.paths("n")), detour);
    assert_eq!(routing.summary.unwrap().length, 18 + 22);
}

#[test]
fn waypoints_are_passed_in_order() {
    let waypoints = json!([{"x": 10, "y": 9}, {"x": 7, "y": 1, "layer": 1}]);
    let cells = steered(board(12, 4), "/nets/0/waypoints", waypoints, Some(Rule::Waypoint));
    let first = cells.iter().position(|cell| cell[..2] == [10, 9]).unwrap();
    assert!(cells[first..].contains(&[7, 1, 1]));
}

#[test]
fn a_region_is_avoided_only_where_that_is_cheaper() {
    let crosses = |cost: u32| {
        let region = json!([{"x": 7, "y": 2, "width": 2, "height": 5, "cost": cost}]);
        steered(board(12, 4), "/regions", region, None).iter().any(|cell| cell[..2] == [7, 4])
    };
    assert!(crosses(4) && !crosses(5));
}

#[test]
fn a_margin_keeps_wires_off_blocks() {
    let cells = steered(board(4, 11), "/rules/margin", json!(2), Some(Rule::Margin));
    assert!(cells.iter().all(|&[x, y, _]| x > 5 || y == 4 || y > 8), "{cells:?}");
}

#[test]
fn a_lead_out_runs_straight() {
    let cells = steered(board(4, 11), "/rules/lead_out", json!(3), Some(Rule::LeadOut));
    assert_eq!(cells[..4], [4, 5, 6, 7].map(|x| [x, 4, cells[0][2]]));
}

#[test]
fn layers_have_their_directions() {
    for (directions, across) in [(["horizontal", "vertical"], 0), (["vertical", "horizontal"], 1)] {
        let cells = steered(board(14, 11), "/rules/directions", json!(directions), None);
        for step in cells.windows(2).filter(|step| step[0][2] == step[1][2]) {
            assert_eq!(step[0][1] == step[1][1], step[0][2] == across, "{cells:?}");
        }
    }
}

#[test]
fn a_net_keeps_to_its_layers() {
    let mut file = board(12, 4);
    file["obstacles"] = json!([{"x": 8, "y": 0, "width": 1, "height": 9, "layer": 1}]);
    let cells = steered(file.clone(), "/nets/0/layers", json!([1]), Some(Rule::Layer));
    assert!(cells.iter().all(|cell| cell[2] == 1));

    (file["obstacles"][0]["height"], file["nets"][0]["layers"]) = (json!(12), json!([1]));
    assert_eq!(routed(&file).unrouted[0].reason, Reason::Unreachable);
}

#[test]
fn a_waypoint_leads_no_wire_back_to_its_port_on_another_layer() {
    let mut file = board(12, 4);
    file["nets"][0]["terminals"][1] = json!({"block": "b", "port": "p"});
    file["nets"][0]["waypoints"] = json!([{"x": 8, "y": 8}]);
    assert!(!routed(&file).is_complete());
}

#[test]
fn no_via_leads_into_an_obstacle_on_one_layer() {
    for (side, open_to) in [(60, json!([])), (60, json!(["guest"])), (9, json!(["guest"]))] {
        let middle = side / 2;
        let pins = |y| json!([{"x": 1, "y": y, "layer": 1}, {"x": side - 2, "y": y, "layer": 1}]);
        let routing = routed(&json!({
            "board": {"width": side, "height": side + 1, "layers": 2},
            "rules": {"bend_cost": 0, "via_cost": 1},
            "obstacles": [
                {"x": 0, "y": 0, "width": side, "height": side, "layer": 0, "open_to": open_to},
                {"x": middle, "y": 1, "width": 1, "height": side, "layer": 1}
            ],
            "nets": [{"id": "n", "terminals": pins(middle)}, {"id": "guest", "terminals": pins(0)}]
        }));
        let cells = cells_of(&routing.paths("n").unwrap()[0]);
        assert!(cells.iter().all(|&[_, y, layer]| layer == 1 || y == side), "{cells:?}");
    }
}
