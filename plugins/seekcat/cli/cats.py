"""`seekcat cats`: lists and exports what is known."""

import csv
import json
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import asdict

from seekcat import logs
from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.text import clip, count
from seekcat.errors import SettingsError
from seekcat.logs import log
from seekcat.settings import Subscriber
from seekcat.settings.values import suggest
from seekcat.watch import Run, Watch, roster

Row = dict[str, Any]


class Choice(NamedTuple):
    subscriber: str | None
    shelter: str | None
    sex: str | None
    words: list[str]
    include_gone: bool


def subscriber_called(watch: Watch, name: str) -> Subscriber:
    for subscriber in watch.subscribers:
        if subscriber.name.casefold() == name.casefold():
            return subscriber
    raise SettingsError(f'No subscriber is called "{name}". {suggest(name, [one.name for one in watch.subscribers])}')


def rows(watch: Watch, choice: Choice) -> Iterator[Row]:
    shelters = watch.shelters_in(Run("cats", only=[choice.shelter] if choice.shelter else []))
    wants = subscriber_called(watch, choice.subscriber).wants if choice.subscriber else None
    only = next(iter(shelters)) if len(shelters) == 1 else None
    with watch.store.reading() as db:
        for one in roster.browse(db, watch, "any" if choice.include_gone else "listed", choice.words, only):
            if one.shelter_id not in shelters or choice.sex not in (None, vocabulary.sex(one.animal.sex)):
                continue
            shelter, since = shelters[one.shelter_id].label, watch.settings.local_time(one.since)
            row = asdict(one.animal) | {
                "shelter": shelter,
                "since": since.isoformat(timespec="seconds"),
                "listed": not one.gone,
            }
            if wants:
                verdict = wants.verdict(one.animal, shelter, watch.clock.now())
                row |= {"matches": not verdict.against, "why_not": verdict.against, "not_stated": verdict.unstated}
            yield row


def print_json(found: Iterator[Row]) -> None:
    print("[" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in found) + "]")


def print_csv(found: Iterator[Row], choice: Choice) -> None:
    columns = [*Animal.__struct_fields__, "shelter", "since", "listed"]
    writer = csv.DictWriter(
        sys.stdout, columns + (["matches", "why_not", "not_stated"] if choice.subscriber else []), quoting=csv.QUOTE_ALL
    )
    print("\ufeff", end="")  # Without it, Excel guesses the encoding wrongly.
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in found)


def _cell(value: object) -> str:
    text = " | ".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)
    # A spreadsheet would run it as a formula.
    return (
        f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")) else text
    )


def print_table(found: Iterator[Row], choice: Choice) -> None:
    listed = sorted(found, key=lambda row: not row.get("matches", True))
    header = ["Id", "Name", "Sex", "Age", "Breed", "Shelter", "Since"] + (
        [f"For {choice.subscriber}"] if choice.subscriber else []
    )
    logs.table(header, [_cells(row)[: len(header)] for row in listed], limit=len(listed))
    matching = f", of which {sum(row['matches'] for row in listed)} match" if choice.subscriber else ""
    log.info("%s%s.", count(len(listed), "cat"), matching)


def _cells(row: Row) -> list[str]:
    verdict = f"no ({'; '.join(row['why_not'])})" if row.get("why_not") else "yes"
    verdict += f" (not stated: {', '.join(row['not_stated'])})" if row.get("matches") and row["not_stated"] else ""
    stated = [clip(row[name] or "", 30) for name in ("id", "name", "sex", "age", "breed", "shelter")]
    return [*stated, row["since"][:10] + ("" if row["listed"] else ", gone"), verdict]
