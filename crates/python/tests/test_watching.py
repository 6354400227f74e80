import json
import threading

import blockroute
import pytest

SHAPES = [{"id": id, "x": x, "y": 0, "width": 60, "height": 40} for id, x in [("a", 0), ("b", 200)]]
DIAGRAM = {"shapes": SHAPES, "connections": [{"id": "ab", "ends": [{"shape": "a"}, {"shape": "b"}]}]}
GRAPH = {"id": "root", "children": SHAPES, "edges": [{"id": "ab", "sources": ["a"], "targets": ["b"]}]}


@pytest.fixture(params=["grid", "editor", "diagram", "diagram editor", "graph", "board"])
def run(request, root, pair):
    return {
        "grid": lambda **options: blockroute.route(pair, **options),
        "editor": lambda **options: blockroute.Editor(pair, **options).routing(),
        "diagram": lambda **options: blockroute.route_diagram(DIAGRAM, **options),
        "diagram editor": lambda **options: blockroute.DiagramEditor(DIAGRAM, **options).drawing(),
        "graph": lambda **options: blockroute.route_elk(GRAPH, **options),
        "board": lambda **options: blockroute.route_dsn(root / "examples/blinker.dsn", **options),
    }[request.param]


def test_every_router_takes_every_option(run):
    seen = []
    options = {"effort": "draft", "seed": 1, "threads": 2, "time_limit": 100, "order": "listed"}
    assert run(**options, rip_up=20, candidates=2, polish=False, progress=seen.append).is_complete
    assert set(seen[0]) == {"stage", "routed", "nets"}
    with pytest.raises(blockroute.Error, match="cancel"):
        run(cancel=True)


def test_every_router_can_be_cancelled(run):
    cancel = threading.Event()
    cancel.set()
    result = run(cancel=cancel)
    assert result.stats["stopped"]
    assert not result.is_complete


def test_changes_that_an_exception_hid_come_with_the_next_ones(pair):
    grid, drawn = blockroute.Editor(pair), blockroute.DiagramEditor(DIAGRAM)
    grid.move_block("ram", 20, 10)
    drawn.move_shape("b", 200, 100)
    for editor, wire in [(grid, "data"), (drawn, "ab")]:
        editor.set_options(progress=lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            editor.reroute()
        editor.set_options()
        assert editor.reroute() == blockroute.Changes([wire], [], [])
        assert not editor.reroute()


def test_stored_results_are_checked_and_drawn(pair):
    routing, routed = blockroute.route(pair), blockroute.route_elk(GRAPH)
    assert blockroute.draw(pair, routing.to_dict()) == routing.to_svg()
    both = blockroute.read_elk(json.loads(json.dumps(routed.graph)))
    assert blockroute.verify_diagram(*both).length == 140
    assert blockroute.draw_diagram(*both) == routed.to_svg()
