#!/usr/bin/env python3
"""Builds the archive that KiCad's Plugin and Content Manager installs."""

from __future__ import annotations

import argparse
import json
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def build(archive: Path, program: Path | None = None, is_ipc: bool = False) -> None:
    shared = [*HERE.glob("resources/*.png"), *HERE.glob("plugins/*.png"), *HERE.glob("plugins/launcher/*.py")]
    own = [file for file in HERE.glob("ipc/*" if is_ipc else "plugins/*.py") if file.is_file()]
    metadata = json.loads((HERE / "metadata.json").read_text("utf-8"))
    if is_ipc:
        metadata["versions"][0].update(runtime="ipc", kicad_version="9.0")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("metadata.json", json.dumps(metadata, indent=2))
        for file in sorted(shared):
            package.write(file, file.relative_to(HERE).as_posix())
        for file in sorted(own):
            package.write(file, f"plugins/{file.name}")
        if program:
            package.write(program, f"plugins/bin/blockroute{program.suffix}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the zip file to write")
    parser.add_argument("--program", type=Path, help="a blockroute program to put in it")
    parser.add_argument("--ipc", action="store_true", help="for the IPC API of KiCad 9 and later")
    arguments = parser.parse_args()
    build(arguments.archive, arguments.program, arguments.ipc)
