"""The toolbar button of KiCad 6 to 10."""

from __future__ import annotations

from pathlib import Path

import pcbnew

from .autoroute import route_board, selected_nets
from .launcher import dialogs


class Button(pcbnew.ActionPlugin):
    def defaults(self) -> None:
        self.name = "Route with blockroute"
        self.category = "Routing"
        self.description = "Routes the selected nets, or all nets if nothing is selected"
        self.show_toolbar_button = True
        self.icon_file_name = str(Path(__file__).with_name("icon.png"))

    def Run(self) -> None:
        board = pcbnew.GetBoard()
        result = dialogs.run(lambda watch, flags: route_board(board, selected_nets(board), watch, flags))
        pcbnew.Refresh()
        if result:
            dialogs.tell(result.message())
