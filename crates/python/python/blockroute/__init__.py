"""Routes a netlist between blocks, with wires that never overlap.

Problems are dictionaries in the format of the problem file. Every call releases the GIL, and raises
`Error` on invalid input.
"""

from . import _native
from ._calls import reroute, route, route_diagram, route_elk, verify
from ._data import Error, Failure, Options, Proof, Stats, Summary, Unrouted, Violation
from ._editor import Editor
from ._pcb import DsnOptions, OpenConnection, RoutedDesign, route_dsn
from ._results import Changes, Drawing, Report, RoutedGraph, Routing

__version__: str = _native.VERSION
__all__ = [
    "Changes",
    "Drawing",
    "DsnOptions",
    "Editor",
    "Error",
    "Failure",
    "OpenConnection",
    "Options",
    "Proof",
    "Report",
    "RoutedDesign",
    "RoutedGraph",
    "Routing",
    "Stats",
    "Summary",
    "Unrouted",
    "Violation",
    "reroute",
    "route",
    "route_diagram",
    "route_dsn",
    "route_elk",
    "verify",
]
