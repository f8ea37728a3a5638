"""The `skirmish` command, which hands over to the program in the package."""

import os
import signal
import sys

from ._library import PROGRAM


def main() -> None:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(PROGRAM, ["skirmish", *sys.argv[1:]])


if __name__ == "__main__":
    main()
