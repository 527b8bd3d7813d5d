"""Vauclin's experiment and a drawdown beside OpenGeoSys and xslope, at equal accuracy."""

import argparse
from functools import partial
from pathlib import Path

import ogs_model
import xslope_model
from equal_accuracy import Contest, Ladder, print_header
from section import Section

TOLERANCE = 0.01


def compare(contest: Contest, sizes: list[float], steps: list[int], element: str) -> None:
    """`sizes` are those that both peers try, `steps` OpenGeoSys's, and `element` xslope's best."""
    ogs = partial(ogs_model.solve, contest.section)
    ogs_ladders: list[Ladder] = [
        {f"OpenGeoSys, {size} m, {count} steps": partial(ogs, size, count) for size in sizes}
        for count in steps
    ]
    xslope = partial(xslope_model.solve, contest.section, element)
    ladder: Ladder = {f"xslope, {element} of {size} m": partial(xslope, size) for size in sizes}
    peers = [contest.fastest(ladders, TOLERANCE) for ladders in [ogs_ladders, [ladder]]]
    contest.print_rows(TOLERANCE, peers, [contest.ours(TOLERANCE), contest.default()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    print_header()
    # Vauclin's net head is the most that the water table rises.
    vauclin = Contest(binary, Section("vauclin", net_head=0.46))
    compare(vauclin, [0.32, 0.25, 0.2, 0.16, 0.13], [1000, 1400, 2000], "tri3")
    drawdown = Contest(binary, Section("drawdown", net_head=8))
    compare(drawdown, [4, 3, 2.4, 2, 1.6, 1.3, 1], [25, 50, 100], "tri6")


if __name__ == "__main__":
    main()
