"""How the prose rules agree with shelters' own tags: python -m benchmarks.prose FOLDER

The folder holds texts/bios.jsonl and histories/austin-cats-facts.jsonl. The rules see each description and no tag.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks import measuring
from seekcat.domain import company, company_prose
from seekcat.domain.filters import COMPANY
from seekcat.sources import markup

COLUMNS = (
    *("descriptions", "tagged yes", "yeses contradicted", "yeses found"),
    *("tagged no", "noes contradicted", "noes found", "untagged read as no"),
)


class TaggedText(NamedTuple):
    description: str
    tagged: dict
    """The shelter's yes, no or None for each kind of company."""


def rows(path):
    return map(json.loads, path.read_text().splitlines())


def bios(folder):
    for row in rows(folder / "texts/bios.jsonl"):
        tagged = {"cats": row["good_with_cats"], "dogs": row["good_with_dogs"], "children": row["good_with_kids"]}
        yield TaggedText(markup.prose(row["description"]), tagged)


def austin(folder):
    """Yields each described cat once, as it was last seen with a description."""
    latest = {}
    for snapshot in rows(folder / "histories/austin-cats-facts.jsonl"):
        for record in snapshot["set"]:
            if record.get("description"):
                latest[record["id"]] = record
    for record in latest.values():
        tagged = {whom: company.from_tags(tuple(record.get("tags") or ()), whom) for whom in COMPANY}
        yield TaggedText(markup.prose(record["description"]), tagged)


def austin_alone(folder):
    """Leaves out the descriptions that open as one of the bios does."""
    openings = {text.description[:80] for text in bios(folder)}
    return [text for text in austin(folder) if text.description[:80] not in openings]


def compare(texts):
    """Counts each of COLUMNS. Apart from descriptions, the unit is one cat with one kind of company."""
    counts = Counter()
    for text in texts:
        counts["descriptions"] += 1
        stated = company_prose.read(text.description)
        for whom, tagged in text.tagged.items():
            answer = stated[whom].answer if whom in stated else None
            counts.update(outcomes(tagged, answer))
    return counts


def outcomes(tagged, answer):
    if tagged is None:
        return ["untagged read as no"] if answer is False else []
    total, plural = ("tagged yes", "yeses") if tagged else ("tagged no", "noes")
    if answer is None:
        return [total]
    return [total, f"{plural} found" if answer == tagged else f"{plural} contradicted"]


def main(folder):
    measuring.header("Texts", *map(str.capitalize, COLUMNS))
    for title, texts in (("Bios", bios), ("Austin", austin), ("Austin, not among the bios", austin_alone)):
        counts = compare(texts(folder))
        measuring.row(title, *(counts[column] for column in COLUMNS))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
