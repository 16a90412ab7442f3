"""Passes a question to the operator, and the operator's reply back."""

from html import escape

from seekcat.bot.context import ChatContext, Reply, text_to
from seekcat.domain.messages import Notice
from seekcat.domain.text import clip
from seekcat.store import Db, conversations, outbox
from seekcat.watch import Watch


def pass_on(db: Db, watch: Watch, person: str, name: str, address: str, question: str) -> None:
    number = conversations.open_handover(db, person, address)
    how = f"To answer, reply to this message in Telegram, or send the bot: /reply {number} your answer"
    notice = Notice("handover", f"🙋 {name} asks for a person", f"{clip(question, 1_000)}\n\n{how}")
    outbox.queue(db, f"handover:{number}", notice, watch.operators, watch.clock.now())


def ask(db: Db, context: ChatContext, question: str) -> list[Reply]:
    t = context.t
    if not question:
        return [context.say(t("Put your question after /human, in the same message."))]
    pass_on(db, context.watch, context.person, context.subscriber.name, context.address, question)
    return [context.say(t("I have asked a person. Their reply will come here."))]


def reply(db: Db, context: ChatContext, argument: str) -> list[Reply]:
    number, _, text = argument.partition(" ")
    is_operator = any(operator.telegram == context.subscriber.telegram for operator in context.watch.operators)
    usable = is_operator and text and number.isdecimal() and len(number) < 10
    if not (address := conversations.handover_address(db, int(number)) if usable else None):
        return [context.say(context.t("There is no such question for you to answer."))]
    return [text_to(address, escape(f"🙋 {clip(text, 4_000)}")), context.say(context.t("Passed on."))]
