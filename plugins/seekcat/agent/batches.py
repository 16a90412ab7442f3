"""Groups the cards that await a note into what the agent is shown at one time."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from seekcat.delivery import addressing
from seekcat.domain.animals import Animal
from seekcat.domain.messages import Card
from seekcat.store import outbox
from seekcat.store.outbox import QueuedMessage
from seekcat.watch import Watch

BATCH_SIZE = 10


@dataclass
class Cat:
    animal: Animal
    cards: list[QueuedMessage] = field(default_factory=list)
    handled: bool = False


@dataclass
class NoteBatch:
    """Cats for the subscribers who share a language and wishes, by the shelter's id."""

    language: str
    wishes: str
    cats: dict[str, Cat] = field(default_factory=dict)

    @property
    def left(self) -> list[Cat]:
        return [cat for cat in self.cats.values() if not cat.handled]


class _NoteKey(NamedTuple):
    """Cards with the same key share one note."""

    language: str
    wishes: str
    cat_id: int | None


def take_batches(watch: Watch) -> list[NoteBatch]:
    """Take the cards that are due. One that waits out quiet hours shares their note, at no further cost."""
    waiting = [queued for queued in addressing.waiting(watch) if isinstance(queued.content, Card)]
    due_notes: set[_NoteKey] = set()
    for due in addressing.due_among(watch, waiting).values():
        due_notes.update(_note_key(watch, queued) for queued in due)
    wanted = [queued for queued in waiting if _note_key(watch, queued) in due_notes]
    with watch.store.writing() as db:
        taken = outbox.take_for_writing(db, [queued.id for queued in wanted])

    cats: dict[_NoteKey, Cat] = {}
    for queued in wanted:
        if queued.id in taken and isinstance(queued.content, Card):
            cats.setdefault(_note_key(watch, queued), Cat(queued.content.animal)).cards.append(queued)
    return _split(cats)


def _note_key(watch: Watch, queued: QueuedMessage) -> _NoteKey:
    subscriber = watch.audience.owner(queued.address_id)
    return _NoteKey(subscriber.language, subscriber.wishes, queued.cat_id)


def _split(cats: dict[_NoteKey, Cat]) -> list[NoteBatch]:
    by_readers: dict[tuple[str, str], list[NoteBatch]] = defaultdict(list)
    for key, cat in cats.items():
        batches = by_readers[key.language, key.wishes]
        # Two cats can have one id, and the id is all that the model names a cat by.
        if not batches or len(batches[-1].cats) == BATCH_SIZE or cat.animal.id in batches[-1].cats:
            batches.append(NoteBatch(key.language, key.wishes))
        batches[-1].cats[cat.animal.id] = cat
    return list(chain.from_iterable(by_readers.values()))
