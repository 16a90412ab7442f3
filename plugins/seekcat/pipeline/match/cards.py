"""Queues a card for each subscriber who wants the animal."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from seekcat.delivery.addressing import AddressBook
from seekcat.domain.messages import Card
from seekcat.domain.redaction import redact
from seekcat.domain.text import some
from seekcat.logs import log
from seekcat.pipeline.match.profiles import read_profiles
from seekcat.settings import Subscriber
from seekcat.store import Db, animals, arrivals, outbox, shelters
from seekcat.store.arrivals import News
from seekcat.store.database import batches
from seekcat.watch import Watch


def card_topic(animal: str, telling: int) -> str:
    return f"card:{animal}:{telling}"


def queue_card(db: Db, watch: Watch, topic: str, card: Card, subscribers: Iterable[Subscriber]) -> None:
    """Fits the card to each subscriber's language and filters."""
    if not card.animal.profile_url:
        card = replace(card, page=_public_page(watch, card.shelter))
    now, versions = watch.clock.now(), defaultdict(list)
    for subscriber in subscribers:
        versions[subscriber.language, subscriber.wants.verdict(card.animal, card.shelter, now).unstated].append(
            subscriber
        )
    for (language, unstated), readers in versions.items():
        outbox.queue(db, topic, replace(card, language=language, unstated=unstated), readers, now)


def _public_page(watch: Watch, label: str) -> str | None:
    """Not a feed, which people cannot read, nor an address that holds a secret."""
    pages = [shelter.url for shelter in watch.settings.shelters if shelter.selectors and shelter.label == label]
    return pages[0] if len(pages) == 1 and redact(pages[0]) == pages[0] else None


def queue_arrivals(watch: Watch) -> int:
    with watch.store.reading() as db:
        news = arrivals.unmatched(db)
        places = shelters.states(db, {one.shelter_id for one, _ in news})
        facts = animals.get(db, [one.animal for one, _ in news])
    now = watch.clock.now()
    found = [(places[one.shelter_id], facts[one.animal]) for one, _ in news]
    read_profiles(
        watch, ((at.host, cat) for at, cat in found if any(s.wants.allow(cat, at.name, now) for s in watch.subscribers))
    )
    for batch in batches(news, 50):
        with watch.store.writing() as db:
            facts = animals.get(db, [one.animal for one, _ in batch])
            for one, released in batch:
                if arrivals.take(db, one):
                    place = places[one.shelter_id]
                    _queue_arrival(db, watch, one, Card("new", facts[one.animal], place.name, place.host), released)
    return len(news)


def _queue_arrival(db: Db, watch: Watch, news: News, card: Card, released: bool) -> None:
    """A cat that is no longer reserved is news to those who turn reserved cats down."""
    topic, now, told = card_topic(news.animal, news.telling), watch.clock.now(), set()
    if news.telling > 1:
        outbox.discard_unsent_cards(db, news.animal, except_topic=topic)
        book = AddressBook(watch.subscribers)
        told = {known.name for entry in outbox.cards_about(db, news.animal) if (known := book.subscriber(entry))}
    asked = [subscriber for subscriber in watch.subscribers if not (released and subscriber.wants.reserved)]
    wanting = [subscriber for subscriber in asked if subscriber.wants.allow(card.animal, card.shelter, now)]
    queue_card(db, watch, topic, card, (one for one in wanting if one.name not in told))
    queue_card(db, watch, topic, replace(card, kind="back"), (one for one in wanting if one.name in told))
    log.info("%s (%s): for %s.", card.animal.name, card.animal.id, some([one.name for one in wanting]) or "nobody")
