"""The subscribers and their addresses, by their ids in the store."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from seekcat.domain.filters import Filter
from seekcat.domain.messages import Address
from seekcat.settings import Subscriber
from seekcat.store.subscribers import SubscriberRow


class Audience:
    def __init__(self, subscribers: dict[int, Subscriber], rows: dict[int, SubscriberRow]) -> None:
        self.subscribers = subscribers
        self.addresses: dict[int, Address] = {}
        self._by_subscriber: dict[int, list[Address]] = {}
        self.by_filters: dict[tuple[Filter, ...], list[int]] = {}
        """The subscribers who want the same, for whom a cat is judged once."""
        for subscriber_id, subscriber in subscribers.items():
            self.by_filters.setdefault(subscriber.filters, []).append(subscriber_id)
            self._by_subscriber[subscriber_id] = _addresses(subscriber, rows[subscriber_id])
            self.addresses.update((address.id, address) for address in self._by_subscriber[subscriber_id])

    @property
    def operators(self) -> list[int]:
        """Those who are marked as such, or else the first subscriber."""
        marked = [subscriber_id for subscriber_id, subscriber in self.subscribers.items() if subscriber.operator]
        return marked or list(self.subscribers)[:1]

    def addresses_of(self, subscriber_ids: Iterable[int]) -> list[Address]:
        found = []
        for subscriber_id in subscriber_ids:
            found += self._by_subscriber[subscriber_id]
        return found

    def sharing(self, inbox: str) -> list[int]:
        return self._by_inbox[inbox]

    @cached_property
    def _by_inbox(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for address in self.addresses.values():
            found[address.inbox].append(address.subscriber_id)
        return found

    def owner(self, address_id: int) -> Subscriber:
        return self.subscribers[self.addresses[address_id].subscriber_id]


def _addresses(subscriber: Subscriber, row: SubscriberRow) -> list[Address]:
    found = []
    for channel, value in subscriber.addresses.items():
        inbox = f"{channel}:{value}"
        if subscriber.digest:  # Their cards wait for their own digest, and must not stand in for another's.
            inbox += f" digest {row.id}"
        found.append(Address(row.addresses[channel].id, row.id, subscriber.name, channel, value, inbox))
    return found
