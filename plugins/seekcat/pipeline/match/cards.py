"""Queues a card for each subscriber who wants the cat."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from seekcat.domain.arrivals import Arrival, ArrivalKind
from seekcat.domain.filters import judge
from seekcat.domain.messages import CARDS_PER_NOTICE, Card, CardKind, Notice
from seekcat.domain.redaction import redact
from seekcat.domain.text import some
from seekcat.errors import SettingsError
from seekcat.locales import translator
from seekcat.logs import log
from seekcat.pipeline.match.profiles import read_profiles
from seekcat.store import Db, arrivals, cats, outbox
from seekcat.store.cats import CatKey, ShelterCat
from seekcat.store.database import batches
from seekcat.watch import Run, Watch


def card_topic(cat_id: int, number: int) -> str:
    return f"card:{cat_id}:{number}"


def card_for(watch: Watch, kind: CardKind, cat: ShelterCat) -> Card:
    shelter = watch.shelters[cat.shelter_id]
    # Not a feed, which people cannot read, nor an address that holds a secret.
    is_public_page = shelter.selectors and redact(shelter.url) == shelter.url
    page = shelter.url if is_public_page and not cat.animal.profile_url else None
    return Card(kind, cat.animal, shelter.label, shelter.host, cat.ref, page=page)


def queue_card(db: Db, watch: Watch, topic: str, kind: CardKind, cat: ShelterCat, readers: Iterable[int]) -> None:
    """Queue a card, fitted to each subscriber's language and filters."""
    card = card_for(watch, kind, cat)
    now = watch.clock.now()
    versions = defaultdict(list)
    for subscriber_id in readers:
        subscriber = watch.audience.subscribers[subscriber_id]
        unstated = judge(subscriber.filters, cat.animal, card.shelter, now).unstated
        versions[subscriber.language, unstated].append(subscriber_id)
    for (language, unstated), subscriber_ids in versions.items():
        version = replace(card, language=language, unstated=unstated)
        outbox.queue(db, topic, version, watch.audience.addresses_of(subscriber_ids), now, cat.key)


def queue_arrivals(watch: Watch) -> int:
    with watch.store.reading() as db:
        released = arrivals.waiting(db, "release")
        news = [a for a in (*arrivals.waiting(db, "match"), *released) if a.shelter_id in watch.shelters]
        facts = cats.get(db, [arrival.cat_id for arrival in news])
    found = [facts[CatKey(arrival.cat_id, arrival.shelter_id)] for arrival in news]
    read_profiles(watch, [cat for cat in found if _wanting(watch, cat)])
    for batch in batches(news, 50):
        with watch.store.writing() as db:
            facts = cats.get(db, [arrival.cat_id for arrival in batch])
            lists: dict[int, list[ShelterCat]] = defaultdict(list)
            for arrival in batch:
                if arrivals.take(db, arrival):
                    cat = facts[CatKey(arrival.cat_id, arrival.shelter_id)]
                    _queue_arrival(db, watch, arrival, cat, arrival in released, lists)
            for subscriber_id, listed in lists.items():
                t = translator(watch.audience.subscribers[subscriber_id].language)
                for part in batches(listed, CARDS_PER_NOTICE):
                    notice = Notice(
                        "list", t("🐱 These may be new"), "", tuple(card_for(watch, "new", c) for c in part)
                    )
                    addresses = watch.audience.addresses_of([subscriber_id])
                    outbox.queue(db, f"list:{part[0].cat_id}", notice, addresses, watch.clock.now())
    return len(news)


def _wanting(watch: Watch, cat: ShelterCat) -> list[int]:
    label = watch.shelters[cat.shelter_id].label
    subscribers = watch.audience.subscribers
    return [i for i in subscribers if judge(subscribers[i].filters, cat.animal, label, watch.clock.now()).fits]


def _queue_arrival(
    db: Db, watch: Watch, arrival: Arrival, cat: ShelterCat, released: bool, lists: dict[int, list[ShelterCat]]
) -> None:
    topic = card_topic(cat.cat_id, arrival.number)
    subscribers = watch.audience.subscribers
    told = arrivals.told(db, cat.cat_id)
    wanting = [i for i in _wanting(watch, cat) if told.get(i, 0) < arrival.number]
    wanting = [i for i in wanting if not (released and subscribers[i].filters[0].reserved)]
    arrivals.mark_told(db, cat.cat_id, arrival.number, wanting)
    if arrival.kind == ArrivalKind.DOUBT:
        for subscriber_id in wanting:
            lists[subscriber_id].append(cat)
        return
    reached = set()
    if arrival.number > 1:
        outbox.discard_unsent_cards(db, cat.cat_id, except_topic=topic)
        addresses = outbox.addresses_reached(db, cat.cat_id, except_topic=topic)
        reached = {a.subscriber_id for a in watch.audience.addresses_of(wanting) if a.id in addresses}
    queue_card(db, watch, topic, "new", cat, [i for i in wanting if i not in reached])
    queue_card(db, watch, topic, "back", cat, reached)
    log.info(
        "%s (%s): for %s.", cat.animal.name, cat.animal.id, some([subscribers[i].name for i in wanting]) or "nobody"
    )


def queue_test_card(watch: Watch, run: Run, id_or_name: str) -> None:
    with watch.store.reading() as db:
        found = {cat.cat_id: cat for cat in cats.called(db, id_or_name) if cat.shelter_id in watch.shelters}
    if len(found) != 1:
        ids = [cat.animal.id for cat in found.values()]
        problem = f"could be {some(ids)}" if found else "is no cat that Seekcat has seen"
        raise SettingsError(f'The test cat "{id_or_name}" {problem}. Give an id from `seekcat cats`.')
    [cat] = found.values()
    read_profiles(watch, [cat])
    with watch.store.writing() as db:
        queue_card(db, watch, f"test:{run.id}", "test", cats.get(db, found)[cat.key], watch.audience.operators)
