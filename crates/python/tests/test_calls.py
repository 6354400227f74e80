import array
import copy
import json
import pickle
import re
import types
from xml.etree import ElementTree

import blockroute
import pytest


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        (
            {"effort": "draft", "order": "random", "seed": 2**63, "threads": 1},
            f"--effort draft --order random --seed {2**63}",
        ),
        (
            {"order": "listed", "rip_up": 0, "candidates": 1, "polish": False},
            "--order listed --rip-up 0 --candidates 1 --no-polish",
        ),
    ],
)
def test_the_routing_is_that_of_the_command_line(cli, computer, options, flags):
    assert blockroute.route(computer, **options).to_dict() == cli(
        "route", "-", *flags.split(), given=computer
    )


def test_a_result_has_paths_figures_and_a_picture(pair):
    routing = blockroute.route(pair, seed=None)
    assert routing.paths == {"data": [[[5, 4, 0], [11, 4, 0]]]}
    assert routing.summary == {"nets": 1, "routed": 1, "length": 6, "bends": 0, "vias": 0, "crossings": 0}
    assert (routing.is_complete, routing.cost, routing.stats["stopped"]) == (True, 6, False)
    assert routing.stats.keys() == blockroute.Stats.__annotations__.keys()
    assert pickle.loads(pickle.dumps(routing)) == routing
    pair["blocks"].clear()
    assert "cpu" in ElementTree.fromstring(routing._repr_svg_()).itertext()


def test_a_failure_is_part_of_the_result(pair):
    pair["obstacles"] = [{"x": 8, "y": 0, "width": 1, "height": 20}]
    routing = blockroute.route(pair)
    [failure] = routing.unrouted
    assert (routing.is_complete, failure["net"], failure["reason"]) == (False, "data", "unreachable")
    assert failure.keys() == blockroute.Unrouted.__annotations__.keys()


def test_reroute_keeps_a_legal_detour(pair):
    detour = [[[2, 5, 0], [2, 15, 0], [13, 15, 0], [13, 8, 0]]]
    previous = {"routes": [{"net": "data", "paths": detour}], "unrouted": []}
    assert blockroute.reroute(pair, previous).paths["data"] == detour
    assert blockroute.Editor(pair, previous).paths("data") == detour


def test_verify_names_each_broken_rule(pair):
    routing = blockroute.route(pair)
    assert blockroute.verify(pair, routing) == blockroute.Report(True, routing.summary, 6, [])
    miscounted = routing.to_dict()
    miscounted["summary"]["bends"] = 9
    assert [it["rule"] for it in blockroute.verify(pair, miscounted).violations] == ["summary"]
    pair["obstacles"] = [{"x": 8, "y": 4, "width": 1, "height": 1}]
    report = blockroute.verify(pair, routing)
    assert not report
    [fault] = report.violations
    assert (fault["rule"], fault["net"], fault["cell"]) == ("solid", "data", [8, 4, 0])
    assert '"data"' in fault["message"]


def test_any_mapping_and_array_will_do(pair):
    expected = blockroute.route(pair)
    pair["nets"][0]["layers"] = array.array("i", [0])
    assert blockroute.route(types.MappingProxyType(pair)) == expected


@pytest.mark.parametrize(
    ("change", "words", "id"),
    [
        ({"x": 29}, 'block "ram"', "ram"),
        ({"id": "rom"}, 'the block "ram", which does not exist', "ram"),
        ({"id": 'a\\",[{', "width": 1.5}, "problem.blocks[1].width: invalid type", None),
        ({"height": {}}, "problem.blocks[1].height: invalid type", None),
        ({"ports": [{"id": "p"}]}, "problem.blocks[1].ports[0]: missing key `side`", None),
        ({"colour": "red"}, "problem.blocks[1].colour: unknown key", None),
        ({"id": "\ud800"}, "problem.blocks[1].id: ", None),
        ({"x": float("nan")}, "problem: ", None),
        ({"x": {1}}, "problem: a set is not plain data", None),
    ],
)
def test_an_error_says_what_and_where(pair, change, words, id):
    pair["blocks"][1].update(change)
    with pytest.raises(blockroute.Error, match=re.escape(words)) as caught:
        blockroute.route(pair)
    assert pickle.loads(pickle.dumps(caught.value)).id == id


@pytest.mark.parametrize(
    "option", [{"efort": "best"}, {"effort": "most"}, {"time_limit": -1}, {"threads": 0}]
)
def test_a_bad_option_is_named(pair, option):
    with pytest.raises(blockroute.Error, match=rf"^options\.{next(iter(option))}: "):
        blockroute.route(pair, **option)


def test_an_elk_graph_comes_back_as_from_the_command_line(cli, root):
    graph = json.loads((root / "crates/formats/tests/elk/nested.elk.json").read_text())
    before = copy.deepcopy(graph)
    routed = blockroute.route_elk(graph, spacing=4.5, node_spacing=6)
    assert routed.graph == cli("route", "-", "--format=elk", "--spacing=4.5", "--node-spacing=6", given=graph)
    assert routed.is_complete
    assert routed.to_svg().startswith("<svg")
    assert graph == before
    with pytest.raises(blockroute.Error) as caught:
        blockroute.route_elk({"id": "root", "edges": [{"id": "e", "sources": ["a"], "targets": ["b"]}]})
    assert caught.value.id == "e"


def test_a_diagram_ends_exactly_on_its_ports():
    port = {"id": "out", "x": 0.1 + 0.2, "y": -1 / 3}
    shapes = [
        {"id": "a", "x": -20, "y": -10, "width": 20, "height": 20, "ports": [port]},
        {"id": "b", "x": 50, "y": 30, "width": 20, "height": 20},
    ]
    connections = [{"id": "ab", "ends": [{"shape": "a", "port": "out"}, {"shape": "b"}]}]
    drawing = blockroute.route_diagram({"shapes": shapes, "connections": connections})
    assert drawing.paths["ab"][0][0] == [port["x"], port["y"]]


@pytest.mark.parametrize("page", ["docs/python.md", "crates/python/README.md"])
def test_the_examples_in_the_docs_run(root, page):
    examples = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    scope = {}
    exec("\n".join(examples), scope)  # noqa: S102
    assert scope["routing"].is_complete
