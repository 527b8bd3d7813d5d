"""The default mesh's error and cost on seeded dams, for the grid and for the quadtree.

Run it after changing a constant in meshing/src/grid/spacing.rs or meshing/src/quadtree/sparing.rs.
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
GRADIENTS = ["contact_gradient", "tip_gradient", "exit_gradient"]


def dam_files(seed: int) -> tuple[float, dict[str, str]]:
    """A dam's net head, and its files: plain, with an idle zone that rules out the grid, and cored."""
    draw = random.Random(seed)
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
    whole = [[0, 0], [20 * height, 0], [20 * height, 2 * height], [0, 2 * height]]
    corners = [(-draw.uniform(0.2, 0.5), 0.0), (-0.1, 1.0), (0.1, 1.0), (0.3, 0.0)]
    core = [[axis + x * height, y * height] for x, y in corners]
    return pool, {
        "Plain, on the grid": plain,
        "Plain, on the quadtree": f"{plain}[[zone]]\nname = 'z'\noutline = {whole}\nsoil = {fill}",
        "With a core": f"{plain}[[zone]]\nname = 'z'\noutline = {core}\nsoil = 'silty-clay'",
    }


def errors(meshes: list[Result], net_head: float) -> list[float]:
    """In discharge, head, Rg and the contact's gradients: the largest of each."""

    def largest(values: list[tuple[Any, ...]], scale: float | None) -> float:
        read = [(own, (4 * fine - half) / 3) for own, half, fine in values if own and half and fine]
        return max((abs(own - true) / (scale or true) for own, true in read), default=0.0)

    def at_probes(key: str) -> list[tuple[Any, ...]]:
        return list(zip(*([probe[key] for probe in mesh["probes"]] for mesh in meshes), strict=True))

    return [
        largest([tuple(mesh["discharge"] for mesh in meshes)], None),
        largest(at_probes("head"), net_head),
        largest(at_probes("reduction"), 1.0),
        largest([tuple(mesh["contact"][key] for mesh in meshes) for key in GRADIENTS], None),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--dams", type=int, default=10)
    arguments = parser.parse_args()
    rows: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "dam.toml")
        command = [str(arguments.binary.resolve()), "solve", str(file), "--json"]
        for seed in range(arguments.dams):
            net_head, texts = dam_files(seed)
            for kind, text in texts.items():
                file.write_text(text)
                meshes = [
                    json.loads(subprocess.check_output([*command, "--refine", refine]))
                    for refine in ["1", "1.5", "3"]
                ]
                seconds = min(cpu_seconds([*command, "--threads=1"], file.parent) for _ in range(3))
                row = [meshes[0]["nodes"], seconds, *errors(meshes, net_head)]
                rows.setdefault(kind, []).append(row)
    print("| Dams | Nodes | CPU s | Discharge | Head | Rg | Gradients |")
    print("|---|---|---|---|---|---|---|")
    for kind, table in rows.items():
        nodes, times, *columns = zip(*table, strict=True)
        cells = [f"{statistics.median(nodes):,.0f}", f"{statistics.median(times):.3f}"]
        for column, form in zip(columns, [".1%", ".1%", ".3f", ".1%"], strict=True):
            cells.append(f"{statistics.median(column):{form}}, {max(column):{form}}")
        print(f"| {kind} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
