"""The only code that needs a window."""

from __future__ import annotations

import re
from typing import Callable, Sequence, TypeVar

from .program import Failure, Progress

TITLE = "blockroute"
STAGES = {"draft": "Routing", "repair": "Repairing", "polish": "Polishing", "explain": "Explaining"}
UNKNOWN_RULE = re.compile(r'the rule "((?:[^"\\]|\\.)*)" cannot be evaluated: .*?(?=; change it)')

Outcome = TypeVar("Outcome")
Work = Callable[[Callable[[Progress], bool], Sequence[str]], Outcome]


def with_progress(work: Work[Outcome], flags: Sequence[str]) -> Outcome:
    import wx

    style = wx.PD_APP_MODAL | wx.PD_CAN_ABORT | wx.PD_ELAPSED_TIME
    dialog = wx.ProgressDialog(TITLE, "Routing", maximum=101, style=style)

    def show(progress: Progress) -> bool:
        text = f"{STAGES.get(progress.stage, 'Routing')}: {progress.routed} of {progress.nets} nets"
        return bool(dialog.Update(100 * progress.routed // max(progress.nets, 1), text)[0])

    try:
        return work(show, flags)
    finally:
        dialog.Destroy()


def run(work: Work[Outcome]) -> Outcome | None:
    """Calls `work` with a watcher and flags. It shows a failure, and offers to skip a rule that causes one."""
    flags: list[str] = []
    while True:
        try:
            return with_progress(work, flags)
        except Failure as failure:
            rule = UNKNOWN_RULE.search(str(failure))
            if not rule:
                tell(str(failure), is_error=True)
            if not rule or not ask(f"In the custom rules, {rule[0]}.\n\nRoute without it?", is_usual=False):
                return None
            flags.append("--skip-rule=" + re.sub(r"\\(.)", r"\1", rule[1]))


def tell(message: str, is_error: bool = False) -> None:
    import wx

    wx.MessageBox(message, TITLE, wx.OK | (wx.ICON_ERROR if is_error else wx.ICON_INFORMATION))


def ask(question: str, is_usual: bool = True) -> bool:
    import wx

    style = wx.YES_NO | wx.ICON_QUESTION | (wx.YES_DEFAULT if is_usual else wx.NO_DEFAULT)
    return bool(wx.MessageBox(question, TITLE, style) == wx.YES)
