"""Groups the cards that await a note into what the agent is shown at one time."""

from collections import defaultdict
from dataclasses import dataclass, field

from seekcat.delivery import addressing
from seekcat.domain.animals import Animal
from seekcat.domain.messages import Card
from seekcat.store import outbox
from seekcat.store.outbox import Entry
from seekcat.watch import Watch

BATCH_SIZE = 10


@dataclass
class Cat:
    animal: Animal
    entries: list[Entry] = field(default_factory=list)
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


def take_batches(watch: Watch) -> list[NoteBatch]:
    """A card that waits out quiet hours shares the note of one that is due, at no further cost."""
    waiting = addressing.waiting(watch)
    due_ids = {entry.id for entries in addressing.due_among(watch, waiting).values() for entry in entries}
    cards = [(one, entry, entry.content) for one, entry in waiting if isinstance(entry.content, Card)]
    wanted = {(one.language, one.wishes, card.animal.key) for one, entry, card in cards if entry.id in due_ids}
    due = [(one, entry) for one, entry, card in cards if (one.language, one.wishes, card.animal.key) in wanted]
    with watch.store.writing() as db:
        taken = outbox.take_for_writing(db, [entry.id for _, entry in due])
    audiences: dict[tuple[str, str], dict[str, Cat]] = defaultdict(dict)
    for subscriber, entry in due:
        if entry.id in taken and isinstance(entry.content, Card):
            animal = entry.content.animal
            audiences[subscriber.language, subscriber.wishes].setdefault(animal.key, Cat(animal)).entries.append(entry)
    return [batch for audience, cats in audiences.items() for batch in _split(*audience, list(cats.values()))]


def _split(language: str, wishes: str, cats: list[Cat]) -> list[NoteBatch]:
    batches: list[NoteBatch] = []
    for cat in cats:
        # Two platforms can use one id, and the id is all that the model names a cat by.
        if not batches or len(batches[-1].cats) == BATCH_SIZE or cat.animal.id in batches[-1].cats:
            batches.append(NoteBatch(language, wishes))
        batches[-1].cats[cat.animal.id] = cat
    return batches
