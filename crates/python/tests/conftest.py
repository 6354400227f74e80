import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cli():
    """Runs the command line on a JSON input, and gives its JSON output."""

    def run(*arguments, given=None):
        command = [os.environ.get("BLOCKROUTE", ROOT / "target/debug/blockroute"), *arguments]
        done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True, check=False)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def computer():
    return json.loads((ROOT / "examples/computer.json").read_text())


@pytest.fixture
def pair():
    return {
        "board": {"width": 30, "height": 20},
        "blocks": [
            {"id": "cpu", "x": 1, "y": 1, "width": 4, "height": 4},
            {"id": "ram", "x": 12, "y": 4, "width": 4, "height": 4},
        ],
        "nets": [{"id": "data", "terminals": [{"block": "cpu"}, {"block": "ram"}]}],
    }
