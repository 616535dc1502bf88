"""The `tagsift` command, which is the Rust one."""

import signal
import sys

from tagsift._tagsift import run_command


def main() -> int:
    # Python's handler only sets a flag, which nothing would look at until the command is done.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
