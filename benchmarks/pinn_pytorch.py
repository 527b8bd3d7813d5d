"""A step of `pinn --recipe paper` beside the same step in PyTorch: case 2, f32, one thread each.

Both have the same networks, numbers of points, loss and Adam update. PyTorch is timed twice: with
nested autograd, as DeepXDE differentiates, and with derivatives carried forward, as seepwrap does.
Needs torch.
"""

import argparse
import resource
import subprocess
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor

ROOT = Path(__file__).resolve().parent.parent
HIDDEN = [100] * 4
INTERIOR, BOUNDARY, DENSITY, EPSILON = 1024, 128, 50, 1e-5

Network = list[torch.nn.Linear]
# The value, the gradient (one row to an input) and, if asked for, the Laplacian.
Derivatives = Callable[[Network, Tensor, bool], tuple[Tensor, Tensor, Tensor]]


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


def nested(layers: Network, points: Tensor, second: bool) -> tuple[Tensor, Tensor, Tensor]:
    if not points.requires_grad:
        points = points.detach().requires_grad_()

    def slope(of: Tensor) -> Tensor:
        return torch.autograd.grad(of.sum(), points, create_graph=True)[0].T

    head = value(layers, points)
    gradient = slope(head)
    laplacian = slope(gradient[0])[0] + slope(gradient[1])[1] if second else torch.zeros(())
    return head, gradient, laplacian


def forward(layers: Network, points: Tensor, second: bool) -> tuple[Tensor, Tensor, Tensor]:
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


def pytorch_seconds(strategy: str, derivatives: Derivatives, steps: int) -> float:
    torch.manual_seed(0)
    field, surface = network(2), network(1) if strategy == "implicit" else []
    parameters = [parameter for layer in field + surface for parameter in layer.parameters()]
    adam = torch.optim.Adam(parameters, lr=1e-3, fused=True)
    interior, candidates = torch.rand(INTERIOR, 2), torch.rand(DENSITY * INTERIOR, 2)
    along, zeros = torch.rand(BOUNDARY, 1), torch.zeros(BOUNDARY, 1)
    upstream, base = torch.hstack([zeros, along]), torch.hstack([along, zeros])
    downstream = torch.hstack([zeros + 1, along])

    def implicit_loss() -> tuple[Tensor, Tensor]:
        top, (slope,), _ = derivatives(surface, along, False)
        head, (dx, dy), _ = derivatives(field, torch.hstack([along, top[:, None]]), False)
        flux = (dy - slope * dx) / (1 + slope * slope).sqrt()
        wet = downstream[downstream[:, 1] <= value(surface, torch.ones(1, 1))]
        return 1e3 * mean_square(flux) + 1e2 * mean_square(head - top), wet

    def explicit_loss() -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            heads = torch.cat([value(field, block) for block in candidates.split(INTERIOR)])
        chosen = candidates[(heads - candidates[:, 1]).abs() <= EPSILON]
        _, (dx, dy), _ = derivatives(field, chosen, False)
        flux = (dx * dx + dy * (dy - 1)) / torch.hypot(dx, dy - 1)
        return 1e4 * mean_square(flux), downstream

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

    run(5)
    return run(steps)


def seepwrap_seconds(binary: Path, strategy: str, steps: int) -> float:
    """A long run less a short one, which leaves out the start and the scoring."""

    def cpu_seconds(count: int) -> float:
        options = ["--case", "2", "--recipe", "paper", "--strategy", strategy, "--threads", "1"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(binary.resolve()), "pinn", *options, "--steps", str(count)]
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (cpu_seconds(5 + steps) - cpu_seconds(5)) / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    parser.add_argument("--steps", type=int, default=100)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    print(f"CPU milliseconds a step, PyTorch {torch.__version__}\n")
    print("| Strategy | seepwrap | PyTorch, nested | PyTorch, forward | Speed-up over the faster |")
    print("|---|---|---|---|---|")
    for strategy in ["implicit", "explicit"]:
        ours = seepwrap_seconds(arguments.binary, strategy, 5 * arguments.steps)
        theirs = [pytorch_seconds(strategy, way, arguments.steps) for way in (nested, forward)]
        times = " | ".join(f"{1e3 * seconds:.1f}" for seconds in [ours, *theirs])
        print(f"| {strategy} | {times} | {min(theirs) / ours:.1f}x |")


if __name__ == "__main__":
    main()
