"""Shows the journal in a terminal."""

import io
import logging
import sys

from seekcat.logs import GROUP_END, GROUP_START, log


class _Terminal(logging.Handler):
    unfolded = False

    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record)
        if text != GROUP_END and (self.unfolded or not hasattr(record, "folded")):
            stream = sys.stderr if record.levelno >= logging.WARNING else sys.stdout
            print(text.replace(GROUP_START, "▸ ") + "\n", end="", file=stream, flush=True)


_handler = _Terminal()


def attach() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has a cat.
    log.addHandler(_handler)
    log.propagate = False


def unfold() -> None:
    """Show the inside of groups too."""
    _handler.unfolded = True
