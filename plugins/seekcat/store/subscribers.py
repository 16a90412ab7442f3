"""One row for each subscriber that there has ever been, and one for each of their addresses."""

from typing import Any, NamedTuple

from sqlalchemy import insert, literal, select, update

from seekcat.store.database import Db
from seekcat.store.tables import addresses, announcements, outbox, subscribers


class AddressRow(NamedTuple):
    id: int
    subscriber_id: int
    channel: str
    value: str
    removed_at: float | None


class SubscriberRow(NamedTuple):
    id: int
    name: str
    settings: dict[str, Any] | None
    removed_at: float | None
    addresses: dict[str, AddressRow]
    """By channel."""


def rows(db: Db) -> dict[int, SubscriberRow]:
    """Load every subscriber: the present ones, and then the others, the latest first."""
    query = select(*subscribers.c["id", "name", "settings", "removed_at"])
    query = query.order_by(subscribers.c.removed_at.desc().nulls_first(), subscribers.c.id)
    found = {row.id: SubscriberRow(row.id, row.name, row.settings, row.removed_at, {}) for row in db.execute(query)}
    for row in db.execute(select(addresses)).all():
        if row.subscriber_id in found:  # A reader may see an address that was added between the two queries.
            found[row.subscriber_id].addresses[row.channel] = AddressRow(*row)
    return found


def add(db: Db, **values: Any) -> int:
    return int(db.scalars(insert(subscribers).returning(subscribers.c.id), values).one())


def change(db: Db, subscriber_id: int, **values: Any) -> None:
    db.execute(update(subscribers).where(subscribers.c.id == subscriber_id), values)


def add_address(db: Db, subscriber_id: int, channel: str, value: str) -> None:
    db.execute(insert(addresses), {"subscriber_id": subscriber_id, "channel": channel, "value": value})


def change_address(db: Db, address_id: int, **values: Any) -> None:
    db.execute(update(addresses).where(addresses.c.id == address_id), values)


def hand_over(db: Db, old: AddressRow, new: AddressRow) -> None:
    """Give one address's messages to another, and what its subscriber was told to the other's."""
    theirs = outbox.alias()
    has_topic = select(theirs.c.id).where(theirs.c.topic == outbox.c.topic, theirs.c.address_id == new.id).exists()
    db.execute(update(outbox).where(outbox.c.address_id == old.id, ~has_topic).values(address_id=new.id))

    known = select(announcements.c.cat_id).where(announcements.c.subscriber_id == new.subscriber_id)
    told = select(announcements.c.cat_id, literal(new.subscriber_id), announcements.c.number).where(
        announcements.c.subscriber_id == old.subscriber_id, announcements.c.cat_id.not_in(known)
    )
    db.execute(insert(announcements).from_select(["cat_id", "subscriber_id", "number"], told))


def last_digests(db: Db) -> dict[int, float]:
    query = select(subscribers.c.id, subscribers.c.last_digest_at).where(subscribers.c.last_digest_at.is_not(None))
    return dict(db.execute(query).all())
