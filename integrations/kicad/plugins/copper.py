"""Puts the tracks and vias of one of blockroute's sessions on a board."""

from __future__ import annotations

import re
from typing import Any

import pcbnew


def point(x: int, y: int) -> Any:
    # Points were wxPoint until KiCad 7.
    return (pcbnew.wxPoint if pcbnew.Version().startswith("6.") else pcbnew.VECTOR2I)(x, -y)


def read(board: Any, session: str) -> list[Any]:
    """The session's wiring as KiCad's items. blockroute writes each keyword on a line of its own."""
    declared = re.search(r"\(string_quote (.)\)", session)
    quote = re.escape(declared[1] if declared else '"')
    name = rf"(?:{quote}([^{quote}\n]*){quote}|(\S+))"
    nanometres = 1000 / float(re.findall(r"\(resolution um (\d+)\)", session)[0])
    items, net = [], None
    wiring = session[session.index("(network_out") :]
    for kind, quoted, plain, rest in re.findall(
        rf"^ *\((net|path|via) {name}([-\d\s]*)", wiring, re.MULTILINE
    ):
        numbers = [round(int(number) * nanometres) for number in rest.split()]
        if kind == "net":
            net = board.FindNet(quoted or plain)
        elif kind == "path":
            corners = [point(x, y) for x, y in zip(numbers[1::2], numbers[2::2])]
            for start, end in zip(corners, corners[1:]):
                track = pcbnew.PCB_TRACK(board)
                track.SetStart(start)
                track.SetEnd(end)
                track.SetWidth(numbers[0])
                track.SetLayer(board.GetLayerID(quoted or plain))
                track.SetNet(net)
                items.append(track)
        else:
            # KiCad keeps a via's size and drill in the padstack's name.
            size, drill = re.findall(r"_([\d.]+):([\d.]+)_um", quoted or plain)[0]
            via = pcbnew.PCB_VIA(board)
            via.SetPosition(point(*numbers))
            via.SetWidth(round(1000 * float(size)))
            via.SetDrill(round(1000 * float(drill)))
            via.SetNet(net)
            items.append(via)
    return items
