"""How often `calibrate`'s intervals hold the truth, and its flags are right, on synthetic twins.

Each seed has its own pool and noise, and a drift in one instrument that ends at five times its
noise. Every tenth draws new soils from the prior, and solves them on a finer mesh than the fit's.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from twin import DATES, FLOW_NOISE, HEAD_NOISE, INSTRUMENTS, Site, record

SEEDS_PER_TRUTH = 10
TRUTH_REFINE = {"small": 3, "section": 2}


def plant_drift(readings: pd.DataFrame, name: str, rng: np.random.Generator) -> int:
    """It starts in the first three quarters of the record. Gives that week."""
    weeks, onset = np.arange(len(DATES)), int(rng.integers(3 * len(DATES) // 4))
    noise = HEAD_NOISE if name.startswith("PZ") else FLOW_NOISE * readings[name]
    ramp = np.maximum(weeks - onset, 0) / (weeks[-1] - onset)
    readings[name] += rng.choice([-5, 5]) * noise * ramp
    return onset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first", type=int, default=3000, help="the first seed")
    parser.add_argument("--site", choices=list(TRUTH_REFINE), default="small")
    parser.add_argument("--correlation", type=float, default=0, help="of the noise, a week apart")
    arguments = parser.parse_args()
    values, verdicts = [], []
    with tempfile.TemporaryDirectory() as folder:
        site = Site(arguments.binary.resolve(), Path(folder), arguments.site)
        for count in range(arguments.seeds):
            rng = np.random.default_rng(arguments.first + count)
            if count % SEEDS_PER_TRUTH == 0:
                z = rng.normal(size=len(site.paths))
                truth = site.truth(z, TRUTH_REFINE[site.name])
            readings, faulty = (
                record(truth, rng, arguments.correlation),
                str(rng.choice(INSTRUMENTS)),
            )
            onset = plant_drift(readings, faulty, rng)
            _, found = site.calibrate(readings, "--threads=1")
            for own, ks in zip(found["parameters"], site.conductivities(z), strict=True):
                holds, is_near = own["low"] <= ks <= own["high"], abs(own["value"] / ks - 1) < 0.1
                values.append({**own, "holds": holds, "within 10%": is_near})
            for own in found["instruments"]:
                late = (
                    abs(pd.Timestamp(own["since"]) - DATES[onset]).days / 7 if own["flag"] else None
                )
                verdicts.append({**own, "planted": own["name"] == faulty, "weeks out": late})
    report(pd.DataFrame(values), pd.DataFrame(verdicts))


def report(values: pd.DataFrame, verdicts: pd.DataFrame) -> None:
    print("| Value | Identified | Its interval holds the truth |\n|---|---|---|")
    for path, own in [*values.groupby("path", sort=False), ("All", values)]:
        print(f"| {path} | {own['identified'].mean():.1%} | {own['holds'].mean():.1%} |")
    seen = values[values["identified"]]
    print(f"\nOf those identified, {seen['holds'].mean():.1%} hold it,", end=" ")
    print(f"and {seen['within 10%'].mean():.1%} are within 10% of it.")
    planted, sound = verdicts[verdicts["planted"]], verdicts[~verdicts["planted"]]
    print(f"Drifts flagged: {planted['flag'].count()} of {len(planted)},", end=" ")
    print(f"as {planted['flag'].value_counts().to_dict()};", end=" ")
    print(f"the median date is {planted['weeks out'].median():.0f} weeks out.")
    print(f"Sound instruments flagged: {sound['flag'].count()} of {len(sound)},", end=" ")
    print(sound.dropna(subset="flag").groupby(["name", "flag"]).size().to_dict())


if __name__ == "__main__":
    main()
