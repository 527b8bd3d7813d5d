import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import seepwrap

COMMAND = Path(sys.executable).with_name("seepwrap")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder that holds the starter dam."""
    monkeypatch.chdir(tmp_path)
    seepwrap.init("dam", out="dam.toml")
    return tmp_path


@pytest.fixture
def dam():
    return tomllib.loads(seepwrap.init("dam").text)


@pytest.fixture
def layers():
    """Two confined layers in series, each 5 m long, that lose 10 m of head."""
    return {
        "section": {"element_size": 1},
        "zone": [
            {"name": "core", "outline": [[0, 0], [5, 0], [5, 1], [0, 1]], "soil": {"ks": 1e-6}},
            {"name": "shell", "outline": [[5, 0], [10, 0], [10, 1], [5, 1]], "soil": {"ks": 4e-6}},
        ],
        "boundary": [
            {"name": "pool", "along": [[0, 0], [0, 1]], "head": 12},
            {"name": "toe", "along": [[10, 0], [10, 1]], "head": 2},
        ],
        "probe": [{"name": "P3", "at": [3, 0.5]}, {"name": "P5", "at": [5, 0.5]}],
    }


@pytest.fixture
def command():
    """Runs the command that the wheel installs."""
    return lambda line: subprocess.run(
        [COMMAND, *line.split()], capture_output=True, encoding="utf-8", check=False
    )


@pytest.fixture
def json_of(command):
    return lambda line: json.loads(command(f"{line} --json").stdout)
