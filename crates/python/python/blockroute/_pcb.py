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
    pairs: Sequence[tuple[str, str]] | None
    matched: Sequence[Sequence[str]] | None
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
    """A place in millimetres, with y upward in a Specctra design and downward in a KiCad board."""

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


class PairFigures(TypedDict):
    """A differential pair: the length of each net, and that for which they run side by side."""

    nets: list[str]
    lengths: list[float]
    coupled: float


class NetTarget(TypedDict):
    """What a rule or setting asks of whole nets, and what was reached."""

    measure: Literal["length", "skew", "uncoupled", "vias"]
    nets: list[str]
    least: float | None
    most: float | None
    reached: float
    is_met: bool


class Neck(TypedDict):
    """The narrowest place in a poured net, with the number of `pads` that lie beyond it."""

    net: str
    width: float
    layer: str
    at: Point
    pads: int


@dataclass(frozen=True)
class _Routed:
    svg: str = field(repr=False)
    summary: DsnSummary
    open: list[OpenConnection]
    pairs: list[PairFigures]
    targets: list[NetTarget]
    necks: list[Neck]
    warnings: list[str]
    layers: list[str]
    stats: DsnStats

    @property
    def is_complete(self) -> bool:
        """Whether every net that was asked for is joined."""
        return not self.open

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class RoutedDesign(_Routed):
    """A routed circuit board. It is always legal, even where connections are open."""

    session: str = field(repr=False)
    """The text of the `.ses` file."""


@dataclass(frozen=True)
class RoutedProject(_Routed):
    """A routed KiCad board. It is always legal, even where connections are open."""

    board: str = field(repr=False)
    """The text of the `.kicad_pcb` file."""
    needs_refill: bool
    """Whether a zone's stored fill was left out, which KiCad fills again."""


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
    pairs: list[PairFigures]
    targets: list[NetTarget]
    necks: list[Neck]

    def __bool__(self) -> bool:
        return self.is_legal


def route_dsn(design: FileContent, **options: Unpack[DsnOptions]) -> RoutedDesign:
    """Routes a Specctra design."""
    settings, general = _apart(options)
    return RoutedDesign(**json.loads(_native.route_dsn(_bytes(design), settings, *split(general))))


def verify_dsn(
    design: FileContent, session: RoutedDesign | FileContent | None = None, **settings: Unpack[DsnSettings]
) -> DsnReport:
    """Checks any session against the design's rules. Without one it checks the design's own wiring."""
    return DsnReport(**json.loads(_native.verify_dsn(_bytes(design), _session(session), _encode(settings))))


def draw_dsn(design: FileContent, session: RoutedDesign | FileContent | None = None) -> str:
    """A picture of a design with a session's wiring, or its own, as SVG text."""
    return _native.draw_dsn(_bytes(design), _session(session))


def route_kicad(
    board: FileContent,
    *,
    project: FileContent | None = None,
    rules: FileContent | None = None,
    skip_rules: Sequence[str] = (),
    **options: Unpack[DsnOptions],
) -> RoutedProject:
    """Routes a KiCad board. Beside a `Path`, the `.kicad_pro` and `.kicad_dru` of its name are found."""
    settings, general = _apart(options)
    files = _kicad_files(board, None, project, rules, skip_rules)
    return RoutedProject(**json.loads(_native.route_kicad(files, settings, *split(general))))


def verify_kicad(
    board: FileContent,
    routed: RoutedProject | FileContent | None = None,
    *,
    project: FileContent | None = None,
    rules: FileContent | None = None,
    skip_rules: Sequence[str] = (),
    **settings: Unpack[DsnSettings],
) -> DsnReport:
    """Checks all the wiring of a KiCad board, or that of `routed` under this board's rules."""
    files = _kicad_files(board, routed, project, rules, skip_rules)
    return DsnReport(**json.loads(_native.verify_kicad(files, _encode(settings))))


def draw_kicad(
    board: FileContent,
    routed: RoutedProject | FileContent | None = None,
    *,
    project: FileContent | None = None,
    rules: FileContent | None = None,
    skip_rules: Sequence[str] = (),
) -> str:
    """A picture of a KiCad board, or of `routed` under this board's rules, as SVG text."""
    return _native.draw_kicad(_kicad_files(board, routed, project, rules, skip_rules))


def _kicad_files(
    board: FileContent,
    routed: RoutedProject | FileContent | None,
    project: FileContent | None,
    rules: FileContent | None,
    skip_rules: Sequence[str],
) -> tuple[bytes, bytes | None, bytes | None, str]:
    named = project if isinstance(project, os.PathLike) else board

    def read(given: FileContent | None, suffix: str) -> bytes | None:
        if given is None and isinstance(named, os.PathLike):
            beside = Path(named).with_suffix(suffix)
            given = beside if os.path.lexists(beside) else None
        return None if given is None else _bytes(given)

    text = routed.board if isinstance(routed, RoutedProject) else board if routed is None else routed
    return (
        _bytes(text),
        read(project, ".kicad_pro"),
        read(rules, ".kicad_dru"),
        encode("skip_rules", skip_rules),
    )


def _apart(options: Mapping[str, object]) -> tuple[str, dict[str, object]]:
    """The board's settings as JSON, and the options that every router takes."""
    settings = dict(options)
    general = {key: settings.pop(key) for key in Options.__annotations__ if key in settings}
    return _encode(settings), general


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
