"""The `seepwrap` command."""

import os
import signal
import sys

from seepwrap import _native


def main() -> int:
    """Runs the command line, and gives its exit status."""
    # Python's handler would wait for the work to end. One that ignores Ctrl-C is the caller's wish.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["seepwrap", *sys.argv[1:]], os.path.abspath(sys.argv[0]))


if __name__ == "__main__":
    import sysconfig

    # A cluster's jobs need a program to run, which this file is not.
    sys.argv[0] = os.path.join(sysconfig.get_path("scripts"), "seepwrap")
    sys.exit(main())
