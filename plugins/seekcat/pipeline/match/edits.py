"""Keeps cards true after their cat has left, been reserved or been given a photo."""

from msgspec.structs import replace

from seekcat.domain.animals import Animal
from seekcat.domain.messages import Card, Edit
from seekcat.store import Db, cats, edits, outbox, stays
from seekcat.store.cats import CatKey
from seekcat.store.edits import StaleCard
from seekcat.watch import Watch


def follow_cats(db: Db, watch: Watch) -> None:
    stale_cards = edits.take_stale(db)
    cat_ids = {stale.queued.cat_id for stale in stale_cards if stale.queued.cat_id}
    facts = cats.get(db, cat_ids)
    staying = stays.staying(db, cat_ids)
    for stale in stale_cards:
        queued = stale.queued
        assert queued.cat_id
        assert queued.shelter_id
        # The card keeps to its own shelter's facts, for as long as that shelter lists the cat.
        listed_at = staying.get(queued.cat_id, [queued.shelter_id])
        shelter_id = queued.shelter_id if queued.shelter_id in listed_at else listed_at[0]
        animal = facts[CatKey(queued.cat_id, shelter_id)].animal
        if queued.state != "sent":
            edits.rewrite(db, queued, replace(stale.card, animal=animal))
        else:
            _queue_edit(db, watch, stale, _updated(stale.card, animal, gone=queued.cat_id not in staying))


def _queue_edit(db: Db, watch: Watch, stale: StaleCard, card: Card) -> None:
    address = watch.audience.addresses.get(stale.queued.address_id)
    if card == stale.card or not (address and address.channel == "telegram" and stale.message_id):
        return
    topic = f"edit:{stale.queued.id}"
    unsent = edits.remove_edit(db, topic)
    adds_photo = card.animal.photo_url != stale.card.animal.photo_url or bool(unsent and unsent.adds_photo)
    outbox.queue(db, topic, Edit(card, stale.message_id, adds_photo), [address], watch.clock.now())
    edits.set_shown(db, stale.queued, card)


def _updated(card: Card, animal: Animal, *, gone: bool) -> Card:
    photo = card.animal.photo_url or animal.photo_url
    is_news = bool(animal.reserved) != bool(card.animal.reserved)
    reserved = animal.reserved if is_news else card.animal.reserved
    return replace(card, gone=gone, animal=replace(card.animal, reserved=reserved, photo_url=photo))
