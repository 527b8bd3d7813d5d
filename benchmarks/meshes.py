"""The default mesh's error and cost on seeded dams, for the grid and for the quadtree, and how
often `solve`'s stated errors hold.

True values are extrapolated from --refine 1.5 and 3 at second order.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from timing import cpu_seconds

Result = dict[str, Any]
KINDS = ["grid", "quadtree", "cored-grid", "cored-quadtree"]
GRADIENTS = ["contact_gradient", "tip_gradient", "exit_gradient"]


def dam_files(seed: int) -> tuple[float, dict[str, str]]:
    """A dam's net head, and its file for each of the `KINDS`."""
    draw = random.Random(1000 + seed)
    height, slope = draw.uniform(10, 80), draw.uniform(2, 3)
    pool, axis = height * draw.uniform(0.6, 0.95), (slope + 0.15) * height
    fill = f"{{ preset = '{draw.choice(['clay', 'loam', 'sandy-loam'])}', anisotropy = 3 }}"
    plain = f"""
        [dam]
        height = {height}
        length = {6 * height}
        crest_width = {0.3 * height}
        upstream_slope = {slope}
        downstream_slope = {draw.uniform(1.8, 2.8)}
        reservoir_level = {pool}
        soil = {fill}
        [foundation]
        thickness = {height * draw.uniform(0.3, 1.5)}
        soil = {{ preset = 'sand', ks = {10 ** draw.uniform(-6.5, -4)} }}
        [drain]
        blanket_length = {height * draw.uniform(0.3, 1.2)}
        [wraparound]
        width = {0.05 * height}
        length = {height * draw.uniform(0.3, 2.5)}
    """
    # A zone of fill in the fill changes no flow, and its many corners rule out the grid.
    top = [[axis + x * height / 10, 2 * height] for x in range(110, 5, -1)]
    whole = [[top[-1][0], 0], [top[0][0], 0], *top]
    idle = f"[[zone]]\nname = 'idle'\noutline = {whole}\nsoil = {fill}\n"
    corners = [(-draw.uniform(0.2, 0.5), 0.0), (-0.1, 1.0), (0.1, 1.0), (0.3, 0.0)]
    outline = [[axis + x * height, y * height] for x, y in corners]
    core = f"[[zone]]\nname = 'core'\noutline = {outline}\nsoil = 'silty-clay'\n"
    texts = [plain, plain + idle, plain + core, plain + idle + core]
    return pool, dict(zip(KINDS, texts, strict=True))


def solve(binary: Path, file: Path, refine: float = 1) -> Result:
    command = [str(binary), "solve", str(file), "--json", f"--refine={refine}"]
    result: Result = json.loads(subprocess.check_output(command))
    return result


def figures(result: Result) -> list[list[float | None]]:
    """The discharge, the heads, the reductions and the contact's gradients."""
    return [
        [result["discharge"]],
        [probe["head"] for probe in result["probes"]],
        [probe["reduction"] for probe in result["probes"]],
        [result["contact"][key] for key in GRADIENTS],
    ]


def extrapolated(coarse: float, fine: float) -> float:
    return (4 * fine - coarse) / 3


def coverage(overstatements: list[float]) -> str:
    """How many stated errors hold the true one, and the median of the one over the other."""
    held = sum(ratio >= 1 for ratio in overstatements)
    return f"{held} of {len(overstatements)}, {statistics.median(overstatements):.1f}x"


class Trial:
    """A dam file, and its solutions on the meshes that give the true values."""

    def __init__(self, binary: Path, file: Path, net_head: float) -> None:
        self.file, self.net_head = file, net_head
        self.finer = [figures(solve(binary, file, refine)) for refine in [1.5, 3]]

    def errors(self, result: Result) -> list[float]:
        """The largest among each kind of `figures`."""

        def largest(scale: float | None, *meshes: list[float | None]) -> float:
            values = zip(*meshes, strict=True)
            read = [(own, extrapolated(a, b)) for own, a, b in values if own and a and b]
            return max((abs(own - true) / (scale or true) for own, true in read), default=0.0)

        scales = [None, self.net_head, 1.0, None]
        return [largest(*kind) for kind in zip(scales, figures(result), *self.finer, strict=True)]

    def overstatements(self, result: Result) -> list[float]:
        """The stated error over the true one, for the discharge, the heads and each gradient."""
        stated, errors = result["error"], self.errors(result)
        pairs = [
            (stated["discharge"], errors[0] * result["discharge"]),
            (stated["head"], errors[1] * self.net_head),
        ]
        meshes = [figures(result), *self.finer]
        for key, own, a, b in zip(GRADIENTS, *(mesh[3] for mesh in meshes), strict=True):
            if own and a and b:
                pairs.append((stated[key], abs(own - extrapolated(a, b))))
        return [said / true for said, true in pairs]


def trials(binary: Path, folder: Path, dams: int, kind: str) -> list[Trial]:
    """The first seeded dams, in files of one of the `KINDS`."""
    found = []
    for seed in range(dams):
        net_head, texts = dam_files(seed)
        file = folder / f"{kind}-{seed}.toml"
        file.write_text(texts[kind])
        found.append(Trial(binary, file, net_head))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--dams", type=int, default=8)
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    rows: dict[str, list[list[float]]] = {}
    ratios: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            for trial in trials(binary, Path(folder), arguments.dams, kind):
                command = [binary, "solve", trial.file, "--threads=1"]
                seconds = min(cpu_seconds(command, Path(folder)) for _ in range(3))
                result = solve(binary, trial.file)
                rows.setdefault(kind, []).append([result["nodes"], seconds, *trial.errors(result)])
                ratios.setdefault(kind, []).extend(trial.overstatements(result))
    print("| Dams | Nodes | CPU s | Discharge | Head | Rg | Gradients | Stated errors |")
    print("|---|---|---|---|---|---|---|---|")
    for kind, table in rows.items():
        nodes, times, *columns = zip(*table, strict=True)
        cells = [f"{statistics.median(nodes):,.0f}", f"{statistics.median(times):.3f}"]
        for column, form in zip(columns, [".1%", ".1%", ".3f", ".1%"], strict=True):
            cells.append(f"{statistics.median(column):{form}}, {max(column):{form}}")
        print(f"| {kind} | {' | '.join(cells)} | {coverage(ratios[kind])} |")


if __name__ == "__main__":
    main()
