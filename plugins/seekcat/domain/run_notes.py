"""A run's note, which Seekcat shares with whoever operates it."""

import re
from collections.abc import Sequence

from seekcat.domain import lazy_re
from seekcat.domain.text import clip

XCOM_KEY = "seekcat_note"
"""Under which a task leaves its lines."""
_LONGEST_NOTE = 1_000
_SHORTEST_LINE = 30
_OUR_OWN = lazy_re.compile(r"[\d,]+ new: |⚠️ (Failing|Left out): |Nothing to replay: |The PDF is ready, ")
"""How our paragraphs begin. A cleared run replaces them."""


def note_with(note: str, lines: Sequence[str]) -> str:
    """Put our lines after what the operator wrote, as far as there is room."""
    paragraphs = [paragraph for paragraph in note.split("\n\n") if paragraph and not _OUR_OWN.match(paragraph)]
    for number, line in enumerate(lines):
        room = _LONGEST_NOTE - sum(len(paragraph) + 2 for paragraph in paragraphs)
        share = room // (len(lines) - number)
        if share >= _SHORTEST_LINE:
            paragraphs.append(clip(_as_plain_markdown(line), share))
    return "\n\n".join(paragraphs)


def _as_plain_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|$]", r"\\\g<0>", text)
