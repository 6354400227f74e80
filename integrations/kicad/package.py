#!/usr/bin/env python3
"""Builds the archive that KiCad's Plugin and Content Manager installs."""

from __future__ import annotations

import argparse
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def build(archive: Path, program: Path | None = None) -> None:
    files = [HERE / "metadata.json", *HERE.glob("resources/*.png"), *HERE.glob("plugins/*.p[yn]*")]
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        for file in sorted(files):
            package.write(file, file.relative_to(HERE).as_posix())
        if program:
            package.write(program, f"plugins/bin/blockroute{program.suffix}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the zip file to write")
    parser.add_argument("--program", type=Path, help="a blockroute program to put in it")
    arguments = parser.parse_args()
    build(arguments.archive, arguments.program)
