"""Twin experiments: synthetic readings from known conductivities, for `calibrate` to find."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from timing import timed_output

Array = NDArray[np.float64]

ROOT = Path(__file__).resolve().parent.parent
PRIORS = {
    "zone.u/s fill.soil.ks": 5e-7,
    "zone.core.soil.ks": 2e-8,
    "zone.drain.soil.ks": 2e-4,
    "zone.silty u/s.soil.ks": 5e-6,
    "zone.silty d/s.soil.ks": 5e-6,
    "zone.gravel.soil.ks": 1e-4,
    "zone.weathered rock.soil.ks": 1e-6,
}
FACTOR = 3.0
INSTRUMENTS = [*(f"PZ{number}" for number in range(1, 9)), "outflow_weir"]
DATES = pd.date_range("2021-01-04", periods=156, freq="7D")
POOL = (402.0, 410.0)
HEAD_NOISE = 0.05
FLOW_NOISE = 0.03


def conductivities(z: Array) -> Array:
    """Those where the priors' standard normal variables are `z`."""
    return np.asarray(np.array(list(PRIORS.values())) * FACTOR**z)


@dataclass
class Site:
    """The manual's real section, as a plane or in 3D, in a folder."""

    binary: Path
    folder: Path
    is_3d: bool

    def __post_init__(self) -> None:
        text = (ROOT / "docs/real-section.toml").read_text()
        if not self.is_3d:
            text = re.sub(r"(at = \[.*), 150\]", r"\1]", text[text.index("[[zone]]") :])
        priors = "".join(f'"{path}" = {{ factor = {FACTOR} }}\n' for path in PRIORS)
        (self.folder / "site.toml").write_text(f"{text}\n[uncertain]\n{priors}")

    def run(self, verb: str, *options: str) -> tuple[float, dict[str, Any]]:
        """The CPU seconds and the JSON."""
        command = [self.binary, verb, "site.toml", "--json", *options]
        seconds, output = timed_output(command, self.folder)  # type: ignore[arg-type]
        return seconds, json.loads(output)

    def solve(self, z: Array, levels: Array, refine: float) -> tuple[float, CubicSpline]:
        """The CPU seconds, and the instruments against the pool's level."""
        soils = [f"--set={path}={ks}" for path, ks in zip(PRIORS, conductivities(z), strict=True)]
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
