"""Makes the store's shelters and subscribers agree with the settings file, keeping their history through an edit."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from seekcat.domain.incidents import shelter_subject
from seekcat.domain.pairing import Keys, pair_rows
from seekcat.domain.redaction import redact
from seekcat.settings import Shelter, Subscriber
from seekcat.store import Db, archive, checks, incidents, shelters, subscribers
from seekcat.store.checks import NewCheck
from seekcat.store.shelters import ShelterRow
from seekcat.store.subscribers import AddressRow, SubscriberRow


def pair_shelters(configured: Sequence[Shelter], rows: Sequence[ShelterRow]) -> dict[int, Shelter]:
    """Find the row of each shelter that has one: by its address, or else its name, or else a like address."""
    by_key = {row.key: row.id for row in reversed(rows)}
    if all(shelter.key in by_key for shelter in configured):  # As in nearly every run.
        return {by_key[shelter.key]: shelter for shelter in configured}
    wanted = [_shelter_keys(shelter.key, shelter.label, shelter.url) for shelter in configured]
    stored = {row.id: _shelter_keys(row.key, row.name, (row.settings or {}).get("url")) for row in rows}
    paired = pair_rows(wanted, stored)
    return {paired[place]: configured[place] for place in sorted(paired)}


def _shelter_keys(key: str, name: str, url: str | None) -> Keys:
    if url is None:
        return [key], [], [name.casefold()], []
    parts = urlsplit(redact(url))  # Two keys look alike once they are masked.
    like_address = ((parts.hostname or "").removeprefix("www."), parts.path, parts.query)
    return [key], [(like_address, name.casefold())], [name.casefold()], [like_address]


def shelters_agree(configured: Sequence[Shelter], rows: Sequence[ShelterRow]) -> bool:
    watched = {row.key: row.settings for row in rows if row.removed_at is None}
    return watched == {shelter.key: shelter.as_written for shelter in configured}


def sync_shelters(db: Db, configured: Sequence[Shelter], now: float) -> None:
    rows = shelters.rows(db)
    paired = pair_shelters(configured, rows)
    for row in rows:
        if row.id in paired:
            _update_shelter(db, row, paired[row.id], now)
        elif row.removed_at is None:
            _stop_watching(db, row, now)
            shelters.change(db, row.id, removed_at=now)
            incidents.remove(db, shelter_subject(row.id))
    known = {shelter.key for shelter in paired.values()}
    shelters.add(db, [_shelter_values(shelter) for shelter in configured if shelter.key not in known])


def _shelter_values(shelter: Shelter) -> dict[str, Any]:
    return {"key": shelter.key, "name": shelter.label, "host": shelter.host, "settings": shelter.as_written}


def _update_shelter(db: Db, row: ShelterRow, shelter: Shelter, now: float) -> None:
    if row.key != shelter.key and row.removed_at is None:
        _stop_watching(db, row, now)
    if row.settings != shelter.as_written or row.removed_at is not None:
        shelters.change(db, row.id, removed_at=None, **_shelter_values(shelter))


def _stop_watching(db: Db, row: ShelterRow, now: float) -> None:
    """Let go of a shelter's address. Until it is next seen, no time counts towards an absence."""
    state = shelters.states(db, [row.id])[row.id]
    if state.history:
        checks.add(db, [NewCheck(row.id, "settings", now)])
    if state.page_id:
        archive.set_superseded(db, state.page_id, now)
    judged_under = None if state.judged_under is None else shelters.CHANGED
    shelters.change(db, row.id, page_id=None, page_at=None, conditions=None, rest_until=0, judged_under=judged_under)


def pair_subscribers(configured: Sequence[Subscriber], rows: dict[int, SubscriberRow]) -> dict[int, Subscriber]:
    """Find the row of each subscriber who has one: by their name, or else by one of their addresses."""
    wanted = [([subscriber.name], list(subscriber.addresses.items())) for subscriber in configured]
    stored = {}
    for row in rows.values():
        stored[row.id] = ([row.name], [(address.channel, address.value) for address in row.addresses.values()])
    paired = pair_rows(wanted, stored)
    return {paired[place]: configured[place] for place in sorted(paired)}


def subscribers_agree(configured: Sequence[Subscriber], rows: dict[int, SubscriberRow]) -> bool:
    present = {row.name: row.settings for row in rows.values() if row.removed_at is None}
    return present == {subscriber.name: subscriber.as_written for subscriber in configured}


def sync_subscribers(db: Db, configured: Sequence[Subscriber], now: float) -> None:
    rows = subscribers.rows(db)
    paired = pair_subscribers(configured, rows)
    dropped: list[AddressRow] = []
    for row in rows.values():
        subscriber = paired.get(row.id)
        if subscriber and (row.settings != subscriber.as_written or row.removed_at is not None):
            subscribers.change(db, row.id, name=subscriber.name, settings=subscriber.as_written, removed_at=None)
            dropped += _sync_addresses(db, row.id, row.addresses, subscriber.addresses, now)
        elif not subscriber and row.removed_at is None:
            subscribers.change(db, row.id, removed_at=now)
            dropped += _sync_addresses(db, row.id, row.addresses, {}, now)
    known = {subscriber.name for subscriber in paired.values()}
    for subscriber in configured:
        if subscriber.name not in known:
            subscriber_id = subscribers.add(db, name=subscriber.name, settings=subscriber.as_written)
            _sync_addresses(db, subscriber_id, {}, subscriber.addresses, now)
    if dropped:
        _hand_over(db, dropped)


def _sync_addresses(
    db: Db, subscriber_id: int, rows: dict[str, AddressRow], wanted: dict[str, str], now: float
) -> list[AddressRow]:
    """Keep one row a channel, so that waiting messages follow a new address. Returns the rows that were dropped."""
    for channel, value in wanted.items():
        if channel in rows:
            subscribers.change_address(db, rows[channel].id, value=value, removed_at=None)
        else:
            subscribers.add_address(db, subscriber_id, channel, value)
    dropped = [row for row in rows.values() if row.channel not in wanted and row.removed_at is None]
    for row in dropped:
        subscribers.change_address(db, row.id, removed_at=now)
    return dropped


def _hand_over(db: Db, dropped: list[AddressRow]) -> None:
    """Where another subscriber has a dropped address, its messages become theirs."""
    in_use = {}
    for row in subscribers.rows(db).values():
        for address in row.addresses.values():
            if address.removed_at is None:
                in_use[address.channel, address.value] = address
    for old in dropped:
        if new := in_use.get((old.channel, old.value)):
            subscribers.hand_over(db, old, new)
