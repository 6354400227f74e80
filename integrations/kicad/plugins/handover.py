"""What KiCad knows about a board and leaves out of its DSN file."""

from __future__ import annotations

import cmath
import math
import re
from typing import Any, Iterable, Iterator, List, Tuple

import pcbnew

# How far a curve's polygon may stray, in nanometres.
CURVE_ERROR = 5000

# Corners, and the width of the pen round them.
Figure = Tuple[List[complex], int]


def copper_layers(board: Any, item: Any) -> list[int]:
    return [layer for layer in board.GetEnabledLayers().CuStack() if item.IsOnLayer(layer)]


def local_clearance(item: Any) -> int:
    # From KiCad 9 on, it may be absent.
    return int(item.GetLocalClearance() or 0)


def flags(board: Any) -> list[str]:
    """The board's constraints, and how its zones are filled."""
    rules = board.GetDesignSettings()
    lengths = {
        "--min-width": rules.m_TrackMinWidth,
        "--edge-clearance": rules.m_CopperEdgeClearance,
        "--hole-clearance": rules.m_HoleClearance,
        "--hole-spacing": rules.m_HoleToHoleMin,
    }
    zones = [zone for zone in board.Zones() if zone.IsOnCopperLayer() and not zone.GetIsRuleArea()]
    if zones:
        lengths["--plane-clearance"] = max(max(local_clearance(z), z.GetThermalReliefGap()) for z in zones)
        lengths["--plane-neck"] = max(zone.GetMinThickness() for zone in zones)
    return [f"{flag}={max(length, 0) / 1e6}" for flag, length in lengths.items()]


def coordinates(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real / 1000:.3f} {-point.imag / 1000:.3f}" for point in points)


def place(point: Any) -> complex:
    return complex(point.x, point.y)


def outlines(polygons: Any) -> list[Figure]:
    chains = [polygons.Outline(index) for index in range(polygons.OutlineCount())]
    return [([place(chain.CPoint(corner)) for corner in range(chain.PointCount())], 0) for chain in chains]


def figures(item: Any, layer: int) -> list[Figure]:
    if hasattr(item, "TransformShapeToPolygon"):
        polygons = pcbnew.SHAPE_POLY_SET()
        item.TransformShapeToPolygon(polygons, layer, 0, CURVE_ERROR, pcbnew.ERROR_OUTSIDE)
        return outlines(polygons)
    # KiCad 6 cannot turn every item into polygons from Python.
    if item.GetClass() == "PAD":
        return outlines(item.GetEffectivePolygon())
    if item.GetClass() == "PTEXT":
        ends = [place(end) for end in item.TransformToSegmentList()]
        return [(list(stroke), item.GetEffectiveTextPenWidth()) for stroke in zip(ends[::2], ends[1::2])]
    if hasattr(item, "GetShape") and item.GetShape() == pcbnew.SHAPE_T_SEGMENT:
        return [([place(item.GetStart()), place(item.GetEnd())], item.GetWidth())]
    box = item.GetBoundingBox()
    left, right, top, bottom = box.GetLeft(), box.GetRight(), box.GetTop(), box.GetBottom()
    return [([complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)], 0)]


def keepouts(board: Any, clearance: int) -> Iterator[str]:
    """Copper text and drawings, and pads of no net that ask for more room than the classes do."""
    items = [(drawing, clearance) for drawing in board.GetDrawings()]
    for part in board.GetFootprints():
        labels = [label for label in (part.Reference(), part.Value()) if label.IsVisible()]
        items += [(drawing, clearance) for drawing in (*part.GraphicalItems(), *labels)]
        rooms = [(pad, local_clearance(pad) or local_clearance(part)) for pad in part.Pads()]
        items += [(pad, room) for pad, room in rooms if room > clearance and not pad.GetNetname()]
    for item, room in items:
        for layer in copper_layers(board, item):
            for points, width in figures(item, layer):
                size = (width + 2 * (room + CURVE_ERROR)) / 1000
                yield f'(keepout "" (polygon "{board.GetLayerName(layer)}" {size} {coordinates(points)}))'


def arcs(board: Any) -> Iterator[str]:
    """Curved tracks as short segments, since some versions export only their chords."""
    for arc in (track for track in board.GetTracks() if track.GetClass() == "PCB_ARC"):
        centre = place(arc.GetPosition())
        start, middle, end = (place(point) - centre for point in (arc.GetStart(), arc.GetMid(), arc.GetEnd()))
        if start and middle:
            turn = cmath.phase(middle / start) + cmath.phase(end / middle)
            count = 1 + int(abs(turn) * math.sqrt(abs(start) / 4000))
            points = coordinates(
                centre + start * cmath.rect(1, turn * step / count) for step in range(count + 1)
            )
            path = f'(path "{board.GetLayerName(arc.GetLayer())}" {arc.GetWidth() / 1000} {points})'
            yield f'(wire {path} (net "{arc.GetNetname()}") (type fix))'


def name(text: str) -> str:
    """A pattern for a name, which KiCad quotes only where it must."""
    return f'(?:{re.escape(text)}|"{re.escape(text)}")'


def with_pad_clearances(design: str, board: Any) -> str:
    """Gives each placed part the clearances that its pads have of their own."""
    for part in board.GetFootprints():
        rooms: dict[str, list[int]] = {}
        for pad in part.Pads():
            room = local_clearance(pad) or local_clearance(part)
            rooms.setdefault(pad.GetNumber(), []).append(room if pad.GetNetname() else 0)
        # KiCad tells pads of one number apart as 1, 1@1, 1@2 and so on.
        rules = "".join(
            f' (pin "{number}{suffix}" (rule (clearance {max(each) / 1000})))'
            for number, each in rooms.items()
            for suffix in ["", *(f"@{copy}" for copy in range(1, len(each)))]
            if max(each)
        )
        found = rules and re.search(rf"\(place {name(part.GetReference())} \S+ \S+ \w+ [-\d.]+", design)
        if found:
            design = design[: found.end()] + rules + design[found.end() :]
    return design


def without_aloof_planes(design: str, board: Any) -> str:
    """Takes the net off each plane whose zone is set not to connect to pads, so that tracks join them."""
    for zone in board.Zones():
        if zone.GetPadConnection() == pcbnew.ZONE_CONNECTION_NONE and zone.GetNetname():
            for layer in copper_layers(board, zone):
                plane = (
                    rf"\(plane {name(zone.GetNetname())}(?=\s+\(polygon {name(board.GetLayerName(layer))}\s)"
                )
                design = re.sub(plane, '(plane ""', design)
    return design


def complete(design: str, board: Any) -> str:
    """The design with what it left out. Its wiring is fixed, so that the session holds only what is new."""
    least = board.GetDesignSettings().m_MinClearance / 1000
    stated = re.compile(r"(?<=\(clearance )[\d.]+(?=\))")
    design = stated.sub(lambda found: str(max(float(found[0]), least)), design)
    widest = round(1000 * max(map(float, stated.findall(design)), default=least))
    design = re.sub(r"\(type (?:route|protect|normal)\)", "(type fix)", design)
    for section, lines in (("structure", keepouts(board, widest)), ("wiring", arcs(board))):
        design = design.replace(f"\n  ({section}", "\n".join([f"\n  ({section}", *lines]), 1)
    return without_aloof_planes(with_pad_clearances(design, board), board)
