"""Steady unconfined sections beside xslope, at equal accuracy."""

import argparse
from functools import partial
from pathlib import Path

import xslope_model
from equal_accuracy import Contest, Ladder, print_header
from section import Section

# Charny's k (H² - h²) / 2L. The soil's thin capillary fringe adds under 0.1%.
RECTANGLE_DISCHARGE = 1e-4 * (10**2 - 2**2) / (2 * 10)


def ladder(section: Section, element: str) -> Ladder:
    """Elements from the size of the net head down to a sixteenth of it."""
    sizes = [round(section.net_head / 2 ** (step / 3), 2) for step in range(13)]
    solve = partial(xslope_model.solve, section, element)
    return {f"xslope, {element} of {size} m": partial(solve, size) for size in sizes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    print_header()
    for contest in [
        Contest(binary, Section("rectangle", net_head=8), RECTANGLE_DISCHARGE),
        Contest(binary, Section("bowles", net_head=18.5)),
        Contest(binary, Section("cored", net_head=18)),
    ]:
        ladders = [ladder(contest.section, element) for element in ["tri3", "tri6", "quad4"]]
        for tolerance, others in [(0.01, []), (0.002, [contest.default()])]:
            theirs = contest.fastest(ladders, tolerance)
            contest.print_rows(tolerance, [theirs], [contest.ours(tolerance), *others])


if __name__ == "__main__":
    main()
