import blockroute
import pytest


def test_wires_follow_edits(pair):
    editor = blockroute.Editor(pair)
    assert editor.routing() == blockroute.route(pair)
    editor.move_block("ram", 20, 4)
    assert editor.reroute() == blockroute.Changes(changed=["data"], gained=[], lost=[])
    assert editor.paths("data") == [[[5, 4, 0], [19, 4, 0]]]
    assert not editor.reroute()
    editor.remove_block("ram")
    assert (editor.reroute().lost, editor.paths("data")) == (["data"], None)


def test_a_refused_edit_changes_nothing(pair):
    editor = blockroute.Editor(pair)
    before = editor.problem(), editor.routing()
    with pytest.raises(blockroute.Error) as caught:
        editor.apply_all([{"op": "remove_net", "id": "data"}, {"op": "remove_block", "id": "rom"}])
    assert caught.value.id == "rom"
    assert (editor.problem(), editor.routing()) == before


def test_every_kind_of_edit(pair):
    editor = blockroute.Editor(pair, effort="draft")
    editor.set_options(seed=3)
    editor.add_block({"id": "io", "x": 2, "y": 12, "width": 2, "height": 2})
    editor.resize_block("io", 5, 3)
    editor.set_ports("io", [{"id": "p", "side": "east", "offset": 1}])
    editor.add_net({"id": "bus", "terminals": [{"block": "io"}, {"block": "cpu"}]})
    editor.set_net({"id": "bus", "terminals": [{"block": "io", "port": "p"}, {"block": "ram"}]})
    editor.remove_net("data")
    editor.add_obstacle({"x": 0, "y": 0, "width": 1, "height": 1})
    editor.add_obstacle({"id": "wall", "x": 0, "y": 0, "width": 1, "height": 1})
    editor.move_obstacle("wall", 9, 10)
    editor.resize_obstacle(1, 1, 6)
    editor.remove_obstacle(0)
    editor.set_rules({"bend_cost": 7})
    assert editor.reroute() == blockroute.Changes(changed=[], gained=["bus"], lost=["data"])
    problem = editor.problem()
    assert problem["obstacles"] == [{"id": "wall", "x": 9, "y": 10, "width": 1, "height": 6}]
    assert (problem["rules"]["bend_cost"], editor.paths("bus")[0][0]) == (7, [7, 13, 0])
    assert blockroute.verify(problem, editor.routing())


def test_a_failure_is_proved_on_request(pair):
    editor = blockroute.Editor(pair)
    editor.add_obstacle({"x": 8, "y": 0, "width": 1, "height": 1000})
    editor.reroute()
    assert [(it["net"], it["proof"]["cause"]) for it in editor.explain()] == [("data", "walled_in")]


def test_a_wire_that_made_way_goes_back(pair):
    editor = blockroute.Editor(pair)
    before = editor.paths("data")
    editor.add_obstacle({"id": "wall", "x": 8, "y": 0, "width": 1, "height": 7})
    assert editor.reroute().changed == ["data"]
    editor.remove_obstacle("wall")
    assert (editor.reroute().changed, editor.tidy().changed) == ([], ["data"])
    assert editor.paths("data") == before
