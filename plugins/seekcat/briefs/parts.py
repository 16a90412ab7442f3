"""Divides a long text into parts that any model can take, losing nothing."""

from collections.abc import Iterator

PART_BYTES = 8_000
"""In UTF-8, which follows the number of tokens across scripts better than letters do."""
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def parts_of(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        part = text[start : start + PART_BYTES].encode()[:PART_BYTES].decode(errors="ignore")
        if start + len(part) < len(text):
            ends = (found + len(sign) for sign in _BREAKS if (found := part.rfind(sign)) > len(part) // 2)
            part = part[: next(ends, None)]
        yield part
        start += len(part)
