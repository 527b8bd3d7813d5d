"""`train-surrogate` beside scikit-learn's MLPRegressor: the same rows, one thread each.

Needs scikit-learn, pandas and pyarrow. Sweeps data/paper.parquet first if it is absent.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import root_mean_squared_error
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import MinMaxScaler
from threadpoolctl import threadpool_info, threadpool_limits

ROOT = Path(__file__).resolve().parent.parent
TARGET = "La"


@dataclass
class Fit:
    """One side's fit. `history` is (seconds, test RMSE) along the way."""

    name: str
    iterations: int
    seconds: float
    rmse: float
    history: list[tuple[float, float]]

    @property
    def iteration_seconds(self) -> float:
        return self.seconds / self.iterations

    def seconds_to_reach(self, rmse: float) -> float | None:
        return next((seconds for seconds, error in self.history if error <= rmse), None)


def seepwrap(binary: Path, *arguments: str | Path) -> Any:
    run = subprocess.run([binary, "--json", *arguments], check=True, stdout=subprocess.PIPE)
    return json.loads(run.stdout)


def fit_seepwrap(binary: Path, data: Path, recipe: str, out: Path) -> Fit:
    options = ["--recipe", recipe, "--folds", "0", "--threads", "1"]
    result = seepwrap(binary, "train-surrogate", "--data", data, "--out", out, *options)
    return Fit(
        name=f"seepwrap, {recipe} recipe",
        iterations=result["iterations"],
        seconds=result["fit_seconds"],
        rmse=result["test"]["rmse"],
        history=[(step["seconds"], step["test_rmse"]) for step in result["history"]],
    )


def fit_scikit_learn(data: Path, test_rows: Path) -> Fit:
    """The paper's own call, on the rows that seepwrap did not hold back."""
    test = pd.read_csv(test_rows, engine="pyarrow").astype(float)
    rows = pd.read_parquet(data, columns=list(test.columns)).dropna().astype(float)
    train = rows[~pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(test))]
    assert len(train) + len(test) == len(rows), "the test rows are not those of the dataset"

    inputs, lengths = MinMaxScaler(), MinMaxScaler()
    x = inputs.fit_transform(train.drop(columns=TARGET))
    y = lengths.fit_transform(train[[TARGET]]).ravel()
    network = MLPRegressor(
        hidden_layer_sizes=(30, 20),
        activation="tanh",
        solver="lbfgs",
        max_iter=2000,
        random_state=42,
    )
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        start = time.perf_counter()
        network.fit(x, y)
        seconds = time.perf_counter() - start
    outputs = network.predict(inputs.transform(test.drop(columns=TARGET)))
    rmse = root_mean_squared_error(test[TARGET], lengths.inverse_transform(outputs[:, None]))
    name = f"scikit-learn {sklearn.__version__}"
    return Fit(name, network.n_iter_, seconds, rmse, [(seconds, rmse)])


def print_table(peer: Fit, ours: list[Fit]) -> None:
    print("| Fit | Iterations | ms each | Seconds | Test RMSE (m) | To the peer's RMSE |")
    print("|---|---|---|---|---|---|")
    for fit in [peer, *ours]:
        seconds = fit.seconds_to_reach(peer.rmse)
        reached = f"{seconds:.2f} s, {peer.seconds / seconds:.1f}x" if seconds else "never"
        speed = peer.iteration_seconds / fit.iteration_seconds
        print(
            f"| {fit.name} | {fit.iterations} | {1000 * fit.iteration_seconds:.1f}, {speed:.1f}x "
            f"| {fit.seconds:.1f} | {fit.rmse:.2f} | {reached} |"
        )
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"\nscikit-learn's BLAS kernels: {', '.join(sorted(kernels))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    parser.add_argument("--data", type=Path, default=ROOT / "data/paper.parquet")
    options = parser.parse_args()
    if not options.data.exists():
        seepwrap(options.binary, "sweep", "--out", options.data)
    with tempfile.TemporaryDirectory() as folder:
        out, data = Path(folder) / "out", Path(folder) / "flags.parquet"
        # Both sides get only the paper's 15 inputs.
        pd.read_parquet(options.data).drop(columns="cutoff_depth").to_parquet(data)
        ours = [fit_seepwrap(options.binary, data, recipe, out) for recipe in ("paper", "default")]
        peer = fit_scikit_learn(data, out / "test-rows.csv")
    print_table(peer, ours)


if __name__ == "__main__":
    main()
