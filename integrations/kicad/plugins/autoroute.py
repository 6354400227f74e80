"""Routes a KiCad board in place. It needs no window, so a script can call it."""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

import pcbnew

from . import copper, handover, program

MOST_LISTED = 8


@dataclass(frozen=True)
class Result:
    added: int = 0
    """The track segments and vias that are new."""
    unconnected: int = 0
    """The connections that KiCad still misses, on the whole board."""
    open: list[str] = field(default_factory=list)
    """Why each connection that was asked for is left open."""
    warnings: list[str] = field(default_factory=list)

    def message(self) -> str:
        notes = self.open + self.warnings
        more = [f"and {len(notes) - MOST_LISTED} more"] if len(notes) > MOST_LISTED else []
        head = f"Added {self.added} segments and vias. Unconnected on the board: {self.unconnected}."
        return "\n\n".join([head, *notes[:MOST_LISTED], *more])


def selected_nets(board: Any) -> list[str]:
    """The nets of the selected pads, parts, tracks and zones."""
    pads = [
        pad for part in board.GetFootprints() for pad in part.Pads() if part.IsSelected() or pad.IsSelected()
    ]
    others = [item for item in (*board.GetTracks(), *board.Zones()) if item.IsSelected()]
    return sorted({item.GetNetname() for item in pads + others} - {""})


def refill(board: Any) -> int:
    """Fills the zones, and counts the connections that are then missing."""
    board.BuildConnectivity()
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    board.BuildConnectivity()
    # KiCad 7 added the argument: whether to count only visible nets.
    arguments = () if pcbnew.Version().startswith("6.") else (False,)
    return int(board.GetConnectivity().GetUnconnectedCount(*arguments))


def route_board(
    board: Any,
    nets: Sequence[str] = (),
    watch: Callable[[program.Progress], bool] = lambda _: True,
    flags: Sequence[str] = (),
) -> Result | None:
    """Routes `nets`, or all, and refills the zones. If `watch` answers False, it adds nothing and gives None.

    `flags` are further flags for `blockroute route`. Raises `program.Failure` if the board cannot be routed.
    """
    if refill(board) == 0:
        return Result()
    with tempfile.TemporaryDirectory() as folder:
        design, session, report = (Path(folder, f"board.{kind}") for kind in ("dsn", "ses", "json"))
        if not pcbnew.ExportSpecctraDSN(board, str(design)):
            raise program.Failure(
                "KiCad could not export the board. Check that each part has a reference of its own."
            )
        design.write_text(handover.complete(design.read_text("utf-8"), board), "utf-8")
        chosen = {flag.split("=")[0] for flag in flags}
        rules = [flag for flag in handover.flags(board) if flag.split("=")[0] not in chosen]
        files = [str(design), "-o", str(session), "--report", str(report)]
        if not program.run([*files, *rules, *(f"--net={net}" for net in nets), *flags], watch):
            return None
        items, found = copper.read(board, session.read_text("utf-8")), json.loads(report.read_text("utf-8"))
    for item in items:
        board.Add(item)
    return Result(len(items), refill(board), [each["message"] for each in found["open"]], found["warnings"])
