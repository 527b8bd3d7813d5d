"""A step of `pinn --recipe paper` beside DeepXDE and plain PyTorch: case 2, f32, one thread each.

All have the same field network, numbers of points and Adam update. DeepXDE has no moving boundary,
so its step leaves out the free surface and is a lower bound. PyTorch takes the whole step, with
derivatives carried forward as seepwrap does. Needs deepxde and torch.
"""

import argparse
import os
import time
from itertools import pairwise
from pathlib import Path

os.environ["DDE_BACKEND"] = "pytorch"

import deepxde as dde
import numpy as np
import torch
from torch import Tensor

from timing import cpu_seconds

ROOT = Path(__file__).resolve().parent.parent
HIDDEN = [100] * 4
INTERIOR, BOUNDARY, BASE_CANDIDATES, DENSITY, EPSILON = 128, 64, 16_384, 50, 1e-5
CANDIDATES_AT_ONCE = 1024

Network = list[torch.nn.Linear]


def network(inputs: int) -> Network:
    layers = [torch.nn.Linear(a, b) for a, b in pairwise([inputs, *HIDDEN, 1])]
    for layer in layers:
        torch.nn.init.xavier_uniform_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    return layers


def value(layers: Network, points: Tensor) -> Tensor:
    for layer in layers[:-1]:
        points = torch.tanh(layer(points))
    return layers[-1](points)[:, 0]


def derivatives(layers: Network, points: Tensor, second: bool) -> tuple[Tensor, Tensor, Tensor]:
    """The value, the gradient (one row to an input) and, if asked for, the Laplacian."""
    z, gradient, laplacian = layers[0](points), layers[0].weight.T[:, None, :], torch.zeros(())
    for layer in layers[1:]:
        t = torch.tanh(z)
        slope = 1 - t * t
        if second:
            laplacian = (slope * (laplacian - 2 * t * gradient.square().sum(0))) @ layer.weight.T
        z, gradient = layer(t), (slope * gradient) @ layer.weight.T
    return z[:, 0], gradient[..., 0], laplacian[:, 0] if second else laplacian


def mean_square(residuals: Tensor) -> Tensor:
    return residuals.square().sum() / max(len(residuals), 1)


def pytorch_seconds(strategy: str, steps: int) -> float:
    torch.manual_seed(0)
    field, surface = network(2), network(1) if strategy == "implicit" else []
    parameters = [parameter for layer in field + surface for parameter in layer.parameters()]
    adam = torch.optim.Adam(parameters, lr=1e-3, fused=True)
    interior, candidates = torch.rand(INTERIOR, 2), torch.rand(DENSITY * BASE_CANDIDATES, 2)
    along, zeros = torch.rand(BOUNDARY, 1), torch.zeros(BOUNDARY, 1)
    upstream, base = torch.hstack([zeros, along]), torch.hstack([along, zeros])
    downstream, inside = torch.hstack([zeros + 1, along]), torch.hstack([zeros + 0.975, along])

    def implicit_loss() -> tuple[Tensor, Tensor]:
        top, (slope,), _ = derivatives(surface, along, False)
        head, (dx, dy), _ = derivatives(field, torch.hstack([along, top[:, None]]), False)
        flux = (dy - slope * dx) / (1 + slope * slope).sqrt()
        wet = downstream[downstream[:, 1] <= value(surface, torch.ones(1, 1))]
        return 1e3 * mean_square(flux) + 1e2 * mean_square(head - top), wet

    def explicit_loss() -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            blocks = candidates.split(CANDIDATES_AT_ONCE)
            heads = torch.cat([value(field, block) for block in blocks])
            wet = downstream[value(field, inside) >= inside[:, 1]]
        chosen = candidates[(heads - candidates[:, 1]).abs() <= EPSILON]
        _, (dx, dy), _ = derivatives(field, chosen, False)
        flux = (dx * dx + dy * (dy - 1)) / torch.hypot(dx, dy - 1)
        return 1e4 * flux.square().sum() / BASE_CANDIDATES, wet

    def run(count: int) -> float:
        start = time.process_time()
        for _ in range(count):
            adam.zero_grad()
            loss, wet = implicit_loss() if surface else explicit_loss()
            loss = loss + mean_square(derivatives(field, interior, True)[2])
            loss = loss + 100 * mean_square(value(field, upstream) - 1)
            loss = loss + mean_square(value(field, wet) - wet[:, 1])
            loss = loss + mean_square(derivatives(field, base, False)[1][1])
            loss.backward()
            adam.step()
        return (time.process_time() - start) / count

    run(min(steps, 5))
    return run(steps)


def deepxde_seconds(steps: int) -> float:
    def laplacian(points: Tensor, head: Tensor) -> Tensor:
        return dde.grad.hessian(head, points, i=0, j=0) + dde.grad.hessian(head, points, i=1, j=1)

    def slope(points: Tensor, head: Tensor, _: object) -> Tensor:
        return dde.grad.jacobian(head, points, j=1)

    dde.config.set_random_seed(0)
    along = np.random.default_rng(0).random((BOUNDARY, 1), dtype=np.float32)
    zeros = np.zeros_like(along)
    conditions = [
        dde.icbc.PointSetBC(np.hstack([zeros, along]), zeros + 1),
        dde.icbc.PointSetBC(np.hstack([zeros + 1, along]), along),
        dde.icbc.PointSetOperatorBC(np.hstack([along, zeros]), zeros, slope),
    ]
    square = dde.geometry.Rectangle([0, 0], [1, 1])
    data = dde.data.PDE(square, laplacian, conditions, num_domain=INTERIOR)
    model = dde.Model(data, dde.nn.FNN([2, *HIDDEN, 1], "tanh", "Glorot uniform"))
    model.compile("adam", lr=1e-3, loss_weights=[1, 100, 1, 1], verbose=0)
    model.train(iterations=5, verbose=0)
    start = time.process_time()
    model.train(iterations=steps, verbose=0)
    return (time.process_time() - start) / steps


def seepwrap_seconds(binary: Path, strategy: str, steps: int) -> float:
    """A long run less a short one, which leaves out the start and the scoring."""
    options = ["--case=2", "--recipe=paper", f"--strategy={strategy}", "--threads=1"]
    not_converged = ["sh", "-c", '"$@"; test $? = 1', "sh"]
    command = [*not_converged, str(binary.resolve()), "pinn", *options]
    short, long = (cpu_seconds([*command, f"--steps={count}"], ROOT) for count in (5, 5 + steps))
    return (long - short) / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    parser.add_argument("--steps", type=int, default=100)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    versions = f"DeepXDE {dde.__version__} and PyTorch {torch.__version__}"
    print(f"CPU milliseconds a step, with {versions}\n")
    print("| Strategy | seepwrap | DeepXDE, no surface | PyTorch | Speed-up over the faster |")
    print("|---|---|---|---|---|")
    without_surface = deepxde_seconds(arguments.steps)
    for strategy in ["implicit", "explicit"]:
        ours = seepwrap_seconds(arguments.binary, strategy, 5 * arguments.steps)
        # PyTorch's explicit step asks about every candidate, and takes seconds.
        steps = arguments.steps if strategy == "implicit" else 3
        theirs = [without_surface, pytorch_seconds(strategy, steps)]
        times = " | ".join(f"{1e3 * seconds:.1f}" for seconds in [ours, *theirs])
        print(f"| {strategy} | {times} | {min(theirs) / ours:.1f}x |")


if __name__ == "__main__":
    main()
