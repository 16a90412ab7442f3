"""Keeps cards true after their cat has left, been reserved or been given a photo."""

from msgspec.structs import replace

from seekcat.delivery.addressing import AddressBook
from seekcat.domain.animals import Animal
from seekcat.domain.messages import Card, Edit, Notice
from seekcat.locales import translator
from seekcat.store import Db, animals, chats, edits, outbox, stays
from seekcat.watch import Watch


def follow_up(db: Db, watch: Watch) -> None:
    stale = edits.take_stale(db)
    keys = {entry.content.animal.key for entry, _, _ in stale if isinstance(entry.content, Card)}
    facts, staying, book = animals.get(db, keys), stays.staying(db, keys), AddressBook(watch.subscribers)
    for entry, message_id, shown in stale:
        card = shown or entry.content
        assert isinstance(card, Card)
        animal = facts[card.animal.key]
        if entry.state != "sent":
            edits.rewrite(db, entry.id, replace(card, animal=animal))
        elif message_id and (subscriber := book.subscriber(entry)):
            wanted = _updated(card, animal, gone=animal.key not in staying)
            if wanted != card:
                edit = Edit(wanted, message_id, adds_photo=wanted.animal.photo_url != card.animal.photo_url)
                edits.queue_edit(db, entry, edit, subscriber.name, watch.clock.now())
    _announce_saved(db, watch)


def _updated(card: Card, animal: Animal, *, gone: bool) -> Card:
    """A new age or a new name is not worth an edit."""
    photo = card.animal.photo_url or animal.photo_url
    is_news = bool(animal.reserved) != bool(card.animal.reserved)
    reserved = animal.reserved if is_news else card.animal.reserved
    return replace(card, gone=gone, animal=replace(card.animal, reserved=reserved, photo_url=photo))


def _announce_saved(db: Db, watch: Watch) -> None:
    saved = chats.saved(db)
    staying, now = stays.staying(db, {cat.animal for cat in saved}), watch.clock.now()
    for cat in saved:
        if (gone := cat.animal not in staying) == cat.told_gone:
            continue
        chats.set_told(db, cat, told_gone=gone)
        for subscriber in (one for one in watch.subscribers if gone and one.telegram == cat.chat):
            name = animals.get(db, [cat.animal])[cat.animal].name
            notice = Notice(
                "saved", translator(subscriber.language)("♥ {name}, whom you saved, is no longer listed", name=name)
            )
            outbox.queue(db, f"saved:{cat.animal}:{now}", notice, [subscriber], now, only="telegram")
