"""Finds and runs the blockroute program."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

POLL_SECONDS = 0.05


class Failure(Exception):
    """The board could not be routed, and is as it was."""


@dataclass(frozen=True)
class Progress:
    stage: str = "draft"
    routed: int = 0
    nets: int = 0


def find() -> str:
    """The program that `BLOCKROUTE` names, the package's own, one on the PATH, or Cargo's."""
    packed = Path(__file__).parents[1] / "bin" / "blockroute"
    if packed.is_file() and not os.access(packed, os.X_OK):
        # The plugin manager unpacks files without their modes.
        packed.chmod(0o755)
    folders = [str(packed.parent), os.environ.get("PATH", ""), str(Path.home() / ".cargo" / "bin")]
    program = os.environ.get("BLOCKROUTE") or shutil.which("blockroute", path=os.pathsep.join(folders))
    if not program:
        raise Failure("The blockroute program was not found. Put it on the PATH, or name it in BLOCKROUTE.")
    return program


def run(arguments: list[str], watch: Callable[[Progress], bool]) -> bool:
    """Routes while `watch` answers True, and tells whether the run came to its end."""
    try:
        process = subprocess.Popen(
            [find(), "route", "--progress", "--quiet", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise Failure(f"The blockroute program did not start: {error}") from error
    latest, messages = [Progress()], []

    def listen() -> None:
        for line in process.stderr or ():
            if line.startswith("{"):
                fields = json.loads(line)
                latest[0] = Progress(fields["stage"], fields["routed"], fields["nets"])
            else:
                messages.append(line)

    listener = threading.Thread(target=listen)
    with process:
        listener.start()
        try:
            while listener.is_alive():
                if not watch(latest[0]):
                    return False
                listener.join(POLL_SECONDS)
            code = process.wait()
        finally:
            process.kill()
            listener.join()
    if code not in (0, 1):
        raise Failure("".join(messages).strip() or f"The blockroute program ended with code {code}.")
    return True
