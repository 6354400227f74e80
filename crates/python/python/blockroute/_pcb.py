"""Circuit boards."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _native
from ._data import Options, encode
from ._typing import Unpack


class DsnOptions(Options, total=False):
    """How to route a circuit board. Lengths are in millimetres, and `None` asks for the default."""

    nets: Sequence[str] | None
    classes: Sequence[str] | None
    skip_nets: Sequence[str] | None
    skip_classes: Sequence[str] | None
    class_layers: Mapping[str, Sequence[str]] | None
    directions: Mapping[str, Literal["horizontal", "vertical", "any"]] | None
    min_width: float | None
    via_price: float | None
    vias_in_pads: bool | None
    edge_clearance: float | None
    hole_clearance: float | None
    hole_spacing: float | None
    plane_clearance: float | None
    plane_neck: float | None
    reroute: bool | None


class Progress(TypedDict):
    """How far a run has come."""

    stage: Literal["draft", "repair", "polish", "explain"]
    routed: int
    nets: int


class DsnSummary(TypedDict):
    """What a board's wiring adds up to. Lengths are in millimetres."""

    connections: int
    open: int
    length: float
    narrow_length: float
    vias: int


class DsnStats(TypedDict):
    """How a run went. `stopped` tells that a cancel or the time limit cut it short."""

    expansions: int
    rip_ups: int
    stopped: bool
    elapsed: float


class Point(TypedDict):
    """A place in millimetres, with y upward."""

    x: float
    y: float


class OpenConnection(TypedDict):
    """A connection that is not made. `cause["kind"]` says why, and `message` says it in words."""

    net: str
    part: str
    pin: str
    at: Point
    to_pad: str
    to: Point
    cause: dict[str, Any]
    message: str


@dataclass(frozen=True)
class RoutedDesign:
    """A routed circuit board. It is always legal, even where connections are open."""

    session: str = field(repr=False)
    """The text of the `.ses` file."""
    svg: str = field(repr=False)
    summary: DsnSummary
    open: list[OpenConnection]
    warnings: list[str]
    layers: list[str]
    stats: DsnStats

    @property
    def is_complete(self) -> bool:
        """Whether every net that was asked for is joined."""
        return not self.open

    def _repr_svg_(self) -> str:
        return self.svg


def route_dsn(
    design: str | bytes | os.PathLike[str],
    *,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **options: Unpack[DsnOptions],
) -> RoutedDesign:
    """Routes a Specctra design, given as its text or as a `Path`.

    `progress` is called on the caller's thread. Setting `cancel` ends the run with the best result so far.
    """
    if isinstance(design, os.PathLike):
        design = Path(design).read_bytes()
    given = {key: value for key, value in options.items() if value is not None}
    general = {key: given.pop(key) for key in Options.__annotations__ if key in given}

    def watch(latest: str | None) -> bool:
        if progress and latest:
            progress(json.loads(latest))
        return bool(cancel and cancel.is_set())

    text = design.encode() if isinstance(design, str) else design
    reply = _native.route_dsn(text, encode("options", given), encode("options", general), watch)
    return RoutedDesign(**json.loads(reply))
