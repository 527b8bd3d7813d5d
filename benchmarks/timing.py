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


def peak_megabytes(command: Sequence[str | Path], folder: Path) -> float:
    """A child's peak starts from that of its parent, so a small shell stands between."""
    watch = '"$@" >/dev/null 2>&1 & while grep VmHWM /proc/$!/status; do sleep 0.1; done; wait $!'
    run = subprocess.run(
        ["sh", "-c", watch, "sh", *command], cwd=folder, check=True, capture_output=True, text=True
    )
    return int(run.stdout.split()[-2]) / 1024
