"""Circuit boards."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _native
from ._data import Options, encode
from ._typing import Unpack
from ._watch import split

FileContent = str | bytes | os.PathLike[str]
"""The text or the bytes of a file, or its `Path`."""


class DsnSettings(TypedDict, total=False):
    """What is asked beyond the board's own rules. Lengths are in millimetres; `None` is the default."""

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


class DsnOptions(Options, DsnSettings, total=False):
    """How to route a circuit board."""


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


class DsnViolation(TypedDict):
    """A broken rule or a flaw, with the distance or width that was `found` and the one `required`."""

    rule: str
    nets: list[str]
    layer: str
    at: Point
    found: float
    required: float
    message: str


@dataclass(frozen=True)
class DsnReport:
    """The verdict on a board's wiring. It is true if that is legal, which may leave connections open."""

    is_legal: bool
    is_clean: bool
    """Whether it also has no open connection and no flaw."""
    summary: DsnSummary
    violations: list[DsnViolation]
    flaws: list[DsnViolation]
    open: list[OpenConnection]

    def __bool__(self) -> bool:
        return self.is_legal


def route_dsn(design: FileContent, **options: Unpack[DsnOptions]) -> RoutedDesign:
    """Routes a Specctra design."""
    settings = dict(options)
    general = {key: settings.pop(key) for key in Options.__annotations__ if key in settings}
    return RoutedDesign(**json.loads(_native.route_dsn(_bytes(design), _encode(settings), *split(general))))


def verify_dsn(
    design: FileContent, session: RoutedDesign | FileContent | None = None, **settings: Unpack[DsnSettings]
) -> DsnReport:
    """Checks any session against the design's rules. Without one it checks the design's own wiring."""
    return DsnReport(**json.loads(_native.verify_dsn(_bytes(design), _session(session), _encode(settings))))


def draw_dsn(design: FileContent, session: RoutedDesign | FileContent | None = None) -> str:
    """A picture of a design with a session's wiring, or its own, as SVG text."""
    return _native.draw_dsn(_bytes(design), _session(session))


def _encode(settings: Mapping[str, object]) -> str:
    return encode("options", {key: value for key, value in settings.items() if value is not None})


def _session(session: RoutedDesign | FileContent | None) -> bytes | None:
    if isinstance(session, RoutedDesign):
        return session.session.encode()
    return None if session is None else _bytes(session)


def _bytes(file: FileContent) -> bytes:
    if isinstance(file, os.PathLike):
        return Path(file).read_bytes()
    return file.encode() if isinstance(file, str) else file
