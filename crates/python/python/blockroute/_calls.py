"""The calls that keep no state."""

from __future__ import annotations

import json
from typing import Any

from . import _native
from ._data import ElkOptions, ElkRules, Object, Options, encode
from ._results import Drawing, DrawingReport, Report, RoutedGraph, Routing, encode_drawing, encode_routing
from ._typing import Unpack
from ._watch import split


def route(problem: Object, **options: Unpack[Options]) -> Routing:
    """Routes a problem. The result is always legal, and lists the nets that it leaves out."""
    return reroute(problem, None, **options)


def reroute(problem: Object, previous: Routing | Object | None, **options: Unpack[Options]) -> Routing:
    """Routes a problem, keeping each wire of `previous` that is still legal."""
    text = encode("problem", problem)
    return Routing(text, _native.route(text, encode_routing("previous", previous), *split(options)))


def verify(problem: Object, routing: Routing | Object) -> Report:
    """Checks any routing against the problem's rules, and recounts its figures."""
    return Report(
        **json.loads(_native.verify(encode("problem", problem), encode_routing("routing", routing)))
    )


def draw(problem: Object, routing: Routing | Object) -> str:
    """A picture of a problem and any routing, as SVG text."""
    return _native.draw(encode("problem", problem), encode_routing("routing", routing))


def route_diagram(diagram: Object, **options: Unpack[Options]) -> Drawing:
    """Routes shapes and connections that are given in the caller's own units."""
    text = encode("diagram", diagram)
    return Drawing(text, _native.route_diagram(text, *split(options)))


def verify_diagram(diagram: Object, drawing: Drawing | Object) -> DrawingReport:
    """Checks any drawing against the diagram's rules, and counts its figures."""
    reply = _native.verify_diagram(encode("diagram", diagram), encode_drawing("drawing", drawing))
    return DrawingReport(**json.loads(reply))


def draw_diagram(diagram: Object, drawing: Drawing | Object) -> str:
    """A picture of a diagram and any drawing, as SVG text."""
    return _native.draw_diagram(encode("diagram", diagram), encode_drawing("drawing", drawing))


def route_elk(graph: Object, **options: Unpack[ElkOptions]) -> RoutedGraph:
    """Routes the edges of an ELK graph whose nodes are placed. `graph` itself is left as it is."""
    others = dict(options)
    rules = {key: others.pop(key) for key in ElkRules.__annotations__ if key in others}
    return RoutedGraph(_native.route_elk(encode("graph", graph), encode("options", rules), *split(others)))


def read_elk(graph: Object, **rules: Unpack[ElkRules]) -> tuple[dict[str, Any], dict[str, Any]]:
    """An ELK graph as a diagram, and the routes that its edges have as a drawing, to check or draw."""
    diagram, drawing = json.loads(_native.read_elk(encode("graph", graph), encode("options", rules)))
    return diagram, drawing


def read_graphviz(graph: Object) -> dict[str, Any]:
    """A placed graph, as `dot -Tjson` writes it, as a diagram to route."""
    diagram: dict[str, Any] = json.loads(_native.read_graphviz(encode("graph", graph)))
    return diagram
