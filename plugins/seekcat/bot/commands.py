"""What the bot does without a model. Each runs in the transaction that marks its update as applied."""

from collections.abc import Callable
from functools import partial
from html import escape

from seekcat.bot import handover
from seekcat.bot.context import ChatContext, Reply
from seekcat.delivery.channels.telegram_api import Photo
from seekcat.domain.text import clip
from seekcat.store import Db, chats, conversations
from seekcat.store.catalog import Sighting
from seekcat.store.chats import SavedCat
from seekcat.watch import health, roster

PAGE = 5
MOST_SAVED = 100
_SIGNS = {"save": "♥", "unsave": "✕"}
Command = Callable[[Db, ChatContext, str], list[Reply]]
MENU = {
    "cats": "The cats that match you now",
    "saved": "The cats that you saved",
    "pause": "Hold the cards",
    "resume": "Send the cards again",
    "status": "When the shelters were last checked",
    "human": "Ask a person",
    "forget": "Erase our conversation and your saved cats",
    "help": "This list",
}


def show_help(db: Db, context: ChatContext, _: str) -> list[Reply]:
    t = context.t
    lines = [t("I tell you about each new cat. Ask me anything, or reply to a card to ask about that cat."), ""]
    lines += [f"/{name} · {t(text)}" for name, text in MENU.items()]
    return [context.say("\n".join(lines))]


def ignore(db: Db, context: ChatContext, _: str) -> list[Reply]:
    return context.acknowledge()


def cats(db: Db, context: ChatContext, position: str) -> list[Reply]:
    t = context.t
    listed = roster.browse(db, context.watch, skip=_number(position))
    page = roster.page(listed, PAGE, partial(roster.suits, context.watch, context.subscriber))
    if page.next_position:
        return _cat_list(context, page.cats, "save", f"cats:{page.next_position}", t("No match so far."))
    return _cat_list(context, page.cats, "save", None, t("No listed cat matches you just now."))


def saved(db: Db, context: ChatContext, position: str) -> list[Reply]:
    t = context.t
    start = _number(position)
    remaining = chats.saved(db, context.person)[start:]
    found = [roster.find(db, context.watch, cat.cat_id) for cat in remaining[:PAGE]]
    more = f"saved:{start + PAGE}" if len(remaining) > PAGE else None
    if_empty = t("You have saved no cat yet. Tap Save under a card.")
    return _cat_list(context, list(filter(None, found)), "unsave", more, if_empty)


def _cat_list(context: ChatContext, page: list[Sighting], action: str, more: str | None, if_empty: str) -> list[Reply]:
    """Reply with the cats' photos, and then a line and a button for each."""
    lines = []
    buttons = []
    photos = []
    for number, sighting in enumerate(page, 1):
        label = f"{number}. {clip(sighting.animal.name, 30)}"
        lines.append(_cat_line(context, sighting, label))
        buttons.append({f"{_SIGNS[action]} {label}": f"{action}:{sighting.ref}"})
        if sighting.animal.photo_url:
            photos.append(Photo(sighting.animal.photo_url, label))
    if more:
        buttons.append({context.t("More ›"): more})
    text = "\n\n".join(lines) or escape(if_empty)
    return [*context.acknowledge(), *context.show(photos), context.say_markup(text, buttons)]


def _cat_line(context: ChatContext, sighting: Sighting, label: str) -> str:
    animal = sighting.animal
    name = escape(label)
    if animal.profile_url:
        name = f'<a href="{escape(animal.profile_url)}">{name}</a>'
    facts = [animal.sex, animal.age, animal.breed, context.watch.shelters[sighting.shelter_id].label]
    if sighting.gone:
        facts.insert(0, context.t("No longer listed"))
    return f"<b>{name}</b>\n{escape(' · '.join(clip(fact, 50) for fact in facts if fact))}"


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 8 else 0


def _about_a_cat(act: Callable[[Db, ChatContext, Sighting], list[Reply]]) -> Command:
    def command(db: Db, context: ChatContext, ref: str) -> list[Reply]:
        found = roster.find_by_ref(db, context.watch, ref)
        if found is None:
            return context.acknowledge(context.t("I do not know that cat."))
        return act(db, context, found)

    return command


@_about_a_cat
def save(db: Db, context: ChatContext, cat: Sighting) -> list[Reply]:
    t = context.t
    if len(chats.saved(db, context.person)) >= MOST_SAVED:
        return context.acknowledge(t("You have saved {number} cats. Remove some under /saved.", number=MOST_SAVED))
    chats.save(db, SavedCat(context.person, str(context.subscriber.telegram), cat.cat_id, told_gone=cat.gone))
    return context.acknowledge(t("Saved. I will tell you if {name} leaves the listing.", name=cat.animal.name))


@_about_a_cat
def unsave(db: Db, context: ChatContext, cat: Sighting) -> list[Reply]:
    chats.unsave(db, context.person, cat.cat_id)
    return context.acknowledge(context.t("Removed."))


@_about_a_cat
def photos(db: Db, context: ChatContext, cat: Sighting) -> list[Reply]:
    animal = cat.animal
    others = [Photo(url, clip(animal.name, 100)) for url in animal.photos if url != animal.photo_url]
    if not others:
        return context.acknowledge(context.t("The shelter has no more photos."))
    return [*context.acknowledge(), *context.show(others)]


def pause(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.set_paused(db, str(context.subscriber.telegram), paused=True)
    return [context.say(context.t("Paused. After /resume you get the cards of the cats that are still listed."))]


def resume(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.set_paused(db, str(context.subscriber.telegram), paused=False)
    return [context.say(context.t("Cards are on. Any that waited come with the next check."))]


def status(db: Db, context: ChatContext, _: str) -> list[Reply]:
    t = context.t
    lines = health.status_lines(context.watch, context.subscriber, health.of_shelters(db, context.watch))
    if context.subscriber.telegram in chats.paused(db):
        lines.append(t("Your cards are paused. Send /resume."))
    return [context.say("\n".join(lines))]


def forget(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.unsave_all(db, context.person)
    conversations.forget(db, context.person)
    return [context.say(context.t("Our conversation and your saved cats are erased."))]


TYPED: dict[str, Command] = {
    "start": show_help,
    "help": show_help,
    "cats": cats,
    "saved": saved,
    "pause": pause,
    "resume": resume,
    "status": status,
    "human": handover.ask,
    "reply": handover.reply,
    "forget": forget,
}
TAPPED: dict[str, Command] = {"cats": cats, "saved": saved, "save": save, "unsave": unsave, "photos": photos}
