"""Queues the messages that are not about an arrival: summaries, alerts and the heartbeat."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from seekcat.domain.clock import DAY
from seekcat.domain.messages import Card, Notice
from seekcat.domain.text import clip, some
from seekcat.locales import Translate, translator
from seekcat.pipeline.match.cards import card_topic, queue_card
from seekcat.pipeline.match.profiles import read_profiles
from seekcat.settings import Subscriber
from seekcat.store import Db, animals, archive, arrivals, checks, events, outbox, shelters
from seekcat.store.events import Event
from seekcat.store.shelters import ShelterState
from seekcat.watch import Watch

SEPARATE_SUMMARIES = 5
"""More new shelters than this share one summary."""


def queue_alerts(db: Db, watch: Watch) -> None:
    for event in events.waiting(db, "alert"):
        events.take(db, [event])
        outbox.queue(db, f"alert:{event.id}", event.notice, watch.operators, watch.clock.now())


def queue_summaries(watch: Watch) -> None:
    configured = watch.shelters
    with watch.store.reading() as db:
        baselines = [event for event in events.waiting(db, "baseline") if event.shelter_id in configured]
    for group in [baselines] if len(baselines) > SEPARATE_SUMMARIES else [[event] for event in baselines]:
        _summarise(watch, group)


def _summarise(watch: Watch, baselines: list[Event]) -> None:
    samples: dict[str, Card] = {}
    names: dict[int, list[str]] = {}
    now = watch.clock.now()
    with watch.store.reading() as db:
        places = shelters.states(db, [event.shelter_id for event in baselines])
        for place in places.values():
            listing = archive.listing(db, place.progress.listing_id if place.progress else None)
            listed = [animal for animal in listing.animals if watch.shelters[place.id].watches(animal)]
            names[place.id] = [clip(animal.name, 30) for animal in listed]
            listed.sort(key=lambda animal: not animal.photo_url)
            for subscriber in (one for one in watch.subscribers if one.name not in samples and not one.digest):
                if sample := next((cat for cat in listed if subscriber.wants.allow(cat, place.name, now)), None):
                    samples[subscriber.name] = Card("sample", sample, place.name, place.host)
    read_profiles(watch, ((card.host, card.animal) for card in samples.values()))
    with watch.store.writing() as db:
        if not events.take(db, baselines):
            return
        for subscriber in watch.subscribers:
            if theirs := [place for place in places.values() if subscriber.wants.looks_at(place.name)]:
                summary = _summary(subscriber, theirs, [name for place in theirs for name in names[place.id]])
                outbox.queue(db, f"summary:{baselines[0].id}", summary, [subscriber], now)
            if card := samples.get(subscriber.name):
                # Under the topic of a real card, so that the cat is not announced again.
                key = card.animal.key
                telling = max((one.telling for one in arrivals.of(db, [key])[key]), default=1)
                queue_card(
                    db, watch, card_topic(key, telling), replace(card, animal=animals.get(db, [key])[key]), [subscriber]
                )


def _summary(subscriber: Subscriber, places: list[ShelterState], names: list[str]) -> Notice:
    t = translator(subscriber.language)
    listed = t(
        "Listed now ({number}): {names}.", number=len(names), names=some(names, 30, more=t("{names} and {number} more"))
    )
    title = t("👀 Seekcat is watching {shelters}", shelters=some([place.name for place in places], 3))
    return Notice("summary", title, listed + "\n" + t("From here on, you will hear of each new one."))


def queue_heartbeat(watch: Watch) -> None:
    """Goes by the time of the latest check, so that a rerun adds none."""
    if watch.settings.heartbeat == "never":
        return
    configured = watch.shelters
    with watch.store.writing() as db:
        states = shelters.states(db, configured).values()
        checked = _last_check(states)
        if not checked or (outbox.last_queued(db, ("new", "back", "summary", "heartbeat")) or 0) >= checked:
            return
        last = outbox.last_queued(db, ["heartbeat"]) or checks.first_time(db) or checked
        if watch.settings.heartbeat == "daily" and checked - last < DAY:
            return
        outbox.discard_heartbeats(db, sent_before=checked - 30 * DAY)
        for subscriber in (one for one in watch.subscribers if not one.digest):  # A digest is a sign of life too.
            t = translator(subscriber.language)
            heartbeat = Notice(
                "heartbeat", t("🐾 Checked, nothing new"), "\n".join(status_lines(watch, subscriber, states))
            )
            outbox.queue(db, f"heartbeat:{checked}", heartbeat, [subscriber], watch.clock.now())


def status_lines(watch: Watch, subscriber: Subscriber, states: Collection[ShelterState]) -> list[str]:
    t, checked = translator(subscriber.language), _last_check(states)
    when = watch.settings.show_time(checked, subscriber.timezone) if checked else "-"
    return [t("Last check: {time}. Shelters: {number}.", time=when, number=len(states)), *concerns(t, states)]


def _last_check(states: Iterable[ShelterState]) -> float:
    return max((state.progress.through for state in states if state.progress), default=0)


def concerns(t: Translate, states: Iterable[ShelterState]) -> list[str]:
    """Why silence might not mean no news."""
    known = [(state.name, state.progress) for state in states if state.progress]
    found = {
        "Cannot be read just now: {names}.": [name for name, own in known if own.failures],
        "Listing few or no animals: {names}.": [name for name, own in known if own.doubted_since],
        "With cards that cannot be read: {names}.": [
            f"{name} ({own.unreadable})" for name, own in known if own.unreadable
        ],
    }
    return [t(concern, names=some(names, 5)) for concern, names in found.items() if names]
