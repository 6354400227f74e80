"""KiCad's own check of a board's file."""

import json
import re
import shutil
import subprocess

import pcbnew

VERSION = int(pcbnew.Version().split(".")[0])
# These are only warnings to KiCad, but are never the router's to make.
UNTIDY = ("track_dangling", "via_dangling", "hole_to_hole", "holes_co_located")


def refilled(path):
    board = pcbnew.LoadBoard(str(path))
    board.BuildConnectivity()
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    board.BuildConnectivity()
    return board


def errors(path):
    """The type of each error and missing connection once the zones are filled, with the text of its items."""
    report = path.with_suffix(".report")
    if VERSION < 8 or not shutil.which("kicad-cli"):
        pcbnew.WriteDRCReport(refilled(path), str(report), pcbnew.EDA_UNITS_MILLIMETRES, True)
        return re.findall(r"^\[(\w+)\].*\n.*Severity: error\n(.*\n.*)", report.read_text(), re.MULTILINE)
    command = ["kicad-cli", "pcb", "drc", "--format=json", "-o", report, path]
    if VERSION < 10:
        pcbnew.SaveBoard(str(path), refilled(path), True)
    subprocess.run(command + ["--refill-zones"] * (VERSION >= 10), check=True, capture_output=True)
    found = json.loads(report.read_text("utf-8"))
    faults = [each for each in found["violations"] if each["severity"] == "error" or each["type"] in UNTIDY]
    return [
        (each["type"], " ".join(item["description"] for item in each["items"]))
        for each in faults + found["unconnected_items"]
    ]
