"""The log that people read, in Airflow's UI or in a terminal."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from seekcat.domain.redaction import redact
from seekcat.domain.text import one_line

GROUP_START = "::group::"
GROUP_END = "::endgroup::"
MOST_ROWS = 200
_MARKER = re.compile(r"::(end)?group::|##\[(end)?group\]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

log = logging.getLogger("seekcat")
log.setLevel(logging.INFO)


def printable(text: str) -> str:
    """Hide secrets, and keep a shelter's or a model's text from steering a log viewer or a terminal."""
    return _MARKER.sub(" ", _CONTROL.sub(" ", redact(text)))


def _make_safe(record: logging.LogRecord) -> bool:
    """Clean each message. Only `fold` can put a group's marker in front of one."""
    record.msg = getattr(record, "marker", "") + printable(record.getMessage())
    record.args = None
    return True


log.addFilter(_make_safe)


def fold(title: str, text: str) -> None:
    """Log `text` as a group that Airflow's UI shows collapsed."""
    log.info("%s", title, extra={"marker": GROUP_START})
    for line in text.splitlines():
        log.info("%s", line, extra={"folded": True})
    log.info("", extra={"marker": GROUP_END})


@contextmanager
def silenced() -> Iterator[None]:
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(logging.INFO)


def table(header: Sequence[str], rows: Sequence[Sequence[str | None]], limit: int = MOST_ROWS) -> None:
    """Log the first `limit` rows as a plain table, in one message."""
    from tabulate import tabulate  # A quiet run does without it.

    cells = [_as_cells(row) for row in rows[:limit]]
    # The table starts on a line of its own, clear of the time that Airflow puts before a message.
    log.info("\n%s", tabulate(cells, header, disable_numparse=True))
    if len(rows) > limit:
        log.info("and %d more", len(rows) - limit)


def _as_cells(row: Sequence[str | None]) -> list[str]:
    """Drop line breaks and control characters, to which tabulate would give a meaning."""
    return [one_line(value or "") or "-" for value in row]
