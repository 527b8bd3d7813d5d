"""How often the stated errors hold on seeded sections, and on Gmsh meshes of the same sections.

True values are the section's at --refine 3. Needs gmsh.
"""

import argparse
import itertools
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import gmsh

from meshes import Result, coverage, solve

Line = list[list[float]]
Part = tuple[str, Line, str]
WIDTH = 8.0


@dataclass
class Section:
    """Each zone and boundary has a name, a line and the TOML of its soil or condition."""

    zones: list[Part]
    boundaries: list[Part]
    probes: Line


def any_section(seed: int) -> Section:
    """A floor with a key, or a dam with a drain, with a core or with neither."""
    draw = random.Random(seed).uniform
    preset = ["sand", "loam", "clay", "silt", "sandy-loam"][seed % 5]
    soil = f"soil = {{ preset = '{preset}', ks = 1e-5, anisotropy = {[1, 4, 1][seed % 3]} }}"
    if seed % 4 == 0:
        end, key, depth = draw(55, 75), -draw(2, 10), -draw(14, 22)
        top: Line = [[100, 0], [end, 0], [50, 0], [50, key], [48, key], [48, 0], [45, 0], [0, 0]]
        ground: Part = ("ground", [[0, depth], [100, depth], *top], soil)
        ends: list[Part] = [("in", top[-2:], "head = 10"), ("out", top[:2], "head = 2")]
        return Section([ground], ends, [[46, -1], [draw(52, 70), -draw(2, 10)]])
    pool, toe = draw(12, 18), draw(85, 105)
    tip, crest = toe - draw(10, 25), [[53.0, 20.0], [45.0, 20.0]]
    zones: list[Part] = [("fill", [[0, 0], [tip, 0], [toe, 0], *crest], soil)]
    if seed % 4 == 1:
        left: Line = [[draw(34, 44), 0], [47, 20]]
        right: Line = [[draw(54, 62), 0], [51, 20]]
        zones = [
            ("shell", [[0, 0], *left, crest[1]], soil),
            ("core", [*left, *right[::-1]], "soil = { preset = 'clay', ks = 2e-7 }"),
            ("berm", [[toe, 0], *right, crest[0]], soil),
        ]
    outlet = [[tip, 0] if seed % 4 == 2 else crest[0], [toe, 0]]
    sides: list[Part] = [
        ("in", [[0, 0], crest[1]], f"water_level = {pool}"),
        ("out", outlet, "water_level = 0"),
    ]
    return Section(zones, sides, [[draw(30, 50), draw(1, 5)], [draw(50, 58), 0.5]])


def write_drawn(section: Section, file: Path) -> None:
    zones = [f"[[zone]]\nname = '{n}'\noutline = {at}\n{rest}" for n, at, rest in section.zones]
    sides = [f"[[boundary]]\nname = '{n}'\nalong = {at}\n{c}" for n, at, c in section.boundaries]
    probes = [f"[[probe]]\nname = '{at}'\nat = {at}" for at in section.probes]
    file.write_text("\n".join(zones + sides + probes))


def write_meshed(section: Section, size: float, file: Path) -> None:
    gmsh.clear()
    occ, volumes = gmsh.model.occ, []
    for _, outline, _ in section.zones:
        corners = [occ.addPoint(x, y, 0) for x, y in outline]
        lines = [occ.addLine(a, b) for a, b in itertools.pairwise([*corners, corners[0]])]
        face = occ.addPlaneSurface([occ.addCurveLoop(lines)])
        volumes.append(occ.extrude([(2, face)], 0, 0, WIDTH)[1])
    parts = occ.fragment(volumes, [])[1] if len(volumes) > 1 else [volumes]
    occ.synchronize()
    for (name, _, _), part in zip(section.zones, parts, strict=True):
        gmsh.model.addPhysicalGroup(3, [tag for _, tag in part], name=name)
    centres = {tag: occ.getCenterOfMass(2, tag)[:2] for _, tag in gmsh.model.getEntities(2)}
    for name, (a, b), _ in section.boundaries:
        detours = {tag: math.dist(a, at) + math.dist(at, b) for tag, at in centres.items()}
        faces = [tag for tag, way in detours.items() if way < math.dist(a, b) + 1e-6]
        gmsh.model.addPhysicalGroup(2, faces, name=name)
    gmsh.option.setNumber("Mesh.MeshSizeMax", size)
    gmsh.model.mesh.generate(3)
    gmsh.write(str(file.with_suffix(".msh")))
    tables = [f"[mesh]\nfile = '{file.stem}.msh'\nup = 'y'"]
    tables += [f"[[zone]]\nname = '{name}'\n{soil}" for name, _, soil in section.zones]
    tables += [f"[[boundary]]\nname = '{name}'\n{rule}" for name, _, rule in section.boundaries]
    tables += [f"[[probe]]\nname = '{at}'\nat = {[*at, 0.4 * WIDTH]}" for at in section.probes]
    file.write_text("\n".join(tables))


def overstatements(result: Result, true: Result, width: float) -> list[float]:
    """The stated error over the true one, for the discharge and for the heads."""
    probes = zip(result["probes"], true["probes"], strict=True)
    head = max(abs(own["head"] - other["head"]) for own, other in probes)
    discharge = abs(result["discharge"] - width * true["discharge"])
    return [result["error"]["discharge"] / discharge, result["error"]["head"] / head]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    drawn, meshed = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "model.toml"
        for seed in range(24):
            section = any_section(seed)
            write_drawn(section, file)
            true = solve(binary, file, 3)
            drawn += overstatements(solve(binary, file), true, 1)
            write_meshed(section, random.Random(-seed).uniform(1, 2.5), file)
            try:
                meshed += overstatements(solve(binary, file), true, WIDTH)
            except subprocess.CalledProcessError:
                print(f"The mesh of section {seed} was not solved, and is left out.\n")
    print("| Mesh | Stated errors |\n|---|---|")
    print(f"| The section's own | {coverage(drawn)} |\n| From Gmsh | {coverage(meshed)} |")


if __name__ == "__main__":
    main()
