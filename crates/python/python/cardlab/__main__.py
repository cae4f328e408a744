"""The `cardlab` command."""

import signal
import sys

from . import _core


def main() -> int:
    # The core has its own handler, beside which Python's would end with a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main(["cardlab", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
