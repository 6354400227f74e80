"""The toolbar button of KiCad 9 and later, which KiCad starts as a process and talks to through its IPC API."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, Callable, Sequence

import kipy
from kipy.board_types import BoardLayer, Track, Via
from kipy.errors import ApiError, ConnectionError
from kipy.geometry import Vector2
from launcher import changes, dialogs, program

# Saving or changing a large board takes long.
PATIENCE_MS = 120_000


def selected_nets(board: Any) -> list[str]:
    """The nets of the selected pads, parts, tracks and zones."""
    chosen = board.get_selection()
    ids = {pad.id.value for part in chosen if hasattr(part, "definition") for pad in part.definition.pads}
    pads = [pad for pad in board.get_pads() if pad.id.value in ids] if ids else []
    return sorted({item.net.name for item in (*chosen, *pads) if getattr(item, "net", None)} - {""})


def items_of(board: Any, found: changes.Changes) -> list[Any]:
    nets, items = {net.name: net for net in board.get_nets()}, []
    for segment in found.segments:
        track = Track()
        track.start, track.end = Vector2.from_xy(*segment.start), Vector2.from_xy(*segment.end)
        track.width, track.net = segment.width, nets[segment.net]
        track.layer = BoardLayer.Value("BL_" + segment.layer.replace(".", "_"))
        items.append(track)
    for each in found.vias:
        via = Via()
        via.position, via.net = Vector2.from_xy(*each.at), nets[each.net]
        via.diameter, via.drill_diameter = each.diameter, each.drill
        items.append(via)
    return items


def route(
    board: Any, watch: Callable[[program.Progress], bool], flags: Sequence[str] = ()
) -> changes.Changes | None:
    """Routes the selected nets, or all, as one step of undo. If `watch` answers False, it changes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        copy, before = Path(folder, "board.kicad_pcb"), board.get_as_string()
        board.save_as(str(copy), include_project=True)
        found = changes.route(copy, selected_nets(board), watch, flags)
    if not found or not (found.segments or found.vias or found.gone):
        return found
    # The editor is not blocked meanwhile.
    if board.get_as_string() != before:
        raise program.Failure("The board was changed while it was being routed, so nothing was added.")
    items, commit = items_of(board, found), board.begin_commit()
    try:
        if found.gone:
            wiring = (*board.get_tracks(), *board.get_vias())
            board.remove_items([item for item in wiring if item.id.value in found.gone])
        board.create_items(items)
    except BaseException:
        board.drop_commit(commit)
        raise
    board.push_commit(commit, "Route with blockroute")
    return found


def main() -> None:
    board = kipy.KiCad(timeout_ms=PATIENCE_MS).get_board()
    found = dialogs.run(lambda watch, flags: route(board, watch, flags))
    if not found:
        return
    added = len(found.segments) + len(found.vias)
    head = f"Added {added} segments and vias. Left open: {len(found.open)}."
    message = changes.message(head, found.open + found.warnings)
    # KiCad makes a fill a step of undo of its own, so it is the user's to take.
    if added and any(not zone.is_rule_area() for zone in board.get_zones()):
        if dialogs.ask(f"{message}\n\nThe zones have to be filled again. Do that now?"):
            board.refill_zones(block=False)
    else:
        dialogs.tell(message)


if __name__ == "__main__":
    import wx

    app = wx.App()
    try:
        main()
    except (ApiError, ConnectionError) as error:
        dialogs.tell(f"KiCad did not answer as expected: {error}", is_error=True)
