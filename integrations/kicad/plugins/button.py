"""The toolbar button, and the only code that needs a window."""

from __future__ import annotations

from pathlib import Path

import pcbnew

from .autoroute import route_board, selected_nets
from .program import Failure, Progress

TITLE = "blockroute"
STAGES = {"draft": "Routing", "repair": "Repairing", "polish": "Polishing", "explain": "Explaining"}


class Button(pcbnew.ActionPlugin):
    def defaults(self) -> None:
        self.name = "Route with blockroute"
        self.category = "Routing"
        self.description = "Routes the selected nets, or all nets if nothing is selected"
        self.show_toolbar_button = True
        self.icon_file_name = str(Path(__file__).with_name("icon.png"))

    def Run(self) -> None:
        import wx

        board = pcbnew.GetBoard()
        style = wx.PD_APP_MODAL | wx.PD_CAN_ABORT | wx.PD_ELAPSED_TIME
        dialog = wx.ProgressDialog(TITLE, "Routing", maximum=101, style=style)

        def show(progress: Progress) -> bool:
            text = f"{STAGES.get(progress.stage, 'Routing')}: {progress.routed} of {progress.nets} nets"
            return bool(dialog.Update(100 * progress.routed // max(progress.nets, 1), text)[0])

        try:
            result = route_board(board, selected_nets(board), show)
            message, icon = result and result.message(), wx.ICON_INFORMATION
        except Failure as failure:
            message, icon = str(failure), wx.ICON_ERROR
        finally:
            dialog.Destroy()
        pcbnew.Refresh()
        if message:
            wx.MessageBox(message, TITLE, wx.OK | icon)
