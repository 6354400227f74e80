"""The plain data that goes in and comes out."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

Object = Mapping[str, Any]
Paths = list[list[list[int]]]
Polylines = list[list[list[float]]]
Reason = Literal["unreachable", "congested"]


class Error(ValueError):
    """Invalid input. An unrouted net is no error: it is part of a result."""

    def __init__(self, message: str, id: str | None = None) -> None:
        super().__init__(message)
        self.id = id
        """The offending id, where there is one."""


class Progress(TypedDict):
    """How far a run has come."""

    stage: Literal["draft", "repair", "polish", "explain"]
    routed: int
    nets: int


class Options(TypedDict, total=False):
    """How to route. `None` asks for the default."""

    effort: Literal["draft", "normal", "best"] | None
    seed: int | None
    threads: int | None
    time_limit: float | None
    order: Literal["listed", "shortest", "random"] | None
    rip_up: int | None
    candidates: int | None
    polish: bool | None
    progress: Callable[[Progress], object] | None
    """Called on the caller's thread. It may return `"stop"`, which does what `cancel` does."""
    cancel: threading.Event | None
    """Setting it ends the run with the best result so far."""


class ElkRules(TypedDict, total=False):
    """Rules that take the place of an ELK graph's layout options."""

    spacing: float | None
    node_spacing: float | None
    crossings: Literal["none", "perpendicular"] | None
    min_spacing: float | None
    sharing: Literal["port", "signal", "none"] | None
    containers: Literal["open", "closed"] | None
    straighten: float | None
    keep_routes: bool | None


class ElkOptions(Options, ElkRules, total=False):
    """How to route an ELK graph."""


class Summary(TypedDict):
    """What a routing adds up to."""

    nets: int
    routed: int
    length: int
    bends: int
    vias: int
    crossings: int


class Stats(TypedDict):
    """How a run went. `elapsed` is in seconds, and `stopped` tells that it was cut short."""

    expansions: int
    evictions: int
    stopped: bool
    elapsed: float


class _Argument(TypedDict):
    cause: Literal["walled_in", "crowded_block", "narrow_gap", "must_cross", "conflict"]
    nets: list[str]
    signals: int


class Proof(_Argument, total=False):
    """Shows that no legal routing has all of `nets`."""

    capacity: int
    block: str
    terminal: int
    areas: list[dict[str, int]]


class Unrouted(TypedDict):
    """A net without a wire, and the routed nets whose removal would let it through."""

    net: str
    reason: Reason
    blockers: list[str]
    proof: Proof | None


class Failure(TypedDict):
    """A connection or ELK edge without a wire, and plain paths to draw in its place."""

    connection: str
    reason: Reason | Literal["stopped"]
    blockers: list[str]
    fallback: Polylines


class _DiagramArgument(TypedDict):
    cause: Literal["walled_in", "must_cross"]
    connections: list[str]
    shapes: list[str]


class DiagramProof(_DiagramArgument, total=False):
    """Shows that no legal drawing has all of `connections`. `shapes` wall in the `end`."""

    end: int


class DrawingViolation(TypedDict):
    """A rule that a connection's wire breaks, and the `other` shape or connection that is involved."""

    rule: str
    connection: str
    other: str | None
    point: list[float] | None
    message: str


class Violation(TypedDict):
    """A broken rule, and one place where it is broken."""

    rule: str
    net: str | None
    cell: list[int] | None
    other: str | None
    message: str


def encode(name: str, value: object) -> str:
    """The argument `name` as one line of JSON."""
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_plain)
    except (TypeError, ValueError) as error:
        raise Error(f"{name}: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not plain data")
