"""What the calls return."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from . import _native
from ._data import (
    DrawingViolation,
    Failure,
    Object,
    Paths,
    Polylines,
    Stats,
    Summary,
    Unrouted,
    Violation,
    encode,
)


class Routing:
    """Every net's wire, or why it has none. A notebook shows it as a picture."""

    def __init__(self, problem: str, reply: str) -> None:
        self._problem, self._reply = problem, reply
        parts = json.loads(reply)
        self.paths: dict[str, Paths] = {it["net"]: it["paths"] for it in parts["routing"]["routes"]}
        """Each routed net's paths, as lists of `[x, y, layer]` corners."""
        self.unrouted: list[Unrouted] = parts["routing"]["unrouted"]
        """The other nets."""
        self.summary: Summary = parts["routing"]["summary"]
        """The counts."""
        self.cost: int = parts["cost"]
        """The length plus each count times its price."""
        self.stats: Stats = parts["stats"]
        """How the run went."""

    @property
    def is_complete(self) -> bool:
        """Whether every net is routed."""
        return not self.unrouted

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy in the routing format, as the command line writes it."""
        routing: dict[str, Any] = json.loads(self._reply)["routing"]
        return routing

    def to_svg(self) -> str:
        """A picture of the problem and its wires."""
        return _native.draw(self._problem, encode("routing", self.to_dict()))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Routing) else NotImplemented

    def __repr__(self) -> str:
        return f"<Routing: {self.summary['routed']} of {self.summary['nets']} nets, cost {self.cost}>"


class Drawing:
    """Every connection's wire in the diagram's units, or why it has none. A notebook shows it."""

    def __init__(self, diagram: str, reply: str) -> None:
        whole = json.loads(reply)
        parts = whole["drawing"]
        self._diagram, self._drawing = diagram, encode("drawing", parts)
        self.paths: dict[str, Polylines] = {wire["connection"]: wire["paths"] for wire in parts["wires"]}
        """Each routed connection's polylines, as lists of `[x, y]`."""
        self.unrouted: list[Failure] = parts["unrouted"]
        """The other connections."""
        self.stats: Stats = whole["stats"]
        """How the run went."""

    @property
    def is_complete(self) -> bool:
        """Whether every connection is routed."""
        return not self.unrouted

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of `wires`, with their junctions and labels, and `unrouted`."""
        drawing: dict[str, Any] = json.loads(self._drawing)
        return drawing

    def path_data(self, *, radius: float = 0, hop: float = 0) -> dict[str, str]:
        """The `d` of an SVG path for each connection's wire or fallback, with round corners and hops."""
        style = encode("style", {"radius": radius, "hop": hop})
        return dict(json.loads(_native.path_data(self._drawing, style)))

    def to_svg(self) -> str:
        """A picture of the shapes and their wires."""
        return _native.draw_diagram(self._diagram, self._drawing)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.paths)} of {len(self.paths) + len(self.unrouted)} routed>"


class RoutedGraph(Drawing):
    """An ELK graph with new sections, and its drawing in the root's coordinates."""

    def __init__(self, reply: str) -> None:
        parts = json.loads(reply)
        super().__init__(encode("diagram", parts["diagram"]), reply)
        self.graph: dict[str, Any] = parts["graph"]
        """A copy of the graph in which each edge has `sections`."""


@dataclass(frozen=True)
class Report:
    """The verdict on a routing. It is true if the routing is legal, which may leave nets unrouted."""

    is_legal: bool
    summary: Summary
    cost: int
    violations: list[Violation]

    def __bool__(self) -> bool:
        return self.is_legal


@dataclass(frozen=True)
class DrawingReport:
    """The verdict on a drawing. It is true if the drawing is legal, which may leave connections unrouted."""

    is_legal: bool
    length: float
    bends: int
    crossings: int
    cost: float
    violations: list[DrawingViolation]

    def __bool__(self) -> bool:
        return self.is_legal


@dataclass(frozen=True)
class Changes:
    """The nets that have another wire than before, have a wire and had none, or had one and have none."""

    changed: list[str]
    gained: list[str]
    lost: list[str]

    def __bool__(self) -> bool:
        return bool(self.changed or self.gained or self.lost)


def encode_routing(name: str, routing: Routing | Object | None) -> str:
    """The argument `name`, a result or a dictionary in the routing format, as JSON."""
    return encode(name, routing.to_dict() if isinstance(routing, Routing) else routing)


def encode_drawing(name: str, drawing: Drawing | Object | None) -> str:
    """The argument `name`, a result or a dictionary of `wires` and `unrouted`, as JSON."""
    return encode(name, drawing.to_dict() if isinstance(drawing, Drawing) else drawing)
