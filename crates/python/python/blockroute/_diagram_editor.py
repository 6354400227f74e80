"""The editing handle for diagrams."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from . import _native
from ._data import DiagramProof, Failure, Object, Options, Polylines, encode
from ._results import Changes, Drawing, encode_drawing
from ._typing import Unpack
from ._watch import split


class DiagramEditor:
    """Routes a diagram, then follows edits to it and moves only the wires that must move.

    An edit changes the diagram at once, or raises `Error` and changes nothing. The wires follow at the
    next `reroute`. The wires of `previous` that are still legal are kept from the start.
    """

    def __init__(
        self, diagram: Object, previous: Drawing | Object | None = None, **options: Unpack[Options]
    ) -> None:
        others, self._watch = split(options)
        self._editor = _native.DiagramEditor(
            encode("diagram", diagram), encode_drawing("previous", previous), others, self._watch
        )

    def reroute(self) -> Changes:
        """Brings the wires up to date with the edits, and tells which changed."""
        return Changes(**json.loads(self._editor.reroute(self._watch)))

    def tidy(self) -> Changes:
        """Reroutes, improves the wires that edits have disturbed, and ends the step to undo."""
        return Changes(**json.loads(self._editor.tidy(self._watch)))

    def undo(self) -> Changes | None:
        """Takes back the last step, with its wires. `None` if there is no step."""
        return _changes(self._editor.undo(self._watch))

    def redo(self) -> Changes | None:
        """Takes back the last `undo`. `None` if there is none, or an edit has come since."""
        return _changes(self._editor.redo(self._watch))

    @property
    def can_undo(self) -> bool:
        """Whether there is a step to undo."""
        return self._editor.steps()[0]

    @property
    def can_redo(self) -> bool:
        """Whether there is a step to redo."""
        return self._editor.steps()[1]

    def checkpoint(self) -> None:
        """Makes the next edit a step of its own, even if it moves the same shapes as the last."""
        self._editor.checkpoint()

    def paths(self, connection: str) -> Polylines | None:
        """A connection's paths as of the last `reroute`, if it has any."""
        paths: Polylines | None = json.loads(self._editor.paths(encode("id", connection)))
        return paths

    def failure(self, connection: str) -> Failure | None:
        """Why a connection has no wire, and its fallback."""
        failure: Failure | None = json.loads(self._editor.failure(encode("id", connection)))
        return failure

    def explain(self, connection: str) -> DiagramProof | None:
        """The proved cause of a connection's failure, where one is found."""
        proof: DiagramProof | None = json.loads(self._editor.explain(encode("id", connection), self._watch))
        return proof

    def path_data(self, connection: str, *, radius: float = 0, hop: float = 0) -> str | None:
        """The `d` of an SVG path for a connection's wire or fallback, with round corners and hops."""
        style = encode("style", {"radius": radius, "hop": hop})
        data: str | None = json.loads(self._editor.path_data(encode("id", connection), style))
        return data

    def diagram(self) -> dict[str, Any]:
        """A copy of the diagram, with every edit so far."""
        diagram: dict[str, Any] = json.loads(self._editor.snapshot()[0])
        return diagram

    def drawing(self) -> Drawing:
        """A copy of the drawing as of the last `reroute`."""
        return Drawing(*self._editor.snapshot())

    def set_options(self, **options: Unpack[Options]) -> None:
        """Replaces all options. A time limit holds for each call alone."""
        others, watch = split(options)
        self._editor.set_options(others)
        self._watch = watch

    def _repr_svg_(self) -> str:
        return self.drawing().to_svg()

    def apply(self, edit: Object) -> None:
        """Applies an edit such as `{"op": "move_shape", "id": "pump", "x": 120.5, "y": -40}`."""
        self._editor.apply(encode("edit", edit))

    def apply_all(self, edits: Iterable[Object]) -> None:
        """Applies edits in order, all or none, as one step to undo."""
        self.apply({"op": "batch", "edits": list(edits)})

    def add_shape(self, shape: Object) -> None:
        """Adds a shape."""
        self.apply({"op": "add_shape", "shape": shape})

    def set_shape(self, shape: Object) -> None:
        """Replaces the shape that has the same id. The ports that connections name must stay."""
        self.apply({"op": "set_shape", "shape": shape})

    def move_shape(self, id: str, x: float, y: float) -> None:
        """Moves a shape, with its ports and labels. It may land on another."""
        self.apply({"op": "move_shape", "id": id, "x": x, "y": y})

    def move_shapes(self, ids: Sequence[str], dx: float, dy: float, *, children: bool = False) -> None:
        """Moves shapes by the same distance, and with `children` the shapes within them."""
        self.apply({"op": "move_shapes", "ids": ids, "dx": dx, "dy": dy, "children": children})

    def resize_shape(self, id: str, width: float, height: float) -> None:
        """Resizes a shape from its top left corner. Its ports keep their sides and proportions."""
        self.apply({"op": "resize_shape", "id": id, "width": width, "height": height})

    def remove_shape(self, id: str, *, children: bool = False) -> None:
        """Removes a shape and its connections, and with `children` the shapes within it."""
        self.apply({"op": "remove_shape", "id": id, "children": children})

    def add_connection(self, connection: Object) -> None:
        """Adds a connection."""
        self.apply({"op": "add_connection", "connection": connection})

    def set_connection(self, connection: Object) -> None:
        """Replaces the connection that has the same id."""
        self.apply({"op": "set_connection", "connection": connection})

    def remove_connection(self, id: str) -> None:
        """Removes a connection."""
        self.apply({"op": "remove_connection", "id": id})

    def set_waypoints(self, id: str, waypoints: Sequence[Sequence[float]]) -> None:
        """Replaces a connection's waypoints, and unlocks it."""
        self.apply({"op": "set_waypoints", "id": id, "waypoints": waypoints})

    def set_locked(self, id: str, locked: bool) -> None:
        """Locks a connection's wire as it was last drawn, or unlocks it."""
        self.apply({"op": "set_locked", "id": id, "locked": locked})

    def set_rules(self, rules: Object) -> None:
        """Replaces the rules. Wires that are legal under the new ones stay until the next `tidy`."""
        self.apply({"op": "set_rules", "rules": rules})


def _changes(reply: str) -> Changes | None:
    changes = json.loads(reply)
    return None if changes is None else Changes(**changes)
