"""The model files in sections/, which every side reads, and our answers to them."""

import functools
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from timing import cpu_seconds, timed_output


@dataclass
class Answer:
    nodes: int
    seconds: float
    # At each probe, for one output time after another.
    heads: list[float]
    # In steady flow.
    discharge: float | None = None


class Section:
    """Every number in its file is in metres and seconds, and every soil is van Genuchten's."""

    def __init__(self, name: str, net_head: float) -> None:
        self.name, self.net_head = name, net_head
        self.file = Path(__file__).resolve().parent / f"sections/{name}.toml"
        model = tomllib.loads(self.file.read_text())
        self.zones, self.boundaries = model["zone"], model["boundary"]
        self.probes = [probe["at"] for probe in model["probe"]]
        transient = model.get("transient", {"start": "steady", "times": []})
        self.times = transient["times"]
        start = transient["start"]
        self.water_table = None if start == "steady" else start["water_table"]

    def solve(self, binary: Path, refine: float) -> Answer:
        """The time is that of the whole process, less that of one that does nothing."""
        options = [f"--refine={refine}", "--threads=1", "--json"]
        seconds, output = timed_output([binary, "solve", self.file, *options], self.file.parent)
        result = json.loads(output)
        states = result["history"][1:] if self.times else [result]
        heads = [probe["head"] for state in states for probe in state["probes"]]
        discharge = None if self.times else result["discharge"]
        return Answer(result["nodes"], seconds - start_up_seconds(binary), heads, discharge)


@functools.cache
def start_up_seconds(binary: Path) -> float:
    return min(cpu_seconds([binary, "--version"], binary.parent) for _ in range(20))
