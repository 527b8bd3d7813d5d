"""Results, whose attributes are the keys of the command's JSON."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from seepwrap import _native
from seepwrap._errors import InputError
from seepwrap._frames import cells, from_native, read_table

if TYPE_CHECKING:
    import pandas as pd


class Record(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


class Result:
    """A command's result. Its attributes are the keys of the JSON, and it prints as the text.

    Objects within it are `Record`s, so `result.contact.tip_gradient` works too. A pickled result
    keeps those figures, but not its flow or its rows.
    """

    def __init__(self, reply: _native.Reply) -> None:
        self._reply = reply
        self._text = reply.text.rstrip()
        self._figures: Record = json.loads(reply.json, object_hook=Record)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._figures, name)

    def __getitem__(self, key: str) -> Any:
        return self._figures[key]

    def __contains__(self, key: str) -> bool:
        return key in self._figures

    def __dir__(self) -> list[str]:
        return [*self._figures, *super().__dir__()]

    def __repr__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Result,), {"_text": self._text, "_figures": self._figures}

    def to_dict(self) -> dict[str, Any]:
        """A copy of the JSON, in plain dicts and lists."""
        plain: dict[str, Any] = json.loads(json.dumps(self._figures))
        return plain

    def table(self, name: str) -> pd.DataFrame:
        """Records in the JSON, such as "checks", "parameters" or "quantities", as a data frame."""
        return self._listed(name, [])

    def _listed(self, name: str, others: list[str]) -> pd.DataFrame:
        import pandas as pd

        def is_table(value: object) -> bool:
            rows = list(value.values()) if isinstance(value, dict) else value
            return isinstance(rows, list) and all(isinstance(own, dict) for own in rows)

        rows = self._figures.get(name)
        if not is_table(rows):
            known = [*others, *(key for key, own in self._figures.items() if is_table(own))]
            raise InputError(
                f"this result has no table {name!r}, only {', '.join(dict.fromkeys(known))}"
            )
        if isinstance(rows, dict):
            return pd.json_normalize(list(rows.values())).set_axis(list(rows))
        return pd.json_normalize(rows)


class Dataset(Result):
    """The result of `sweep`. It serves as the path of its file."""

    scenarios: int
    failed: int
    rows: int
    out: str

    def __fspath__(self) -> str:
        return self.out

    def table(self, name: str = "rows") -> pd.DataFrame:
        """The dataset's rows."""
        return read_table(self) if name == "rows" else self._listed(name, ["rows"])


class Surrogate(Result):
    """The result of `train_surrogate`. It serves as the path of its model."""

    train: Record
    test: Record
    model: str

    def __fspath__(self) -> str:
        return self.model


class Predictions(Result):
    """The result of `predict`."""

    target: str
    rows: int
    in_range: int
    out_of_range: Record

    def __init__(self, reply: _native.Reply, frame: pd.DataFrame | None) -> None:
        super().__init__(reply)
        self._frame = frame

    def table(self, name: str = "rows") -> pd.DataFrame:
        """The input, with TARGET_predicted, TARGET_low, TARGET_high and in_range."""
        table = self._reply.table
        if name != "rows" or table is None:
            return self._listed(name, ["rows"])
        if self._frame is None:
            return from_native(table)
        # The user's own columns keep their types, and the rows their index.
        added = [*(f"{self.target}_{end}" for end in ("predicted", "low", "high")), "in_range"]
        return self._frame.assign(**{own: cells(table, table.names().index(own)) for own in added})
