"""How whole processes are timed."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path


def timed_output(command: Sequence[str | Path], folder: Path) -> tuple[float, str]:
    """User and system time of a whole process, and its standard output."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        output.seek(0)
        errors.seek(0)
        if status != 0:
            raise RuntimeError(f"{command[0]} failed in {folder}:\n{output.read()}{errors.read()}")
        return usage.ru_utime + usage.ru_stime, output.read()


def cpu_seconds(command: Sequence[str | Path], folder: Path) -> float:
    """The time alone. The output is shown only if the process fails."""
    return timed_output(command, folder)[0]


def least_of_rounds(one_round: Callable[[], list[float]], rounds: int) -> list[float]:
    """The least of each time that a round gives. Sides take turns, so a busy spell slows all."""
    times = [one_round() for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]
