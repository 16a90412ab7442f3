"""Works out which messages may go now, and where, under today's settings."""

from collections import defaultdict
from typing import NamedTuple

from seekcat.domain.messages import rank
from seekcat.settings import Subscriber
from seekcat.store import chats, outbox
from seekcat.store.outbox import Entry
from seekcat.watch import Watch

NEWS = ("new", "back")
_DUTIES = ("alert", "handover")  # Pausing one's cards does not pause being the operator.
_AT_ANY_HOUR = ("test", "edit")  # One was asked for just now, and the other makes no sound.


class Recipient(NamedTuple):
    name: str
    channel: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} by {self.channel}"


Due = dict[Recipient, list[Entry]]


class AddressBook:
    """Follows a subscriber through a change of name or a change of address."""

    def __init__(self, subscribers: list[Subscriber]) -> None:
        self._by_name = {(one.name, channel): one for one in subscribers for channel in one.addresses}
        self._by_address = {route: one for one in subscribers for route in one.addresses.items()}

    def subscriber(self, entry: Entry) -> Subscriber | None:
        named = self._by_name.get((entry.subscriber, entry.channel))
        return named or self._by_address.get((entry.channel, entry.address))


def waiting(watch: Watch, *, animal: str | None = None) -> list[tuple[Subscriber, Entry]]:
    """What will go out by itself sooner or later. Messages for somebody no longer in the settings stay."""
    book = AddressBook(watch.subscribers)
    with watch.store.reading() as db:
        entries = outbox.due(db, watch.clock.now(), animal=animal)
    known = ((subscriber, entry) for entry in entries if (subscriber := book.subscriber(entry)))
    return [
        (subscriber, entry) for subscriber, entry in known if not (subscriber.digest and entry.content.kind in NEWS)
    ]


def due(watch: Watch, *, animal: str | None = None) -> Due:
    return due_among(watch, waiting(watch, animal=animal))


def due_among(watch: Watch, messages: list[tuple[Subscriber, Entry]]) -> Due:
    with watch.store.reading() as db:
        paused = chats.paused(db) if watch.settings.bot else set()
    found = defaultdict(list)
    for subscriber, entry in messages:
        recipient = Recipient(subscriber.name, entry.channel, subscriber.addresses[entry.channel])
        is_paused = entry.channel == "telegram" and subscriber.telegram in paused and entry.content.kind not in _DUTIES
        if entry.content.kind in _AT_ANY_HOUR or not (is_paused or subscriber.is_quiet(watch.time_for(subscriber))):
            found[recipient].append(entry)
    for entries in found.values():
        entries.sort(key=lambda entry: (entry.attempts, rank(entry.content)))
    return found
