"""What can go wrong. The messages are those of the command."""


class Error(Exception):
    """Any error from seepwrap."""

    __module__ = "seepwrap"


class InputError(Error, ValueError):
    """A file, a value or an option is wrong. The message names the place, the value and the fix."""

    __module__ = "seepwrap"


class SolveError(Error, RuntimeError):
    """The work failed: a flow did not converge, say, or a result could not be written."""

    __module__ = "seepwrap"


class InternalError(Error, RuntimeError):
    """A fault in seepwrap itself. Later calls still work."""

    __module__ = "seepwrap"


class ResultWarning(UserWarning):
    """A result is given, but it misses what was asked, or there is reason to doubt it."""

    __module__ = "seepwrap"
