"""One mesh, solved again and again with new soils."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from seepwrap import _native
from seepwrap._call import Settings, Source, path_and_document, settings
from seepwrap._errors import ResultWarning
from seepwrap._flows import Solution

if TYPE_CHECKING:
    import pandas as pd


class Solver:
    """A steady model on one mesh, whose results vary smoothly with its soils.

    The mesh is graded for the soils that the solver was made with. Far from those it is less
    accurate, and a `ResultWarning` says so: check the optimum with `solve`. Threads may share one.

    Args are as for `solve`.
    """

    def __init__(self, model: Source, set: Settings | None = None, *, refine: float = 1) -> None:
        self._solver = _native.Solver(*path_and_document(model), settings(set), refine)

    def solve(self, set: Settings | None = None) -> Solution:
        """The flow with these values of the soils or the contact layer. It states no error.

        Each call starts from the solver's own model, so the order of calls does not matter.
        """
        reply, suits_mesh = self._solver.solve(settings(set))
        _warn_unless(suits_mesh)
        return Solution(reply)

    def sensitivities(
        self, paths: str | Iterable[str], set: Settings | None = None
    ) -> pd.DataFrame:
        """Derivatives at `set`, in SI units: a row for each of `quantities`, a column for each path.

        A path costs one linear solve. The flow of the last call is used again if `set` is the same.
        """
        import pandas as pd

        paths = [paths] if isinstance(paths, str) else list(paths)
        rows, suits_mesh = self._solver.sensitivities(paths, settings(set))
        _warn_unless(suits_mesh)
        return pd.DataFrame([row for _, row in rows], [name for name, _ in rows], paths)


def _warn_unless(suits_mesh: bool) -> None:
    if not suits_mesh:
        message = "these soils are far from those that the mesh was graded for; check with `solve`"
        warnings.warn(message, ResultWarning, stacklevel=3)
