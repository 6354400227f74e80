"""Routes a board of KiCad 6 to 10 in place. It needs no window, so a script can call it."""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

import pcbnew

from .launcher import changes, program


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
        head = f"Added {self.added} segments and vias. Unconnected on the board: {self.unconnected}."
        return changes.message(head, self.open + self.warnings)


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


def save_copy(board: Any, copy: Path) -> None:
    """Saves the board and its rules as they are now. `SaveBoard` would give the open project the copy's name."""
    files = getattr(pcbnew, "PCB_IO_MGR", None) or pcbnew.IO_MGR
    files.Save(files.KICAD_SEXP, str(copy), board)
    if board.GetProject():
        pcbnew.GetSettingsManager().SaveProjectCopy(str(copy.with_suffix(".kicad_pro")), board.GetProject())
    for suffix in (".kicad_pro", ".kicad_dru") if board.GetFileName() else ():
        saved = Path(board.GetFileName()).with_suffix(suffix)
        if saved.exists() and not copy.with_suffix(suffix).exists():
            shutil.copyfile(saved, copy.with_suffix(suffix))


def items_of(board: Any, found: changes.Changes) -> list[Any]:
    # Points were wxPoint until KiCad 7.
    point = pcbnew.wxPoint if pcbnew.Version().startswith("6.") else pcbnew.VECTOR2I
    items = []
    for segment in found.segments:
        track = pcbnew.PCB_TRACK(board)
        track.SetStart(point(*segment.start))
        track.SetEnd(point(*segment.end))
        track.SetWidth(segment.width)
        track.SetLayer(getattr(pcbnew, segment.layer.replace(".", "_")))
        track.SetNet(board.FindNet(segment.net))
        items.append(track)
    for each in found.vias:
        via = pcbnew.PCB_VIA(board)
        via.SetPosition(point(*each.at))
        via.SetWidth(each.diameter)
        via.SetDrill(each.drill)
        via.SetNet(board.FindNet(each.net))
        items.append(via)
    return items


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
        copy = Path(folder, "board.kicad_pcb")
        save_copy(board, copy)
        found = changes.route(copy, nets, watch, flags)
    if not found:
        return None
    for track in [track for track in board.GetTracks() if track.m_Uuid.AsString() in found.gone]:
        board.Remove(track)
    items = items_of(board, found)
    for item in items:
        board.Add(item)
    return Result(len(items), refill(board), found.open, found.warnings)
