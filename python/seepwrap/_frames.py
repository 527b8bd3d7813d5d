"""Data frames to and from tables. pandas is imported on first use, since that is slow."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from seepwrap import _native
from seepwrap._call import Path
from seepwrap._errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    Rows: TypeAlias = Path | pd.DataFrame | Mapping[str, Any]


def read_table(path: Path) -> pd.DataFrame:
    """Reads a dataset, or any Parquet, CSV or workbook table, as the commands do.

    A dataset whose checksum does not match is refused.
    """
    return from_native(_native.Table.read(path))


def from_native(table: _native.Table) -> pd.DataFrame:
    import pandas as pd

    names = table.names()
    frame = pd.DataFrame({index: cells(table, index) for index in range(len(names))}, copy=False)
    return frame.set_axis(names, axis="columns")


def cells(table: _native.Table, index: int) -> Any:
    """One column, of a plain NumPy type unless it needs pandas' mark for a missing cell."""
    import numpy as np
    import pandas as pd

    kind, values = table.column(index)
    if kind == "numbers":
        return np.frombuffer(values)
    if kind == "texts":
        return pd.array(values, dtype="str")
    if None in values:
        return pd.array(values, dtype="Int64" if kind == "integers" else "boolean")
    return np.array(values, dtype=np.int64 if kind == "integers" else bool)


def as_frame(rows: Any) -> pd.DataFrame | None:
    """None for a file's path."""
    if isinstance(rows, str | os.PathLike):
        return None
    import pandas as pd

    is_one_row = isinstance(rows, pd.Series) or (
        isinstance(rows, Mapping) and all(map(pd.api.types.is_scalar, rows.values()))
    )
    try:
        return pd.DataFrame([rows] if is_one_row else rows)
    except (TypeError, ValueError) as error:
        raise InputError(f"give a file's path or a data frame; pandas says: {error}") from None


def to_native(name: str, frame: pd.DataFrame) -> _native.Table:
    """An index that has a name, or dates, is a column too."""
    import pandas as pd

    if isinstance(frame.index, pd.DatetimeIndex) and not frame.index.name:
        frame = frame.rename_axis("date")
    if levels := [own for own in frame.index.names if own and own not in frame]:
        frame = frame.reset_index(levels)
    columns = [(str(own), *_crossing(column)) for own, column in frame.items()]
    names = [own for own, _, _ in columns]
    if twice := [own for own in names if names.count(own) > 1]:
        raise InputError(f"{_called(name)} has two columns named {twice[0]}; rename or drop one")
    return _native.Table(_called(name), columns)


def _crossing(column: pd.Series[Any]) -> tuple[str, Any]:
    if column.dtype.kind == "f":
        return "numbers", column.to_numpy(float)
    kind = {"i": "integers", "b": "flags"}.get(column.dtype.kind, "texts")
    column = column.astype("str") if kind == "texts" else column
    return kind, column.to_numpy(object, na_value=None).tolist()


def _called(name: str) -> str:
    return f"the {name} frame"


@contextmanager
def as_files(name: str, *tables: Any) -> Iterator[list[Path] | None]:
    """The path of each table, or None for None. A data frame is saved for so long."""
    if len(tables) == 1 and tables[0] is None:
        yield None
        return
    with ExitStack() as stack:
        paths: list[Path] = []
        saved: list[str] = []
        for table in tables:
            if (frame := as_frame(table)) is not None:
                from tempfile import TemporaryDirectory

                table = os.path.join(stack.enter_context(TemporaryDirectory()), f"{name}.parquet")
                to_native(name, frame).write(table)
                saved.append(table)
            paths.append(table)
        try:
            yield paths
        except InputError as error:
            for path in saved:
                error.args = (str(error).replace(path, _called(name)),)
            raise
