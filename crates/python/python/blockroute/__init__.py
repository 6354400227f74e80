"""Routes a netlist between blocks, with wires that never overlap.

Problems are dictionaries in the format of the problem file. Every call releases the GIL, and raises
`Error` on invalid input.
"""

from . import _native
from ._calls import reroute, route, route_diagram, route_elk, verify, verify_diagram
from ._data import (
    DiagramProof,
    DrawingViolation,
    Error,
    Failure,
    Options,
    Proof,
    Stats,
    Summary,
    Unrouted,
    Violation,
)
from ._diagram_editor import DiagramEditor
from ._editor import Editor
from ._pcb import DsnOptions, OpenConnection, RoutedDesign, route_dsn
from ._results import Changes, Drawing, DrawingReport, Report, RoutedGraph, Routing

__version__: str = _native.VERSION
__all__ = [
    "Changes",
    "DiagramEditor",
    "DiagramProof",
    "Drawing",
    "DrawingReport",
    "DrawingViolation",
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
    "verify_diagram",
]
