"""Twin experiments: synthetic readings from known conductivities, for `calibrate` to find."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from timing import timed_output

Array = NDArray[np.float64]

ROOT = Path(__file__).resolve().parent.parent
ZONES = {
    "small": ["shells", "gravel", "core"],
    "section": ["u/s fill", "core", "drain", "silty u/s", "silty d/s", "gravel", "weathered rock"],
}
FACTOR = 3.0
INSTRUMENTS = [*(f"PZ{number}" for number in range(1, 9)), "outflow_weir"]
DATES = pd.date_range("2021-01-04", periods=156, freq="7D")
POOL = (402.0, 410.0)
HEAD_NOISE = 0.05
FLOW_NOISE = 0.03


class Site:
    """A small section, or the manual's real one as a plane "section" or in "3d", in a folder."""

    def __init__(self, binary: Path, folder: Path, name: str) -> None:
        self.binary, self.folder, self.name = binary, folder, name
        source = "benchmarks/small_twin.toml" if name == "small" else "docs/real-section.toml"
        text = (ROOT / source).read_text()
        if name == "section":
            text = re.sub(r"(at = \[.*), 150\]", r"\1]", text[text.index("[[zone]]") :])
        ks = {zone["name"]: zone["soil"]["ks"] for zone in tomllib.loads(text)["zone"]}
        zones = ZONES.get(name, ZONES["section"])
        self.paths = [f"zone.{zone}.soil.ks" for zone in zones]
        self.medians = np.array([ks[zone] for zone in zones])
        priors = "".join(f'"{path}" = {{ factor = {FACTOR} }}\n' for path in self.paths)
        (folder / "site.toml").write_text(f"{text}\n[uncertain]\n{priors}")

    def conductivities(self, z: Array) -> Array:
        """Those where the priors' standard normal variables are `z`."""
        return np.asarray(self.medians * FACTOR**z)

    def run(self, verb: str, *options: str) -> tuple[float, dict[str, Any]]:
        """The CPU seconds and the JSON."""
        command = [str(self.binary), verb, "site.toml", "--json", *options]
        seconds, output = timed_output(command, self.folder)
        return seconds, json.loads(output)

    def solve(self, z: Array, levels: Array, refine: float) -> tuple[float, CubicSpline]:
        """The CPU seconds, and the instruments against the pool's level."""
        soils = [f"--set={path}={ks}" for path, ks in zip(self.paths, self.conductivities(z))]
        total, rows = 0.0, []
        for level in levels:
            pool = f"--set=boundary.pool.water_level={level}"
            seconds, flow = self.run("solve", *soils, pool, f"--refine={refine}", "--threads=1")
            heads = [probe["head"] for probe in flow["probes"] if probe["name"] in INSTRUMENTS]
            rows.append([*heads, -flow["boundaries"]["weir"]])
            total += seconds
        return total, CubicSpline(levels, rows)

    def truth(self, z: Array, refine: float) -> CubicSpline:
        return self.solve(z, np.linspace(*POOL, 7), refine)[1]

    def calibrate(self, readings: pd.DataFrame, *options: str) -> tuple[float, dict[str, Any]]:
        readings.to_csv(self.folder / "synthetic.csv", index_label="date")
        return self.run("calibrate", "--readings=synthetic.csv", *options)


def record(truth: CubicSpline, rng: np.random.Generator, correlation: float = 0) -> pd.DataFrame:
    """Weekly readings under a seasonal pool, with noise that has this correlation a week apart."""
    weeks = np.arange(len(DATES))
    season = 3 * np.sin(2 * np.pi * (weeks / 52 + rng.uniform()))
    pool = np.clip(np.mean(POOL) + season + rng.normal(0, 0.4, len(weeks)), *POOL).round(2)
    noise = rng.normal(size=(len(weeks), len(INSTRUMENTS)))
    for week in weeks[1:]:
        noise[week] = correlation * noise[week - 1] + np.sqrt(1 - correlation**2) * noise[week]
    exact = truth(pool)
    values = exact + HEAD_NOISE * noise
    values[:, -1] = exact[:, -1] * (1 + FLOW_NOISE * noise[:, -1])
    return pd.DataFrame(values, index=DATES, columns=INSTRUMENTS).assign(pool=pool)
