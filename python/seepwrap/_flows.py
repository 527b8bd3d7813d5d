"""Results that hold a whole flow."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from seepwrap import _native
from seepwrap._frames import from_native
from seepwrap._results import Record, Result

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


class Mesh(NamedTuple):
    """The mesh that a flow was solved on."""

    points: NDArray[np.float64]
    """A row of x, y and z for each node. z is 0 in a section."""
    cells: NDArray[np.uint32]
    """A row of nodes for each element: four in 3D, and three in a section."""


class _Memory:
    """A flow's own memory, for NumPy to read. An array holds this, and so keeps the flow alive."""

    def __init__(self, flow: _native.Flow, span: tuple[int, int], kind: str, *width: int) -> None:
        self.flow = flow
        self.__array_interface__ = {
            "version": 3,
            "data": (span[0], True),
            "shape": (span[1], *width),
            "typestr": kind,
        }

    def array(self) -> NDArray[Any]:
        import numpy as np

        return np.asarray(self)


class _Flowing(Result):
    @cached_property
    def _flow(self) -> _native.Flow:
        assert self._reply.flow is not None
        return self._reply.flow

    @cached_property
    def heads(self) -> NDArray[np.float64]:
        """The total head at each of `mesh.points`, in metres. It is read-only, and no copy."""
        return _Memory(self._flow, self._flow.heads(), "=f8").array()

    @cached_property
    def mesh(self) -> Mesh:
        """The nodes and elements. They are read-only and, but for a section's triangles, no copy."""
        flow = self._flow
        points = _Memory(flow, flow.points(), "=f8", 3).array()
        cells = _Memory(flow, flow.tetrahedra(), "=u4", 4).array()
        if flow.is_plane():
            # A section is solved as a slab, and its triangles are that slab's front face.
            is_in_front = cells < len(points)
            cells = cells[is_in_front & (is_in_front.sum(axis=1, keepdims=True) == 3)]
            cells = cells.reshape(-1, 3)
        return Mesh(points, cells)

    @cached_property
    def quantities(self) -> Record:
        """Every scalar result, by the name of its column in a sweep's dataset."""
        return Record(self._flow.quantities())

    def table(self, name: str) -> pd.DataFrame:
        """One of the CSV tables of `solve --out`, or a list of records in the JSON.

        The tables are "nodes", "probes", "boundaries" and "phreatic_line", and where they apply
        "contact", "lines" and "history".
        """
        names, table = self._flow.table(name)
        return self._listed(name, names) if table is None else from_native(table)

    def _repr_html_(self) -> str:
        from html import escape

        figures = f'<pre style="font-family: monospace">{escape(self._text)}</pre>'
        return self._flow.flow_net() + figures


class Solution(_Flowing):
    """A steady flow, or the end of a transient run. A notebook shows its flow net."""

    discharge: float
    mass_balance: float
    nodes: int
    boundaries: Record
    probes: list[Record]


class Design(_Flowing):
    """The result of `design`. Its flow is that of the governing load case, at `best_length`."""

    length: float | None
    best_length: float
    governing: str
    governing_case: str
    checks: list[Record]
    load_cases: list[Record]
