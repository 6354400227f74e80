"""The calls that keep no state."""

from __future__ import annotations

import json
from typing import Literal

from . import _native
from ._data import Object, Options, encode
from ._results import Drawing, DrawingReport, Report, RoutedGraph, Routing, encode_drawing, encode_routing
from ._typing import Unpack


def route(problem: Object, **options: Unpack[Options]) -> Routing:
    """Routes a problem. The result is always legal, and lists the nets that it leaves out."""
    return reroute(problem, None, **options)


def reroute(problem: Object, previous: Routing | Object | None, **options: Unpack[Options]) -> Routing:
    """Routes a problem, keeping each wire of `previous` that is still legal."""
    text = encode("problem", problem)
    return Routing(
        text, _native.route(text, encode_routing("previous", previous), encode("options", options))
    )


def verify(problem: Object, routing: Routing | Object) -> Report:
    """Checks any routing against the problem's rules, and recounts its figures."""
    return Report(
        **json.loads(_native.verify(encode("problem", problem), encode_routing("routing", routing)))
    )


def route_diagram(diagram: Object, **options: Unpack[Options]) -> Drawing:
    """Routes shapes and connections that are given in the caller's own units."""
    text = encode("diagram", diagram)
    return Drawing(text, _native.route_diagram(text, encode("options", options)))


def verify_diagram(diagram: Object, drawing: Drawing | Object) -> DrawingReport:
    """Checks any drawing against the diagram's rules, and counts its figures."""
    reply = _native.verify_diagram(encode("diagram", diagram), encode_drawing("drawing", drawing))
    return DrawingReport(**json.loads(reply))


def route_elk(
    graph: Object,
    *,
    spacing: float | None = None,
    node_spacing: float | None = None,
    crossings: Literal["none", "perpendicular"] | None = None,
    min_spacing: float | None = None,
    sharing: Literal["port", "signal", "none"] | None = None,
    containers: Literal["open", "closed"] | None = None,
    straighten: float | None = None,
    keep_routes: bool | None = None,
    **options: Unpack[Options],
) -> RoutedGraph:
    """Routes the edges of an ELK graph whose nodes are placed. `graph` itself is left as it is."""
    rules = {
        "spacing": spacing,
        "node_spacing": node_spacing,
        "crossings": crossings,
        "min_spacing": min_spacing,
        "sharing": sharing,
        "containers": containers,
        "straighten": straighten,
        "keep_routes": keep_routes,
    }
    overrides = encode("options", rules)
    return RoutedGraph(_native.route_elk(encode("graph", graph), overrides, encode("options", options)))
