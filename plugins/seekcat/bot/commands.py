"""What the bot does without a model. Each runs in the transaction that marks its update as applied."""

from collections.abc import Callable
from functools import partial
from html import escape

from seekcat.bot import handover
from seekcat.bot.context import ChatContext, Reply
from seekcat.domain.messages import reference
from seekcat.domain.text import clip
from seekcat.pipeline.match.notices import status_lines
from seekcat.store import Db, chats, conversations, shelters
from seekcat.store.catalog import Sighting
from seekcat.store.chats import Saved
from seekcat.watch import roster

PAGE = 5
MOST_SAVED = 100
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


def help_(db: Db, context: ChatContext, _: str) -> list[Reply]:
    t = context.t
    opening = t("I tell you about each new cat. Ask me anything, or reply to a card to ask about that cat.")
    return [context.say("\n".join([opening, "", *(f"/{name} · {t(text)}" for name, text in MENU.items())]))]


def cats(db: Db, context: ChatContext, position: str) -> list[Reply]:
    t, listed = context.t, roster.browse(db, context.watch, skip=_number(position))
    page, following = roster.page(listed, PAGE, partial(roster.suits, context.watch, context.subscriber))
    more = [{t("More ›"): f"cats:{following}"}] if following else []
    return _listing(
        context, page, "save", more, t("No match so far.") if more else t("No listed cat matches you just now.")
    )


def saved(db: Db, context: ChatContext, position: str) -> list[Reply]:
    t, start, own = context.t, _number(position), chats.saved(db, context.person)
    page = [
        found for cat in own[start : start + PAGE] if (found := roster.find(db, context.watch, reference(cat.animal)))
    ]
    more = [{t("More ›"): f"saved:{start + PAGE}"}] if own[start + PAGE :] else []
    return _listing(context, page, "unsave", more, t("You have saved no cat yet. Tap Save under a card."))


def _listing(
    context: ChatContext, page: list[Sighting], action: str, more: list[dict[str, str]], if_empty: str
) -> list[Reply]:
    lines, buttons, photos = [], [], []
    for number, one in enumerate(page, 1):
        cat, label = one.animal, f"{number}. {clip(one.animal.name, 30)}"
        name = f'<a href="{escape(cat.profile_url)}">{escape(label)}</a>' if cat.profile_url else escape(label)
        stated = (
            context.t("No longer listed") if one.gone else None,
            cat.sex,
            cat.age,
            cat.breed,
            context.watch.shelters[one.shelter_id].label,
        )
        lines.append(f"<b>{name}</b>\n{escape(' · '.join(clip(fact, 50) for fact in stated if fact))}")
        buttons.append({f"{'♥' if action == 'save' else '✕'} {label}": f"{action}:{reference(cat.key)}"})
        photos += [(cat.photo_url, label)] if cat.photo_url else []
    return [
        *context.acknowledge(),
        *context.show(photos),
        context.say_markup("\n\n".join(lines) or escape(if_empty), buttons + more),
    ]


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 8 else 0


def _about_a_cat(act: Callable[[Db, ChatContext, Sighting], list[Reply]]) -> Command:
    def command(db: Db, context: ChatContext, ref: str) -> list[Reply]:
        found = roster.find(db, context.watch, ref)
        return act(db, context, found) if found else context.acknowledge(context.t("I do not know that cat."))

    return command


@_about_a_cat
def save(db: Db, context: ChatContext, one: Sighting) -> list[Reply]:
    t = context.t
    if len(chats.saved(db, context.person)) >= MOST_SAVED:
        return context.acknowledge(t("You have saved {number} cats. Remove some under /saved.", number=MOST_SAVED))
    chats.save(db, Saved(context.person, str(context.subscriber.telegram), one.animal.key, told_gone=one.gone))
    return context.acknowledge(t("Saved. I will tell you if {name} leaves the listing.", name=one.animal.name))


@_about_a_cat
def unsave(db: Db, context: ChatContext, one: Sighting) -> list[Reply]:
    chats.unsave(db, context.person, one.animal.key)
    return context.acknowledge(context.t("Removed."))


@_about_a_cat
def photos(db: Db, context: ChatContext, one: Sighting) -> list[Reply]:
    others = [(url, clip(one.animal.name, 100)) for url in one.animal.photos if url != one.animal.photo_url]
    return [*context.acknowledge("" if others else context.t("The shelter has no more photos.")), *context.show(others)]


def pause(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.set_paused(db, str(context.subscriber.telegram), paused=True)
    return [context.say(context.t("Paused. After /resume you get the cards of the cats that are still listed."))]


def resume(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.set_paused(db, str(context.subscriber.telegram), paused=False)
    return [context.say(context.t("Cards are on. Any that waited come with the next check."))]


def status(db: Db, context: ChatContext, _: str) -> list[Reply]:
    t, watch = context.t, context.watch
    lines = status_lines(watch, context.subscriber, shelters.states(db, watch.shelters).values())
    lines += [t("Your cards are paused. Send /resume.")] if context.subscriber.telegram in chats.paused(db) else []
    return [context.say("\n".join(lines))]


def forget(db: Db, context: ChatContext, _: str) -> list[Reply]:
    chats.unsave(db, context.person)
    conversations.forget(db, context.person)
    return [context.say(context.t("Our conversation and your saved cats are erased."))]


TYPED: dict[str, Command] = {
    "start": help_,
    "help": help_,
    "human": handover.ask,
    "reply": handover.reply,
} | {command.__name__: command for command in (cats, saved, pause, resume, status, forget)}
TAPPED: dict[str, Command] = {"cats": cats, "saved": saved, "save": save, "unsave": unsave, "photos": photos}
