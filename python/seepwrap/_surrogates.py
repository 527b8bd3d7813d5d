"""The commands that make a dataset, learn from it, and apply what was learnt."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from seepwrap._call import Path, Settings, Source, run
from seepwrap._frames import as_files, as_frame, to_native
from seepwrap._results import Dataset, Predictions, Surrogate

if TYPE_CHECKING:
    from seepwrap._frames import Rows


def sweep(
    study: Source = "paper",
    set: Settings | None = None,
    *,
    heights: Iterable[float] | None = None,
    dams: int | None = None,
    samples: int | None = None,
    seed: int | None = None,
    shard: str | None = None,
    refine: float = 1,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Dataset:
    """Solves every scenario of a study into a Parquet file. If stopped, the same call goes on.

    Args:
        study: A study file, a dict with the same tables, "paper" or "continuous".
        set: Values in place of those of the study's base.
        heights: For a family of dams: heights in metres, in place of the study's.
        dams: For the same: how many of each height.
        samples: For a study with a base: how many.
        seed: Draws other scenarios.
        shard: Solves only one share, as in "3/8", counting from 0.
        out: The dataset's file. By default it is in data/, named after the study.

    The rest are as for `solve`.
    """
    reply = run(
        "sweep", study=study, set=set, heights=heights, dams=dams, samples=samples, seed=seed,
        shard=shard, refine=refine, out=out, force=force, threads=threads, progress=progress,
    )  # fmt: skip
    return Dataset(reply)


def train_surrogate(
    data: Rows | Sequence[Rows] | None = None,
    *,
    target: str | None = None,
    features: Iterable[str] | None = None,
    load_case: str | None = None,
    group: str | None = None,
    recipe: Literal["default", "paper"] = "default",
    hidden: str | Sequence[int] | None = None,
    activation: Literal["relu", "logistic", "tanh"] | None = None,
    optimiser: Literal["adam", "lbfgs", "lm-lbfgs"] | None = None,
    max_iter: int | None = None,
    folds: int | None = None,
    split: Literal["dams", "rows"] = "dams",
    seed: int | None = None,
    search: bool = False,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Surrogate:
    """Trains a network on four fifths of the dams, and scores it on the rest.

    Args:
        data: A sweep's result, a file or a data frame; or a list of them, to pool. By default it is
            data/paper.parquet, which is swept if it is absent.
        target: The column to predict. By default it is La, the wraparound's length.
        features: The inputs. By default they are what the study varies, or the paper's 15.
        load_case: Learns only this one.
        group: The column that names each row's dam.
        recipe: The settings that `hidden`, `activation`, `optimiser` and `max_iter` change.
        hidden: The widths of the hidden layers, as in [30, 20].
        folds: Of the cross-validation; 5 by default, and 0 for none.
        split: What is kept together when rows are held back.
        seed: Fixes the first weights and the splits.
        search: Also ranks the paper's 42 configurations.
        out: The folder for the model and its report; data/surrogate by default.

    The rest are as for `solve`.
    """
    if hidden is not None and not isinstance(hidden, str):
        hidden = "-".join(map(str, hidden))
    with as_files("data", *(data if isinstance(data, list | tuple) else [data])) as files:
        reply = run(
            "train-surrogate", data=files, target=target, features=features, load_case=load_case,
            group=group, recipe=recipe, hidden=hidden, activation=activation, optimiser=optimiser,
            max_iter=max_iter, folds=folds, split=split, seed=seed, search=search, out=out,
            force=force, threads=threads, progress=progress,
        )  # fmt: skip
    return Surrogate(reply)


def predict(
    input: Rows,
    model: Path | None = None,
    *,
    extrapolate: bool = False,
    out: Path | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Predictions:
    """Applies a surrogate to each row. `.table()` gives the rows with their predictions.

    Args:
        input: A file, a data frame, or a dict of columns or of one row's values.
        model: The result of `train_surrogate`, or its file. By default it is the built-in model.
        extrapolate: Gives values for rows out of the model's range too. They can be far wrong.
        out: Also saves the table: as Parquet if it ends in .parquet, else as CSV.

    The rest are as for `solve`.
    """
    frame = as_frame(input)
    table = None if frame is None else to_native("input", frame)
    reply = run(
        "predict", input=input if frame is None else "frame", table=table, model=model,
        extrapolate=extrapolate, out=out, force=force, threads=threads, progress=progress,
    )  # fmt: skip
    return Predictions(reply, frame)
