"""Queues the messages that are not about an arrival: summaries, saved cats' departures and the heartbeat."""

from seekcat.domain.clock import DAY
from seekcat.domain.filters import judge, looks_at
from seekcat.domain.messages import NEWS, Notice
from seekcat.domain.text import clip, some
from seekcat.locales import translator
from seekcat.pipeline.match.cards import card_topic, queue_card
from seekcat.pipeline.match.profiles import read_profiles
from seekcat.settings import Subscriber
from seekcat.store import Db, arrivals, cats, chats, checks, outbox, shelters, stays
from seekcat.store.cats import ShelterCat
from seekcat.watch import Watch, health

SEPARATE_SUMMARIES = 5
"""More new shelters than this share one summary."""
HEARTBEATS_KEPT_FOR = 30 * DAY


def queue_summaries(watch: Watch) -> None:
    with watch.store.reading() as db:
        due = sorted(shelters.awaiting_summary(db) & watch.shelters.keys())
    if len(due) > SEPARATE_SUMMARIES:
        _summarise(watch, due)
    else:
        for shelter_id in due:
            _summarise(watch, [shelter_id])


def _summarise(watch: Watch, shelter_ids: list[int]) -> None:
    samples: dict[int, ShelterCat] = {}
    names: dict[int, list[str]] = {}
    now = watch.clock.now()
    with watch.store.reading() as db:
        for shelter_id in shelter_ids:
            shelter = watch.shelters[shelter_id]
            listed = [cat for cat in cats.listed_at(db, shelter_id) if shelter.watches(cat.animal)]
            names[shelter_id] = [clip(cat.animal.name, 30) for cat in listed]
            listed.sort(key=lambda cat: not cat.animal.photo_url)
            for subscriber_id, subscriber in watch.audience.subscribers.items():
                if subscriber_id not in samples and not subscriber.digest:
                    fitting = (cat for cat in listed if judge(subscriber.filters, cat.animal, shelter.label, now).fits)
                    if sample := next(fitting, None):
                        samples[subscriber_id] = sample
    read_profiles(watch, samples.values())
    with watch.store.writing() as db:
        if not shelters.awaiting_summary(db).issuperset(shelter_ids):
            return  # Another run got here first.
        for shelter_id in shelter_ids:
            shelters.change(db, shelter_id, summary_due=False)
        facts = cats.get(db, [cat.cat_id for cat in samples.values()])
        for subscriber_id, subscriber in watch.audience.subscribers.items():
            if theirs := [i for i in shelter_ids if looks_at(subscriber.filters, watch.shelters[i].label)]:
                summary = _summary(
                    subscriber, [watch.shelters[i].label for i in theirs], [n for i in theirs for n in names[i]]
                )
                outbox.queue(
                    db, f"summary:{shelter_ids[0]}:{now}", summary, watch.audience.addresses_of([subscriber_id]), now
                )
            if cat := samples.get(subscriber_id):
                number = arrivals.latest_number(db, cat.cat_id)
                arrivals.mark_told(db, cat.cat_id, number, [subscriber_id])
                queue_card(db, watch, card_topic(cat.cat_id, number), "sample", facts[cat.key], [subscriber_id])


def _summary(subscriber: Subscriber, shelter_names: list[str], names: list[str]) -> Notice:
    t = translator(subscriber.language)
    some_names = some(names, 30, more=t("{names} and {number} more"))
    listed = t("Listed now ({number}): {names}.", number=len(names), names=some_names)
    title = t("👀 Seekcat is watching {shelters}", shelters=some(shelter_names, 3))
    lines = [listed if names else t("Nobody is listed just now."), t("From here on, you will hear of each new one.")]
    return Notice("summary", title, "\n".join(lines))


def queue_saved_departures(db: Db, watch: Watch) -> None:
    saved = chats.saved(db)
    staying = stays.staying(db, {cat.cat_id for cat in saved})
    for cat in saved:
        is_gone = cat.cat_id not in staying
        if is_gone != cat.told_gone:
            chats.set_told(db, cat, told_gone=is_gone)
            if is_gone:
                _queue_saved_departure(db, watch, cat.cat_id, cat.chat)


def _queue_saved_departure(db: Db, watch: Watch, cat_id: int, chat: str) -> None:
    now = watch.clock.now()
    name = next(iter(cats.get(db, [cat_id]).values())).animal.name
    for address in watch.audience.addresses.values():
        subscriber = watch.audience.owner(address.id)
        if address.channel == "telegram" and subscriber.telegram == chat:
            t = translator(subscriber.language)
            notice = Notice("saved", t("♥ {name}, whom you saved, is no longer listed", name=name))
            outbox.queue(db, f"saved:{cat_id}:{now}", notice, [address], now)


def queue_heartbeat(watch: Watch) -> None:
    """Say that nothing is new. It goes by the time of the latest check, so that a rerun adds none."""
    if watch.settings.heartbeat == "never":
        return
    with watch.store.writing() as db:
        healths = health.of_shelters(db, watch)
        checked = health.last_check(healths)
        if checked <= outbox.last_queued(db, (*NEWS, "summary", "heartbeat")):
            return
        last = outbox.last_queued(db, ["heartbeat"]) or checks.first_time(db) or checked
        if watch.settings.heartbeat == "daily" and checked - last < DAY:
            return
        outbox.discard_heartbeats(db, sent_before=checked - HEARTBEATS_KEPT_FOR)
        for subscriber_id, subscriber in watch.audience.subscribers.items():
            if subscriber.digest:  # That is a sign of life too.
                continue
            t = translator(subscriber.language)
            text = "\n".join(health.status_lines(watch, subscriber, healths))
            heartbeat = Notice("heartbeat", t("🐾 Checked, nothing new"), text)
            addresses = watch.audience.addresses_of([subscriber_id])
            outbox.queue(db, f"heartbeat:{checked}", heartbeat, addresses, watch.clock.now())
