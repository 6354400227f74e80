"""The options that stay on Python's side: progress and cancel."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any

from ._data import Error, encode

Watch = Callable[[str | None], bool]
"""Is given any new progress as JSON, on the caller's thread, and tells whether to stop."""


def split(options: Mapping[str, Any]) -> tuple[str, Watch | None]:
    """The other options as JSON, and what watches the run."""
    others = dict(options)
    progress, cancel = others.pop("progress", None), others.pop("cancel", None)
    if progress is not None and not callable(progress):
        raise Error("options.progress: expected a function")
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise Error("options.cancel: expected a threading.Event")

    def watch(latest: str | None) -> bool:
        answer = progress(json.loads(latest)) if progress is not None and latest else None
        return (isinstance(answer, str) and answer == "stop") or (cancel is not None and cancel.is_set())

    return encode("options", others), None if progress is None and cancel is None else watch
