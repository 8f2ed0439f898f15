"""The entry points of the `termpin` and `mdbook-termpin` commands."""

import signal
import sys

from termpin._core import run_cli, run_preprocessor


def main() -> int:
    reset_interrupt_handler()
    return run_cli(sys.argv)


def run_mdbook_preprocessor() -> int:
    reset_interrupt_handler()
    return run_preprocessor(sys.argv[1] if sys.argv[1:] else None)


def reset_interrupt_handler() -> None:
    """Python's handler for `SIGINT` would not run until the Rust code returns."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


if __name__ == "__main__":
    sys.exit(main())
