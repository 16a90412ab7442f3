"""Works out what one update asks for. Its effects and its replies are then recorded together, so it is applied once."""

from collections.abc import Callable
from functools import partial

from seekcat.bot import commands, handover
from seekcat.bot.assistant import Answer, Assistant
from seekcat.bot.assistant.grounding import Listener
from seekcat.bot.context import ChatContext, Json, Reply, chat_of, text_to
from seekcat.domain.clock import DAY
from seekcat.domain.text import one_line
from seekcat.settings import Subscriber
from seekcat.store import Db, conversations, outbox, routes
from seekcat.watch import Watch, roster

Effect = Callable[[Db], list[Reply]]
"""Makes an update's changes to the store, and gives its replies."""


def subscriber_in(watch: Watch, chat: str) -> Subscriber | None:
    with watch.store.reading() as db:
        moved = routes.moved(db)
    for subscriber in watch.subscribers:
        if subscriber.telegram and chat in (subscriber.telegram, moved.get(("telegram", subscriber.telegram))):
            return subscriber
    return None


def prepare(assistant: Assistant, update: Json, show_typing: Callable[[str], None]) -> Effect:
    """Do the slow part of an update, outside any transaction."""
    watch = assistant.watch
    chat = str(chat_of(update))
    subscriber = subscriber_in(watch, chat)
    if subscriber is None:
        return partial(_refuse, watch=watch, chat=chat)

    context = ChatContext(watch, subscriber, update)
    if context.tap:
        action, _, argument = context.tap.get("data", "").partition(":")
        return _command(commands.TAPPED.get(action, commands.ignore), context, argument)
    text = context.message.get("text", "").strip()
    if not text:  # A sticker, a photo, somebody joining.
        return _command(commands.ignore, context, "")
    if text.startswith("/"):
        name, _, argument = one_line(text[1:]).partition(" ")
        name = name.partition("@")[0].lower()
        return _command(commands.TYPED.get(name, commands.show_help), context, argument)
    return _free_text(assistant, context, text, show_typing)


def _command(command: commands.Command, context: ChatContext, argument: str) -> Effect:
    return lambda db: command(db, context, argument)


def _free_text(assistant: Assistant, context: ChatContext, text: str, show_typing: Callable[[str], None]) -> Effect:
    quoted_id = context.message.get("reply_to_message", {}).get("message_id")
    with context.watch.store.reading() as db:
        quoted = outbox.sent_as(db, f"{context.chat}:{quoted_id}")
        about = roster.find(db, context.watch, quoted.cat_id) if quoted else None
    if quoted and quoted.content.kind == "handover":
        number = quoted.topic.partition(":")[2]
        return _command(handover.reply, context, f"{number} {text}")
    show_typing(context.chat)
    answer = assistant.answer(context.person, context.t, text, about, Listener())
    return partial(_record_answer, context=context, answer=answer)


def _record_answer(db: Db, context: ChatContext, answer: Answer) -> list[Reply]:
    if answer.checkpoint:
        conversations.save(db, context.person, answer.checkpoint)
    if answer.handed_over:
        handover.pass_on(db, context, answer.handed_over)
    return [context.say(answer.text)]


def _refuse(db: Db, watch: Watch, chat: str) -> list[Reply]:
    """Turn a stranger away, once a day at most, so that they cannot use up the bot's rate limit."""
    key = f"stranger:{chat}"
    now = watch.clock.now()
    if routes.free_at(db, [key]) > now:
        return []
    routes.hold(db, {key: now + DAY})
    return [text_to(chat, f"This bot is private. To join, give its operator your chat id: {chat}")]
