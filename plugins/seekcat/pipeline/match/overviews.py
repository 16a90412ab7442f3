"""Tells of many listed cats at once: a new shelter's summary, and the catch-up after joining or a change of filter."""

import hashlib
from collections import defaultdict
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import msgspec

from seekcat.domain.arrivals import Arrival, ArrivalKind, waiting_since
from seekcat.domain.filters import FROM_PROFILES, Filter, Filters, age_limits, judge, looks_at, next_limit_at
from seekcat.domain.messages import CARDS_PER_NOTICE, Notice
from seekcat.domain.news import never_stated
from seekcat.domain.text import clip, count, some
from seekcat.locales import Translate, translator
from seekcat.logs import log
from seekcat.pipeline.match.cards import awaits_profile, card_topic, queue_card_for, verdict_of, write_card
from seekcat.pipeline.match.profiles import is_unread, read_profiles
from seekcat.store import Db, arrivals, cats, edits, matching, outbox, shelters, subscribers
from seekcat.store.cats import ShelterCat
from seekcat.store.matching import Numbers
from seekcat.watch import Watch

SEPARATE_SUMMARIES = 5
"""More new shelters than this share one summary."""
UPGRADED = ""
"""As `matched_under`: the subscriber is from a store that did not keep it, and is owed no catch-up."""


class _Overview(NamedTuple):
    """How some listed cats do under one subscriber's filters."""

    listed: int
    fitting: list[ShelterCat]
    unread: list[ShelterCat]
    """They fit so far, but their profiles may say otherwise."""
    never_stated: dict[str, list[str]]
    """By shelter."""


def _listed(db: Db, watch: Watch, shelter_ids: list[int]) -> dict[int, list[ShelterCat]]:
    found = {}
    for shelter_id in shelter_ids:
        shelter = watch.shelters[shelter_id]
        found[shelter_id] = [cat for cat in cats.listed_at(db, shelter_id) if shelter.watches(cat.animal)]
    return found


def _overview(watch: Watch, filters: Filters, listed: dict[int, list[ShelterCat]]) -> _Overview:
    now = watch.clock.now()
    seen = set()
    fitting: dict[int, ShelterCat] = {}
    unread: dict[int, ShelterCat] = {}
    lacking = {}
    for shelter_id, own_cats in listed.items():
        label = watch.shelters[shelter_id].label
        if not looks_at(filters, label):
            continue
        for cat in own_cats:
            seen.add(cat.cat_id)
            verdict = judge(filters, cat.animal, label, now)
            if verdict.fits:
                (unread if awaits_profile(watch, cat, verdict) else fitting).setdefault(cat.cat_id, cat)
        facts = never_stated(filters, [cat.animal for cat in own_cats], label, now)
        if facts and any(is_unread(watch, cat) for cat in own_cats):
            facts = [fact for fact in facts if fact not in FROM_PROFILES]
        if facts:
            lacking[label] = facts
    only_unread = [cat for cat in unread.values() if cat.cat_id not in fitting]
    return _Overview(len(seen), list(fitting.values()), only_unread, lacking)


def _caveats(t: Translate, overview: _Overview) -> list[str]:
    lines = []
    if overview.unread:
        lines.append(t("Not read yet, and may fit too: {number}.", number=len(overview.unread)))
    for shelter, facts in list(overview.never_stated.items())[:SEPARATE_SUMMARIES]:
        awaited = ", ".join(map(t, facts))
        lines.append(t("Your filter waits for what {shelter} never states: {facts}.", shelter=shelter, facts=awaited))
    return lines


def _count_as_told(
    db: Db, subscriber_id: int, counted: Numbers, overview: _Overview, arrived: dict[int, Arrival]
) -> None:
    for cat in (*overview.fitting, *overview.unread):
        counted[cat.cat_id] = arrived[cat.cat_id].number
    matching.set_counted(db, subscriber_id, counted)


def _watch_ages(db: Db, watch: Watch, listed: dict[int, list[ShelterCat]]) -> None:
    """Have each cat matched again when it grows into a filter, or out of one."""
    limits = age_limits(watch.audience.by_filters)
    times = {}
    for own_cats in listed.values() if limits else ():
        for cat in own_cats:
            if moment := next_limit_at(limits, cat.animal, watch.clock.now()):
                times[cat.key] = moment
    matching.bring_forward(db, times)


def queue_summaries(watch: Watch, *, may_request: bool) -> None:
    with watch.store.reading() as db:
        due = sorted(shelters.awaiting_summary(db) & watch.shelters.keys())
    if len(due) > SEPARATE_SUMMARIES:
        _summarise(watch, due, may_request=may_request)
    else:
        for shelter_id in due:
            _summarise(watch, [shelter_id], may_request=may_request)


def _summarise(watch: Watch, shelter_ids: list[int], *, may_request: bool) -> None:
    with watch.store.reading() as db:
        listed = _listed(db, watch, shelter_ids)
    overviews = {filters: _overview(watch, filters, listed) for filters in watch.audience.by_filters}
    samples = {}
    for filters, overview in overviews.items():
        if overview.fitting:
            samples[filters] = min(overview.fitting, key=lambda cat: not cat.animal.photo_url)
    if may_request:
        read_profiles(watch, {cat.key: cat for cat in samples.values() if is_unread(watch, cat)}.values())

    with watch.store.writing() as db:
        if not shelters.awaiting_summary(db).issuperset(shelter_ids):
            return  # Another run got here first.
        arrived = arrivals.latest(db, shelter_ids)
        counted = matching.counted(db)
        for filters, subscriber_ids in watch.audience.by_filters.items():
            labels = [watch.shelters[shelter_id].label for shelter_id in shelter_ids]
            labels = [label for label in labels if looks_at(filters, label)]
            for subscriber_id in subscriber_ids if labels else ():
                _count_as_told(db, subscriber_id, counted[subscriber_id], overviews[filters], arrived)
                _queue_summary(db, watch, subscriber_id, shelter_ids[0], labels, overviews[filters])
                if filters in samples:
                    _queue_sample(db, watch, subscriber_id, samples[filters], arrived[samples[filters].cat_id].number)
        for shelter_id in shelter_ids:
            shelters.change(db, shelter_id, summary_due=False)
        _watch_ages(db, watch, listed)


def _queue_summary(
    db: Db, watch: Watch, subscriber_id: int, shelter_id: int, labels: list[str], overview: _Overview
) -> None:
    subscriber = watch.audience.subscribers[subscriber_id]
    t = translator(subscriber.language)
    names = some([clip(cat.animal.name, 30) for cat in overview.fitting], 30, more=t("{names} and {number} more"))
    if not overview.listed:
        opening = t("Nobody is listed just now.")
    elif len(overview.fitting) == overview.listed:
        opening = t("Listed now ({number}): {names}.", number=overview.listed, names=names)
    elif overview.fitting:
        numbers = {"number": overview.listed, "fitting": len(overview.fitting)}
        opening = t("Listed now: {number}. A fit for you ({fitting}): {names}.", names=names, **numbers)
    else:
        opening = t("Listed now: {number}. None fits you yet.", number=overview.listed)
    lines = [opening, *_caveats(t, overview), t("From here on, you will hear of each new one.")]
    summary = Notice("summary", t("👀 Seekcat is watching {shelters}", shelters=some(labels, 3)), "\n".join(lines))
    now = watch.clock.now()
    topic = f"summary:{shelter_id}:{_fingerprint(subscriber.filters)}:{now}"
    outbox.queue(db, topic, summary, watch.audience.addresses_of([subscriber_id]), now)


def _queue_sample(db: Db, watch: Watch, subscriber_id: int, sample: ShelterCat, number: int) -> None:
    was_told = matching.told(db, [sample.cat_id])[sample.cat_id].get(subscriber_id, 0) >= number
    if was_told or watch.audience.subscribers[subscriber_id].digest:
        return
    [sample] = cats.with_keys(db, [sample.key])  # With its profile.
    queue_card_for(db, watch, card_topic(sample.cat_id, number), "sample", sample, subscriber_id)
    matching.mark_told(db, sample.cat_id, number, [subscriber_id])


def _fingerprint(filters: tuple[Filter, ...]) -> str:
    """Leave the defaults out, so that a new kind of filter changes nobody's fingerprint."""
    return hashlib.sha256(msgspec.json.encode(filters)).hexdigest()[:16]


def _behind(db: Db, watch: Watch) -> dict[int, str | None]:
    """Find the subscribers whose filters are not those that the listed cats were matched under."""
    matched_under = matching.filters_matched_under(db)
    found = {}
    for filters, subscriber_ids in watch.audience.by_filters.items():
        fingerprint = _fingerprint(filters)
        for subscriber_id in subscriber_ids:
            if matched_under[subscriber_id] != fingerprint:
                found[subscriber_id] = matched_under[subscriber_id]
    return found


def queue_catch_ups(watch: Watch) -> None:
    with watch.store.reading() as db:
        if not _behind(db, watch):
            return
    with watch.store.writing() as db:
        behind = _behind(db, watch)
        listed = _settled(db, watch)
        arrived = arrivals.latest(db, listed)
        counted = matching.counted(db)
        is_owed = any(listed.values()) and not _is_taking_over(db, listed, arrived)
        overviews = {}
        for subscriber_id, matched_under in behind.items():
            filters = watch.audience.subscribers[subscriber_id].filters
            if filters not in overviews:
                overviews[filters] = _overview(watch, filters, listed)
            if is_owed and matched_under != UPGRADED:
                _queue_catch_up(db, watch, subscriber_id, overviews[filters], arrived)
            _count_as_told(db, subscriber_id, counted[subscriber_id], overviews[filters], arrived)
            subscribers.change(db, subscriber_id, matched_under=_fingerprint(filters))
        edits.mark_waiting_stale(db, [address.id for address in watch.audience.addresses_of(behind)])
        _watch_ages(db, watch, listed)


def _is_taking_over(db: Db, listed: dict[int, list[ShelterCat]], arrived: dict[int, Arrival]) -> bool:
    """Tell whether this is the first run after `import-seen`, so that the other watcher has told of these cats."""
    if any(matching.filters_matched_under(db).values()):
        return False
    return all(arrived[cat.cat_id].kind == ArrivalKind.IMPORTED for cat in chain(*listed.values()))


def _settled(db: Db, watch: Watch) -> dict[int, list[ShelterCat]]:
    """Load the listed cats, but for those that are about to get a summary or cards of their own."""
    just_arrived = defaultdict(set)
    for arrival in arrivals.unmatched(db):
        just_arrived[arrival.shelter_id].add(arrival.cat_id)
    listed = _listed(db, watch, sorted(watch.shelters.keys() - shelters.awaiting_summary(db)))
    for shelter_id, cat_ids in just_arrived.items():
        if shelter_id in listed:
            listed[shelter_id] = [cat for cat in listed[shelter_id] if cat.cat_id not in cat_ids]
    return listed


def _queue_catch_up(db: Db, watch: Watch, subscriber_id: int, overview: _Overview, arrived: dict[int, Arrival]) -> None:
    subscriber = watch.audience.subscribers[subscriber_id]
    t = translator(subscriber.language)
    told = matching.told_to(db, subscriber_id)
    untold = [cat for cat in overview.fitting if told.get(cat.cat_id, 0) < arrived[cat.cat_id].number]
    newest = nlargest(
        CARDS_PER_NOTICE, untold, key=lambda cat: (waiting_since(cat.animal, arrived[cat.cat_id].at), cat.cat_id)
    )
    cards = []
    for cat in newest:
        cards.append(write_card(watch, "listed", cat, verdict_of(watch, subscriber_id, cat), subscriber.language))
        matching.mark_told(db, cat.cat_id, arrived[cat.cat_id].number, [subscriber_id])

    lines = []
    if len(untold) > len(newest):
        lines.append(t("These are the newest {number}.", number=len(newest)))
    if len(untold) < len(overview.fitting):
        lines.append(t("You have had {number} of them before.", number=len(overview.fitting) - len(untold)))
    lines += [*_caveats(t, overview), t("From here on, you will hear of each new one.")]
    title = t("🔎 Listed now, and a fit for you: {number}", number=len(overview.fitting))

    now = watch.clock.now()
    topic = f"catch-up:{_fingerprint(subscriber.filters)}:{now}"
    addresses = watch.audience.addresses_of([subscriber_id])
    if pictured := tuple(card for card in cards if card.animal.photo_url):
        on_telegram = [address for address in addresses if address.channel == "telegram"]
        outbox.queue(db, f"{topic}:album", Notice("album", title, "", pictured), on_telegram, now)
    outbox.queue(db, topic, Notice("catch-up", title, "\n".join(lines), tuple(cards)), addresses, now)
    log.info("%s: a catch-up, with %s that fit.", subscriber.name, count(len(overview.fitting), "cat"))
