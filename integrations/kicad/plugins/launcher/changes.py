"""What `blockroute route` changes in a board's file."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Sequence

from . import program

MOST_LISTED = 8
ID = re.compile(r'\((?:uuid|tstamp) "?([-0-9a-f]+)')
NET = re.compile(r'\(net (\d+) ("(?:[^"\\]|\\.)*")')
# blockroute writes each new item on a line of its own.
ITEM = re.compile(
    r'^\s*\((segment|via) (.*?) \(layers? "([^"]*)".*?\(net (.*)\) \((?:uuid|tstamp) .*$', re.MULTILINE
)


@dataclass(frozen=True)
class Segment:
    """Lengths are in nanometres."""

    net: str
    layer: str
    start: tuple[int, int]
    end: tuple[int, int]
    width: int


@dataclass(frozen=True)
class Via:
    net: str
    at: tuple[int, int]
    diameter: int
    drill: int


@dataclass
class Changes:
    segments: list[Segment] = field(default_factory=list)
    vias: list[Via] = field(default_factory=list)
    gone: set[str] = field(default_factory=set)
    """The ids of the wiring that `--reroute` ripped up."""
    open: list[str] = field(default_factory=list)
    """Why each connection that was asked for is left open."""
    warnings: list[str] = field(default_factory=list)


def message(head: str, notes: list[str]) -> str:
    more = [f"and {len(notes) - MOST_LISTED} more"] if len(notes) > MOST_LISTED else []
    return "\n\n".join([head, *notes[:MOST_LISTED], *more])


def between(before: str, after: str) -> Changes:
    old, names = set(ID.findall(before)), dict(NET.findall(before))
    changes = Changes(gone=old - set(ID.findall(after)))
    for item in ITEM.finditer(after):
        if old.isdisjoint(ID.findall(item[0])):
            net = re.sub(r'\\(["\\])', r"\1", str(names.get(item[4], item[4]))[1:-1])
            x, y, *sizes = (round(1e6 * float(number)) for number in re.findall(r"-?[\d.]+", item[2]))
            if item[1] == "via":
                changes.vias.append(Via(net, (x, y), *sizes))
            else:
                changes.segments.append(Segment(net, item[3], (x, y), (sizes[0], sizes[1]), sizes[2]))
    return changes


def route(
    copy: Path, nets: Sequence[str], watch: Callable[[program.Progress], bool], flags: Sequence[str] = ()
) -> Changes | None:
    """Routes a board that lies in a scratch folder with its rules. Gives None if `watch` answers False."""
    routed, report = copy.with_name("routed.kicad_pcb"), copy.with_name("report.json")
    files = [str(copy), "-o", str(routed), "--report", str(report)]
    if not program.run([*files, *(f"--net={net.replace('{slash}', '/')}" for net in nets), *flags], watch):
        return None
    changes = between(copy.read_text("utf-8"), routed.read_text("utf-8"))
    found = json.loads(report.read_text("utf-8"))
    changes.open, changes.warnings = [each["message"] for each in found["open"]], found["warnings"]
    return changes
