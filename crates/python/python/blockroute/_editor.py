"""The editing handle."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from . import _native
from ._data import Object, Options, Paths, Unrouted, encode
from ._results import Changes, Routing, encode_routing
from ._typing import Unpack
from ._watch import split


class Editor:
    """Routes a problem, then follows edits to it and moves only the wires that must move.

    An edit changes the problem at once, or raises `Error` and changes nothing. The wires follow at the
    next `reroute`. The wires of `previous` that are still legal are kept from the start.
    """

    def __init__(
        self, problem: Object, previous: Routing | Object | None = None, **options: Unpack[Options]
    ) -> None:
        others, self._watch = split(options)
        self._editor = _native.Editor(
            encode("problem", problem), encode_routing("previous", previous), others, self._watch
        )

    def reroute(self) -> Changes:
        """Brings the wires up to date with the edits, and tells which changed."""
        return Changes(**json.loads(self._editor.reroute(self._watch)))

    def tidy(self) -> Changes:
        """As `reroute`, and each wire that has made way goes back if its way is free."""
        return Changes(**json.loads(self._editor.tidy(self._watch)))

    def paths(self, net: str) -> Paths | None:
        """A net's paths as of the last `reroute`, if it has any."""
        paths: Paths | None = json.loads(self._editor.paths(encode("net", net)))
        return paths

    def explain(self) -> list[Unrouted]:
        """The unrouted nets, each with its proof where one is found. This looks at the whole board."""
        unrouted: list[Unrouted] = json.loads(self._editor.explain(self._watch))
        return unrouted

    def problem(self) -> dict[str, Any]:
        """A copy of the problem, with every edit so far."""
        problem: dict[str, Any] = json.loads(self._editor.problem())
        return problem

    def routing(self) -> Routing:
        """A copy of the whole routing. Wires that an edit has broken are unrouted until `reroute`."""
        return Routing(*self._editor.snapshot())

    def set_options(self, **options: Unpack[Options]) -> None:
        """Replaces all options. A time limit holds for each `reroute` alone."""
        others, watch = split(options)
        self._editor.set_options(others)
        self._watch = watch

    def _repr_svg_(self) -> str:
        return self.routing().to_svg()

    def apply(self, edit: Object) -> None:
        """Applies an edit such as `{"op": "move_block", "id": "cpu", "x": 3, "y": 4}`."""
        self._editor.apply(encode("edit", edit))

    def apply_all(self, edits: Iterable[Object]) -> None:
        """Applies edits in order, all or none. Only the end result has to be a valid problem."""
        self.apply({"op": "batch", "edits": list(edits)})

    def add_block(self, block: Object) -> None:
        """Adds a block."""
        self.apply({"op": "add_block", "block": block})

    def move_block(self, id: str, x: int, y: int) -> None:
        """Moves a block, with its ports."""
        self.apply({"op": "move_block", "id": id, "x": x, "y": y})

    def resize_block(self, id: str, width: int, height: int) -> None:
        """Resizes a block from its top left corner."""
        self.apply({"op": "resize_block", "id": id, "width": width, "height": height})

    def set_ports(self, id: str, ports: Sequence[Object]) -> None:
        """Replaces a block's ports. Those that nets name must stay."""
        self.apply({"op": "set_ports", "id": id, "ports": ports})

    def remove_block(self, id: str) -> None:
        """Removes a block, its terminals, and the nets that are left with fewer than two."""
        self.apply({"op": "remove_block", "id": id})

    def add_obstacle(self, obstacle: Object) -> None:
        """Adds an obstacle, after the others."""
        self.apply({"op": "add_obstacle", "obstacle": obstacle})

    def move_obstacle(self, id: str | int, x: int, y: int) -> None:
        """Moves the obstacle with this id, or at this place in the list."""
        self.apply({"op": "move_obstacle", "id": id, "x": x, "y": y})

    def resize_obstacle(self, id: str | int, width: int, height: int) -> None:
        """Resizes an obstacle from its top left corner."""
        self.apply({"op": "resize_obstacle", "id": id, "width": width, "height": height})

    def remove_obstacle(self, id: str | int) -> None:
        """Removes an obstacle. The later ones move up by one place."""
        self.apply({"op": "remove_obstacle", "id": id})

    def add_net(self, net: Object) -> None:
        """Adds a net, after the others."""
        self.apply({"op": "add_net", "net": net})

    def set_net(self, net: Object) -> None:
        """Replaces the net that has the same id."""
        self.apply({"op": "set_net", "net": net})

    def remove_net(self, id: str) -> None:
        """Removes a net."""
        self.apply({"op": "remove_net", "id": id})

    def set_rules(self, rules: Object) -> None:
        """Replaces the rules. Wires that are legal under the new ones stay."""
        self.apply({"op": "set_rules", "rules": rules})
