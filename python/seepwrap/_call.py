"""From keywords to a command's arguments, and from what it says to standard error and warnings."""

import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from seepwrap import _native
from seepwrap._errors import InputError, ResultWarning

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | Mapping[str, Any]
Settings: TypeAlias = Mapping[str, Any]


class Listener:
    """Shows a command's notes and its progress bar, and gathers its warnings."""

    def __init__(self, progress: bool) -> None:
        self.warnings: list[str] = []
        self._stream = sys.stderr if progress else None
        self._drawn = ""

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def note(self, message: str) -> None:
        self.draw("")
        if self._stream:
            print(message, file=self._stream)

    def draw(self, bar: str) -> None:
        if bar == self._drawn or not self._stream:
            return
        if self._stream.isatty() or "ipykernel" in sys.modules:
            line, self._drawn = bar.ljust(len(self._drawn)), bar
            print(f"\r{line}", end="" if bar else "\r", file=self._stream, flush=True)


def run(
    command: str,
    *,
    operand: object = ...,
    table: _native.Table | None = None,
    progress: bool = True,
    set: Settings | None = None,
    **options: object,
) -> _native.Reply:
    """Runs a command. An option that is None or False is left out, and a list repeats it."""
    arguments, document = [command, *(f"--set={own}" for own in settings(set))], None
    for name, value in options.items():
        if name == "study":
            value, document = path_and_document(value)
        flag = "--" + name.replace("_", "-")
        if value is True:
            arguments.append(flag)
        elif value is not None and value is not False:
            given = [f"{flag}={_text(own)}" for own in _each(value)]
            if not given:
                raise InputError(f"{name} is empty; leave it out for the default")
            arguments += given
    if operand is not ...:
        path, document = path_and_document(operand)
        arguments += ["--", path]
    listener = Listener(progress)
    try:
        return _native.run(arguments, listener, document, table)
    finally:
        listener.draw("")
        for message in listener.warnings:
            warnings.warn(message, ResultWarning, stacklevel=3)


def path_and_document(source: object) -> tuple[str, Mapping[str, Any] | None]:
    """A file's path, or a dict and what it is called."""
    if isinstance(source, Mapping):
        return "dict", source
    if isinstance(source, str | os.PathLike):
        return os.fspath(source), None
    raise InputError(f"give a file's path or a dict, not a {type(source).__name__}")


def settings(values: Settings | None) -> list[str]:
    """Each as PATH=VALUE. Text stands as it would on the command line."""
    if values is None:
        return []
    if not hasattr(values, "items"):
        raise InputError('set is a dict from paths to values, as in {"wraparound.length": 70}')
    return [
        f"{path}={value if isinstance(value, str) else _native.toml_value(str(path), value)}"
        for path, value in values.items()
    ]


def _each(value: object) -> Iterable[object]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _text(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
