"""Applies one update: its effects and its replies are recorded together, so it is applied once."""

from collections.abc import Callable

from seekcat.bot import commands, handover
from seekcat.bot.assistant import Assistant
from seekcat.bot.assistant.grounding import Listener
from seekcat.bot.context import ChatContext, Json, Reply, chat_of, message_in, text_to
from seekcat.domain.clock import DAY
from seekcat.domain.messages import reference
from seekcat.domain.text import one_line
from seekcat.settings import Subscriber
from seekcat.store import Db, conversations, outbox, routes
from seekcat.watch import Watch, roster

Effect = Callable[[Db], list[Reply]]


def subscriber_in(watch: Watch, chat: str) -> Subscriber | None:
    with watch.store.reading() as db:
        moved = routes.moved(db)
    return next(
        (
            one
            for one in watch.subscribers
            if one.telegram and chat in (one.telegram, moved.get(("telegram", one.telegram)))
        ),
        None,
    )


def prepare(desk: Assistant, update: Json, on_thinking: Callable[[Reply], None]) -> Effect:
    """Does the slow part, outside any transaction."""
    watch, chat = desk.watch, str(chat_of(update))
    if (subscriber := subscriber_in(watch, chat)) is None:
        return lambda db: _refuse(db, watch, chat)
    context, text = ChatContext(watch, subscriber, update), message_in(update).get("text", "").strip()
    if context.tap:
        action, _, argument = context.tap.get("data", "").partition(":")
        return lambda db: (
            commands.TAPPED[action](db, context, argument) if action in commands.TAPPED else context.acknowledge()
        )
    if text.startswith("/"):
        name, _, argument = one_line(text[1:]).partition(" ")
        return lambda db: commands.TYPED.get(name.partition("@")[0].lower(), commands.help_)(db, context, argument)
    if not text:  # A sticker, a photo, somebody joining.
        return lambda db: []
    return _free_text(desk, context, text, on_thinking)


def _free_text(desk: Assistant, context: ChatContext, text: str, on_thinking: Callable[[Reply], None]) -> Effect:
    watch, quoted = desk.watch, context.message.get("reply_to_message", {}).get("message_id")
    with watch.store.reading() as db:
        topic, animal = outbox.sent_as(db, f"{context.chat}:{quoted}")
        about = roster.find(db, watch, reference(animal)) if animal else None
    if topic.startswith("handover:"):
        return lambda db: handover.reply(db, context, f"{topic.partition(':')[2]} {text}")
    on_thinking({"method": "sendChatAction", "chat_id": context.chat, "action": "typing"})
    answer = desk.answer(context.person, context.t, text, about, Listener())

    def record(db: Db) -> list[Reply]:
        if answer.checkpoint:
            conversations.save(db, context.person, answer.checkpoint)
        if answer.handed_over:
            handover.pass_on(db, watch, context.person, context.subscriber.name, context.address, answer.handed_over)
        return [context.say(answer.text)]

    return record


def _refuse(db: Db, watch: Watch, chat: str) -> list[Reply]:
    """Once a day at most, so that a stranger cannot use up the bot's rate limit."""
    key, now = f"stranger:{chat}", watch.clock.now()
    if routes.free_at(db, [key]) > now:
        return []
    routes.hold(db, {key: now + DAY})
    return [text_to(chat, f"This bot is private. To join, give its operator your chat id: {chat}")]
