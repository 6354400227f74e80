"""Routes a board that has a cell for each thing that a project can ask, and lets KiCad judge.

In each cell a net has to pass a part. The straight way breaks a rule, as KiCad and `blockroute verify` must agree.
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import judge

FONT = "(effects (font (size 1.5 1.5) (thickness 0.25)) {})"
LINE = "(stroke (width 0.2) (type solid))"
LAYERS = """(0 "F.Cu" signal) (4 "In1.Cu" signal) (6 "In2.Cu" signal) (2 "B.Cu" signal) (1 "F.Mask" user)
    (3 "B.Mask" user) (25 "Edge.Cuts" user) (27 "Margin" user) (31 "F.CrtYd" user) (35 "F.Fab" user)"""
SQUARE = "(pts (xy -1 -1) (xy 1 -1) (xy 1 1) (xy -1 1))"
PROJECT = {
    "meta": {"version": 3},
    "board": {"design_settings": {"meta": {"version": 2}, "rules": {"min_track_width": 0.15}}},
    "net_settings": {
        "meta": {"version": 4},
        "classes": [
            {"name": "Default", "priority": 9, "clearance": 0.2, "track_width": 0.25},
            {"name": "Mains", "priority": 0, "clearance": 1.5},
        ],
        "netclass_patterns": [{"netclass": "Mains", "pattern": "L[1-3]_.*"}],
    },
}


def pad(shape="rect", at="0 1.3", size="1 1", more="", net="M#", number=1):
    return f'(pad "{number}" smd {shape} (at {at}) (size {size}) (layers "F.Cu" "F.Mask") NET({net}) {more})'


def rule(condition, constraint):
    return f'(rule "r#" (condition "{condition}") (constraint {constraint}))'


def zone(name, more, corners):
    points = " ".join(f"(xy AT({x} {y}))" for x, y in corners)
    return f'(zone (name "{name}") (layers "F.Cu") {more} (polygon (pts {points})))'


def pour(fill="", joins=""):
    """Ground round a pad so near the straight way that that leaves it one spoke."""
    settings = f"(connect_pads {joins} (clearance 0.3)) (min_thickness 0.25)"
    settings += f" (fill yes {fill} (thermal_gap 0.3) (thermal_bridge_width 0.35))"
    fence = pad(at="-1.1 1.3", size="0.6 1.6", net="", number=3) + pad(
        at="1.1 1.3", size="0.6 1.6", net="", number=4
    )
    return (
        pad(at="0 1.1", net="G#") + pad(at="0 4", net="G#", number=2) + fence,
        zone("", f"ZONE(G#) {settings}", [(-4, -3), (4, -3), (4, 5.5), (-4, 5.5)]),
        "",
    )


KEEPOUT = "(keepout (tracks {}) (vias allowed) (pads allowed) (copperpour allowed) (footprints allowed))"
AREA = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
# What is in the part, what is on the board, and the custom rules. `#` is the cell's number.
CELLS = {
    "trapezoid": (pad("trapezoid", "0 1.3 20", "2 2", "(rect_delta 1.2 0)"), "", ""),
    "chamfer": (
        pad("roundrect", "0 1.4 45", "2 2", "(roundrect_rratio 0.1) (chamfer_ratio 0.4) (chamfer top_left)"),
        "",
        "",
    ),
    "offset": (pad("oval", "0 3 90", "3 1", "(drill (offset 1.5 0))"), "", ""),
    "primitives": (
        pad(
            "custom",
            "0 3",
            more="(options (anchor circle)) (primitives (gr_arc (start 0 0) (mid 2 -2) (end 0 -4) (width 0.3)))",
        ),
        "",
        "",
    ),
    "hole": ('(pad "" np_thru_hole circle (at 0 1.2) (size 2 2) (drill 2) (layers "*.Cu" "*.Mask"))', "", ""),
    "slot": ('(pad "" np_thru_hole oval (at 0 1) (size 3 1) (drill oval 3 1) (layers "*.Mask"))', "", ""),
    "own clearance": (pad(more="(clearance 1)"), "", ""),
    "mask": (pad(more="(solder_mask_margin 0.8)"), "", ""),
    "class": (pad(net="L2_#"), "", ""),
    "cut-out": (f'(fp_circle (center 0 0) (end 1.5 0) {LINE} (fill no) (layer "Edge.Cuts"))', "", ""),
    "margin": (f'(fp_arc (start 0 -2) (mid 1 0) (end 0 2) {LINE} (layer "Margin"))', "", ""),
    "curve": (f'(fp_curve (pts (xy 0 -3) (xy 4 -1) (xy -4 1) (xy 0 3)) {LINE} (layer "F.Cu"))', "", ""),
    "upright text": (
        f'(fp_text user "Wg${{REFERENCE}}" (at 0 2 270) (layer "F.Cu") {FONT.format("(justify left)")})',
        "",
        "",
    ),
    "mirrored text": (
        "",
        f'(gr_text "m(Q)\\n~{{É}}" (at AT(2 -1) 30) (layer "F.Cu") {FONT.format("(justify left top mirror)")})',
        "",
    ),
    "knockout": ("", f'(gr_text "IN" (at AT(0 1)) (layer "F.Cu" knockout) {FONT.format("")})', ""),
    "text box": (
        "",
        f'(gr_text_box "a" (start AT(-2 -2)) (end AT(2 2)) (layer "F.Cu") {FONT.format("")} (border yes) {LINE})',
        "",
    ),
    "opening": (
        pad(at="0 0.9", size="0.4 0.4") + f'(fp_poly {SQUARE} {LINE} (fill yes) (layer "F.Mask"))',
        "",
        "",
    ),
    "keepout": ("", zone("", KEEPOUT.format("not_allowed"), AREA), ""),
    "area": (
        pad(),
        zone("a#", KEEPOUT.format("allowed"), AREA),
        rule("A.intersectsArea('a#')", "clearance (min 1mm)"),
    ),
    "courtyard": (
        f'(fp_poly {SQUARE} {LINE} (fill no) (layer "F.CrtYd"))',
        "",
        rule("A.intersectsCourtyard('X#')", "disallow track"),
    ),
    "member": (
        pad(),
        "",
        rule(
            "A.memberOfFootprint('X#') && B.Type == 'Via' || B.Type == 'Track'",
            "physical_clearance (min 1mm)",
        ),
    ),
    "width": ("", "", rule("A.NetName == 'N#'", "track_width (min 0.5mm)")),
    "assertion": (
        "",
        "",
        rule("A.NetName == 'N#' && A.Type == 'Track'", "assertion \"A.Layer != 'F.Cu' || A.Width < 0.2mm\""),
    ),
    "thermal": pour(),
    "rounded pour": pour("(smoothing fillet) (radius 2)"),
}


def project(folder, is_wired):
    nets, items, rules = [""], [], ["(version 1)"]

    def number(name):
        nets.extend([name] * (name not in nets))
        return nets.index(name)

    for index, (in_part, on_board, custom) in enumerate(CELLS.values()):
        x, y = 15 + 26 * (index % 5), 10 + 16 * (index // 5)
        ends = pad(at="-10 0", net="N#") + pad(at="10 0", net="N#", number=2)
        text = on_board + "".join(
            f'(footprint "cell" (layer "F.Cu") (at AT(0 0)) (property "Reference" "{name}#" (layer "F.Fab")) {inside})'
            for name, inside in (("J", ends), ("X", in_part))
        )
        text += (
            '(segment (start AT(-10 0)) (end AT(10 0)) (width 0.25) (layer "F.Cu") (net ID(N#)))' * is_wired
        )
        text = text.replace("#", str(index))
        text = re.sub(
            r"AT\((\S+) (\S+?)\)", lambda at, x=x, y=y: f"{x + float(at[1])} {y + float(at[2])}", text
        )
        text = re.sub(r"NET\((\w*)\)", lambda net: f'(net {number(net[1])} "{net[1]}")', text)
        text = re.sub(r"ZONE\((\w*)\)", lambda net: f'(net {number(net[1])}) (net_name "{net[1]}")', text)
        items.append(re.sub(r"ID\((\w*)\)", lambda net: str(number(net[1])), text))
        rules.append(custom.replace("#", str(index)))
    table = "".join(f'(net {index} "{name}")' for index, name in enumerate(nets))
    outline = (
        f'(gr_rect (start 0 0) (end 134 {20 + 16 * (len(CELLS) // 5)}) {LINE} (fill no) (layer "Edge.Cuts"))'
    )
    board = Path(folder, "wired.kicad_pcb" if is_wired else "bare.kicad_pcb")
    head = f'(kicad_pcb (version 20241229) (generator "pcbnew") (layers {LAYERS}) (setup) {table} {outline}'
    board.write_text("\n".join([head, *items, ")"]), "utf-8")
    board.with_suffix(".kicad_pro").write_text(json.dumps(PROJECT))
    board.with_suffix(".kicad_dru").write_text("\n".join(rules))
    return board


def blockroute(*arguments):
    return subprocess.run([os.environ["BLOCKROUTE"], *arguments], capture_output=True, text=True, check=False)


def cells_in(text):
    return {list(CELLS)[int(index)] for index in re.findall(r'[\["][NG](\d+)[\]"]', text)}


@unittest.skipIf(judge.VERSION < 9, "the board is in the format of KiCad 9")
class Rules(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def test_the_straight_way_is_wrong_in_every_cell(self):
        board = project(self.folder, is_wired=True)
        found = json.loads(blockroute("verify", board, "--json").stdout)
        self.assertEqual(cells_in(json.dumps(found["violations"] + found["flaws"])), set(CELLS))
        self.assertEqual(cells_in(" ".join(items for _, items in judge.errors(board))), set(CELLS))

    def test_kicad_finds_no_error_in_the_routed_board(self):
        board = project(self.folder, is_wired=False)
        run = blockroute("route", board, "--in-place")
        self.assertEqual((run.returncode, judge.errors(board)), (0, []), run.stderr)
