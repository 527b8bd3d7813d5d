"""The commands that take one dam or model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from seepwrap._call import Path, Settings, Source, run
from seepwrap._flows import Design, Solution
from seepwrap._frames import as_files
from seepwrap._results import Result

if TYPE_CHECKING:
    from datetime import date

    from seepwrap._frames import Rows


def init(
    kind: Literal["dam", "model", "study"], *, out: Path | None = None, force: bool = False
) -> Result:
    """Gives a commented starter file as `.text`, and saves it as `out`.

    `tomllib.loads(init("dam").text)` is the same as a dict.
    """
    return Result(run("init", operand=kind, out=out, force=force))


def solve(
    model: Source,
    set: Settings | None = None,
    *,
    refine: float = 1,
    tolerance: float | str | None = None,
    estimate: bool = False,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Solution:
    """Solves steady or transient flow.

    Args:
        model: A dam file or a model file, or a dict with the same tables.
        set: Values in place of its own, by path: `{"dam.soil.ks": 1e-7, "dam.height": "98 ft"}`.
        refine: Divides every element size; from 0.25 to 16.
        tolerance: Refines until the estimated errors are within this share, as in "0.5%".
        estimate: Estimates the mesh's error in a transient run too.
        out: A folder for the report, the VTU file and the tables.
        force: Replaces whatever is in the way of `out`.
        threads: By default, one for each core. Results do not depend on it.
        progress: Shows notes, and a progress bar in a terminal or a notebook.
    """
    reply = run(
        "solve", operand=model, set=set, refine=refine, tolerance=tolerance, estimate=estimate,
        out=out, force=force, threads=threads, progress=progress,
    )  # fmt: skip
    return Solution(reply)


def design(
    model: Source,
    set: Settings | None = None,
    *,
    probability: float | str | None = None,
    samples: int | None = None,
    seed: int | None = None,
    readings: Rows | None = None,
    refine: float = 1,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Design:
    """Finds the shortest wraparound that meets the model's criteria in every load case.

    If none does, `.length` is None and there is a `ResultWarning`. With `probability`, the criteria
    may be missed that often, given `[uncertain]`; `samples`, `seed` and `readings` are then as for
    `risk`. The rest are as for `solve`.
    """
    with as_files("readings", readings) as files:
        reply = run(
            "design", operand=model, set=set, probability=probability, samples=samples, seed=seed,
            readings=files, refine=refine, out=out, force=force, threads=threads, progress=progress,
        )  # fmt: skip
    return Design(reply)


def risk(
    model: Source,
    set: Settings | None = None,
    *,
    samples: int | None = None,
    seed: int | None = None,
    readings: Rows | None = None,
    refine: float = 1,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Finds the probability of missing the model's criteria, given its `[uncertain]` values.

    Args:
        samples: How many to solve. By default 1,000, and more if a miss is rare.
        seed: Draws other samples.
        readings: Samples the values that fit these, as `calibrate` finds them.
        out: A folder for the report and samples.parquet.

    The rest are as for `solve`.
    """
    with as_files("readings", readings) as files:
        reply = run(
            "risk", operand=model, set=set, samples=samples, seed=seed, readings=files,
            refine=refine, out=out, force=force, threads=threads, progress=progress,
        )  # fmt: skip
    return Result(reply)


def calibrate(
    model: Source,
    readings: Rows,
    set: Settings | None = None,
    *,
    until: date | str | None = None,
    refine: float = 1,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Fits the model's `[uncertain]` values to its instruments, and flags any that has gone wrong.

    Args:
        readings: A file or a data frame. The dates are its index or its first column, and the
            other columns are named after probes, water levels and outflow_BOUNDARY.
        until: Fits the readings up to this date, and judges the later ones.
        out: A folder for the report, calibrated.toml and residuals.csv.

    The rest are as for `solve`.
    """
    with as_files("readings", readings) as files:
        reply = run(
            "calibrate", operand=model, set=set, readings=files, until=until, refine=refine,
            out=out, force=force, threads=threads, progress=progress,
        )  # fmt: skip
    return Result(reply)
