"""Diagrams: their editor, their check and their path data."""

import blockroute
import pytest


def box(id, x, y):
    return {"id": id, "x": x, "y": y, "width": 40, "height": 40}


DIAGRAM = {
    "shapes": [box("a", 0, 0), box("b", 400, 0), box("c", 200, 200)],
    "connections": [{"id": "ab", "ends": [{"shape": "a"}, {"shape": "b"}]}],
}
STRAIGHT = [[[40, 20], [400, 20]]]


def test_a_wire_makes_way_and_undo_brings_it_back():
    editor = blockroute.DiagramEditor(DIAGRAM)
    editor.move_shape("c", 200, 0.5)
    assert editor.tidy().changed == ["ab"]
    assert editor.paths("ab") != STRAIGHT
    assert blockroute.verify_diagram(editor.diagram(), editor.drawing())
    assert editor.undo().changed == ["ab"]
    assert editor.paths("ab") == STRAIGHT
    assert (editor.can_undo, editor.can_redo, editor.undo()) == (False, True, None)


def test_every_edit_has_its_method():
    editor = blockroute.DiagramEditor(DIAGRAM, blockroute.route_diagram(DIAGRAM))
    editor.add_shape(box("d", 0, 300))
    editor.set_shape({**box("d", 0, 300), "outline": "diamond"})
    editor.move_shapes(["c", "d"], 5, 5, children=True)
    editor.resize_shape("d", 60, 60)
    editor.add_connection({"id": "e", "ends": [{"shape": "d"}, {"shape": "b"}]})
    editor.set_connection({"id": "e", "ends": [{"shape": "d"}, {"point": [300, 335]}]})
    editor.set_waypoints("e", [(100, 335)])
    editor.set_locked("ab", True)
    editor.set_rules({"spacing": 8})
    editor.remove_shape("c")
    assert editor.reroute().gained == ["e"]
    assert editor.path_data("e", radius=4) == "M65 335H300"
    assert (editor.failure("e"), editor.explain("e")) == (None, None)
    editor.remove_connection("e")
    assert editor.reroute().lost == ["e"]
    with pytest.raises(blockroute.Error, match="does not exist") as refusal:
        editor.move_shape("c", 0, 0)
    assert refusal.value.id == "c"


def test_a_drawing_is_checked_and_gives_path_data():
    drawing = blockroute.route_diagram(DIAGRAM)
    assert drawing.path_data(radius=4, hop=3) == {"ab": "M40 20H400"}
    assert blockroute.verify_diagram(DIAGRAM, drawing).cost == 360
    moved = {**DIAGRAM, "shapes": [box("a", 0, 0), box("b", 400, 0), box("c", 200, 0)]}
    report = blockroute.verify_diagram(moved, drawing.to_dict())
    assert not report
    assert [(it["rule"], it["other"]) for it in report.violations] == [("shape", "c")]


def test_elk_graphs_take_the_rules():
    lane = {"id": "lane", "x": -300, "y": 60, "width": 600, "height": 60, "children": [box("x", 10, 10)]}
    graph = {"children": [box("a", 0, 0), lane, box("b", 0, 140)]}
    graph["edges"] = [{"id": "e", "sources": ["a"], "targets": ["b"]}]
    assert len(blockroute.route_elk(graph).paths["e"][0]) == 2
    assert len(blockroute.route_elk(graph, containers="closed", sharing="none").paths["e"][0]) > 2


def test_a_graphviz_graph_becomes_a_diagram():
    nodes = [
        {"name": name, "pos": f"27,{y}", "width": "0.75", "height": "0.5"}
        for name, y in [("a", 90), ("b", 18)]
    ]
    graph = {"directed": True, "bb": "0,0,54,108", "objects": nodes, "edges": [{"tail": 0, "head": 1}]}
    assert blockroute.route_diagram(blockroute.read_graphviz(graph)).paths == {"a->b": [[[27, 36], [27, 72]]]}
