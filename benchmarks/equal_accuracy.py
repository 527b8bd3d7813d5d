"""Times each side at the coarsest of its settings that is accurate enough."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from section import Answer, Section

# A run is repeated until it has taken this long in all, and its least time is kept.
REPEAT_SECONDS = 2.0
MOST_REPEATS = 30
CONVERGED = 3.0

Run = Callable[[], Answer]
# Named settings, from the coarsest to the finest.
Ladder = dict[str, Run]


@dataclass
class Row:
    name: str
    answer: Answer


def timed(name: str, run: Run, first: Answer) -> Row:
    repeats = min(MOST_REPEATS, int(REPEAT_SECONDS / first.seconds))
    seconds = min([first.seconds, *(run().seconds for _ in range(repeats))])
    return Row(name, dataclasses.replace(first, seconds=seconds))


class Contest:
    """The true values are ours on a fine mesh, to which the peers' errors show that they tend."""

    def __init__(self, binary: Path, section: Section, discharge: float | None = None) -> None:
        """`discharge` is the exact one, if it is known."""
        self.binary, self.section = binary, section
        self.true = section.solve(binary, CONVERGED)
        self.true.discharge = discharge or self.true.discharge

    def errors(self, answer: Answer) -> tuple[float, float]:
        """In the discharge, and the largest in any head as a share of the net head."""
        heads = zip(answer.heads, self.true.heads, strict=True)
        head = max(abs(own - true) for own, true in heads) / self.section.net_head
        if answer.discharge is None or self.true.discharge is None:
            return 0.0, head
        return answer.discharge / self.true.discharge - 1, head

    def coarsest(self, ladder: Ladder, tolerance: float) -> Row | None:
        for name, run in ladder.items():
            answer = run()
            if all(abs(error) <= tolerance for error in self.errors(answer)):
                return timed(name, run, answer)
        return None

    def fastest(self, ladders: Iterable[Ladder], tolerance: float) -> Row:
        rows = [row for ladder in ladders if (row := self.coarsest(ladder, tolerance))]
        if not rows:
            raise RuntimeError(f"no setting is within {tolerance} on {self.section.name}")
        return min(rows, key=lambda row: row.answer.seconds)

    def ours(self, tolerance: float) -> Row:
        solve = partial(self.section.solve, self.binary)
        steps = [0.25, 0.3, 0.35, 0.42, 0.5, 0.6, 0.7, 0.85, 1, 1.4, 2]
        ladder: Ladder = {f"`--refine {step}`": partial(solve, step) for step in steps}
        return self.fastest([ladder], tolerance)

    def default(self) -> Row:
        run = partial(self.section.solve, self.binary, 1)
        return timed("Our default", run, run())

    def print_rows(self, tolerance: float, peers: list[Row], ours: list[Row]) -> None:
        """Speed-ups are over the faster peer."""
        theirs = min(row.answer.seconds for row in peers)
        for row in peers + ours:
            answer, (discharge, head) = row.answer, self.errors(row.answer)
            cells = [self.section.name, f"{tolerance:.1%}", row.name, f"{answer.nodes:,}"]
            cells += [f"{answer.seconds:.4f}", "" if self.section.times else f"{discharge:+.2%}"]
            cells += [f"{head:.2%}", f"{theirs / answer.seconds:.1f}×" if row in ours else ""]
            print(f"| {' | '.join(cells)} |", flush=True)


def print_header() -> None:
    print("| Section | Within | Solver | Nodes | CPU s | Discharge | Heads | Speed-up |")
    print("|---|---|---|---|---|---|---|---|")
