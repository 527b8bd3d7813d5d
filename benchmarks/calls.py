"""Every command and Python call on every core, at its usual size and at about ten times that."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
import tomllib
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import seepwrap
from twin import ROOT, Site, record

# Ten times the nodes, in 3D and in a section.
TENFOLD_3D, TENFOLD_2D = 2.2, 3.2
UNCERTAIN = '\n[uncertain]\n"foundation.soil.ks" = { factor = 3 }\n"dam.soil.ks" = { factor = 3 }\n'
BLOCK = """
section = { element_size = 1 }
zone = [{ name = "soil", outline = [[0, 0], [2, 0], [2, 1], [0, 1]], soil = { ks = 1e-5 } }]
boundary = [
    { name = "left", along = [[0, 0], [0, 1]], head = 12 },
    { name = "right", along = [[2, 0], [2, 1]], head = 10 },
]
"""


class Work(NamedTuple):
    """A command with its operand and its options, and the options that make it large."""

    title: str
    command: str
    operand: list[str]
    usual: dict[str, Any]
    large: dict[str, Any]


def works() -> Iterator[Work]:
    finer, finer_section = {"refine": TENFOLD_3D}, {"refine": TENFOLD_2D}
    yield Work("`solve`, the starter dam", "solve", ["dam.toml"], {}, finer)
    yield Work("with `--out`", "solve", ["dam.toml"], {"out": "out"}, finer)
    yield Work("`solve`, the starter section", "solve", ["model.toml"], {}, finer_section)
    yield Work("`solve`, a drawdown", "solve", ["drawdown-slow.toml"], {}, finer_section)
    yield Work("`solve`, the real section", "solve", ["real-section.toml"], {}, finer)
    yield Work("`design`, the starter dam", "design", ["dam.toml"], {}, finer)
    yield Work("`risk`, 300 samples", "risk", ["dam.toml"], {"samples": 300}, {"samples": 3000})
    weekly, tenfold = {"readings": "weekly.csv"}, {"readings": "tenfold.csv"}
    yield Work("`calibrate`, 156 dates", "calibrate", ["site.toml"], weekly, tenfold)
    dams = {"heights": 40, "dams": 30, "out": "swept/dams.parquet"}
    yield Work("`sweep`, 210 scenarios", "sweep", [], dams, {"dams": 300})
    few, many = {"data": "30.parquet", "out": "out"}, {"data": "300.parquet"}
    yield Work("`train-surrogate` on those", "train-surrogate", [], few, many)
    for kind in ["parquet", "csv"]:
        rows, more = {"input": f"rows.{kind}", "out": f"out.{kind}"}, {"input": f"more.{kind}"}
        yield Work(f"`predict`, 100,000 rows of {kind}", "predict", [], rows, more)


def prepare(binary: Path) -> None:
    """Writes every input in the current folder."""
    Path("dam.toml").write_text(seepwrap.init("dam").text + UNCERTAIN)
    seepwrap.init("model", out="model.toml")
    Path("block.toml").write_text(BLOCK)
    shutil.copy(ROOT / "docs/real-section.toml", ".")
    shutil.copy(ROOT / "docs/examples/section.dxf", ".")
    shutil.copy(ROOT / "analysis/models/drawdown-slow.toml", ".")
    site, rng = Site(binary, Path.cwd(), "section"), np.random.default_rng(3)
    truth = site.truth(rng.normal(size=len(site.paths)), refine=1)
    record(truth, rng).to_csv("weekly.csv", index_label="date")
    tenfold = pd.concat([record(truth, rng) for _ in range(10)])
    tenfold.index = pd.date_range("1995-01-02", periods=len(tenfold), freq="7D")
    tenfold.to_csv("tenfold.csv", index_label="date")
    for dams in (30, 300):
        dataset = seepwrap.sweep(heights=[40], dams=dams, out=f"{dams}.parquet", progress=False)
    inputs = dataset.table().loc[:, "km":"Rg"].select_dtypes("number").dropna(subset="Rg")
    for name, count in [("rows", 100_000), ("more", 1_000_000)]:
        rows = inputs.sample(count, replace=True, random_state=0)
        rows.to_parquet(f"{name}.parquet", index=False)
        rows.to_csv(f"{name}.csv", index=False)


def least(call: Callable[[], object], tidy: Callable[[], None] = lambda: None) -> float:
    """The least wall time of as many runs as fit in two seconds."""
    times: list[float] = []
    while sum(times) < 2 and len(times) < 200:
        tidy()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_process(line: list[str], tidy: Callable[[], None] = lambda: None) -> tuple[float, float]:
    """Its least wall time, and its peak megabytes."""
    measured = ["/usr/bin/time", "--format=%M", "--output=peak.txt", *line]
    seconds = least(partial(subprocess.run, measured, check=True, capture_output=True), tidy)
    return seconds, int(Path("peak.txt").read_text()) / 1024


def time_commands(binary: Path) -> None:
    print("\n| Work | Command | Python | MB | At 10×: command | Python | MB |\n" + "|---" * 7 + "|")
    # A sweep would go on from its saved work.
    tidy = partial(shutil.rmtree, "swept", ignore_errors=True)
    for work in works():
        cells, function = [work.title], getattr(seepwrap, work.command.replace("-", "_"))
        for options in (work.usual, work.usual | work.large):
            flags = [f"--{name}={value}" for name, value in options.items()]
            seconds, peak = time_process([str(binary), work.command, *work.operand, *flags], tidy)
            call = least(partial(function, *work.operand, **options, progress=False), tidy)
            cells += [f"{seconds:.3g}", f"{call:.3g}", f"{peak:.0f}"]
        shutil.rmtree("out", ignore_errors=True)
        print(f"| {' | '.join(cells)} |", flush=True)
    for line in ["init dam", "expand dam.toml", "import section.dxf --unit m", "verify", "pinn"]:
        seconds, peak = time_process([str(binary), *line.split()])
        print(f"| `{line}` | {seconds:.3g} | | {peak:.0f} | | | |", flush=True)
    seconds, _ = time_process([str(Path(sys.executable).with_name("seepwrap")), "init", "dam"])
    print(f"\nThe wheel's command starts Python, and so takes {seconds:.2g} s for `init dam`.")


def python_calls(refine: float, rows: str) -> dict[str, Callable[[], object]]:
    solution = seepwrap.solve("dam.toml", refine=refine)
    solver, frame = seepwrap.Solver("dam.toml", refine=refine), seepwrap.read_table(rows)
    rng, paths = np.random.default_rng(0), ["dam.soil.ks", "foundation.soil.ks", "contact.factor"]
    return {
        "`Solver(...)`": lambda: seepwrap.Solver("dam.toml", refine=refine),
        "`solver.solve`": lambda: solver.solve({paths[1]: rng.uniform(2e-4, 3e-4)}),
        "`solver.sensitivities`, 3 paths": lambda: solver.sensitivities(paths),
        '`table("nodes")`': lambda: solution.table("nodes"),
        "The notebook's drawing": solution._repr_html_,
        "`read_table`, 100,000 rows": lambda: seepwrap.read_table(rows),
        "`predict`, a frame of those": lambda: seepwrap.predict(frame).table(),
    }


def time_python() -> None:
    print("\n| Python alone | Seconds | At 10× |\n|---|---|---|")
    usual, large = python_calls(1, "rows.parquet"), python_calls(TENFOLD_3D, "more.parquet")
    for title, call in usual.items():
        print(f"| {title} | {least(call):.2g} | {least(large[title]):.2g} |", flush=True)


def time_overhead(binary: Path) -> None:
    library = json.loads(
        subprocess.check_output([binary.parent / "examples/library_time", "block.toml"])
    )
    print(f"\nThe library solves a small block in {1e3 * library:.2f} ms.")
    models: dict[str, Any] = {"a file": "block.toml", "a dict": tomllib.loads(BLOCK)}
    for name, model in models.items():
        call = min(timeit.repeat(partial(seepwrap.solve, model), number=1, repeat=1000))
        print(f"From Python, {name} adds {1e3 * (call - library):.2f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    warnings.simplefilter("ignore", seepwrap.ResultWarning)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare(binary)
        time_overhead(binary)
        time_python()
        time_commands(binary)


if __name__ == "__main__":
    main()
