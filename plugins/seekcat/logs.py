"""The log that people read, in Airflow's UI or in a terminal."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from seekcat.domain.redaction import redact

GROUP_START, GROUP_END = "::group::", "::endgroup::"
_MARKER = re.compile(r"::(end)?group::|##\[(end)?group\]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

log = logging.getLogger("seekcat")
log.setLevel(logging.INFO)


def printable(text: str) -> str:
    """Hides secrets, and keeps a shelter's or a model's text from steering a log viewer or a terminal."""
    return _MARKER.sub(" ", _CONTROL.sub(" ", redact(text)))


def _make_safe(record: logging.LogRecord) -> bool:
    record.msg, record.args = getattr(record, "marker", "") + printable(record.getMessage()), None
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


def _width(text: str) -> int:
    """A Japanese letter takes two columns."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Most runs do without it.

    return cell_len(text)


def table(header: Sequence[str], rows: Sequence[Sequence[str | None]], limit: int = 200) -> None:
    cells = [[cell or "-" for cell in row] for row in (header, *rows[:limit])]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells)
    log.info("%s", "".join("\n" + "  ".join(row).rstrip() for row in padded))
    if len(rows) > limit:
        log.info("and %d more", len(rows) - limit)
