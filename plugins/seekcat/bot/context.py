"""One message or button tap, and the replies that can be made to it."""

from dataclasses import dataclass
from html import escape
from typing import Any

from seekcat.delivery.channels.telegram_api import NO_PREVIEW, Photo, album_request, destination, keyboard
from seekcat.locales import Translate, translator
from seekcat.settings import Subscriber
from seekcat.watch import Watch

Json = dict[str, Any]
Reply = Json
"""A method's name under "method", and its fields."""


def message_in(update: Json) -> Json:
    """Give an update's message: for a tap, the one that holds the button."""
    return dict(update.get("message") or update.get("callback_query", {}).get("message") or {})


def chat_of(update: Json) -> str | None:
    chat = message_in(update).get("chat")
    return str(chat["id"]) if chat else None


@dataclass(frozen=True)
class ChatContext:
    watch: Watch
    subscriber: Subscriber
    update: Json

    @property
    def message(self) -> Json:
        return message_in(self.update)

    @property
    def tap(self) -> Json | None:
        return self.update.get("callback_query")

    @property
    def chat(self) -> str:
        return str(self.message["chat"]["id"])

    @property
    def address(self) -> str:
        # A plain reply has a thread id too, which must not be echoed.
        if self.message.get("is_topic_message"):
            return f"{self.chat}/{self.message['message_thread_id']}"
        return self.chat

    @property
    def is_operator(self) -> bool:
        audience = self.watch.audience
        return self.subscriber.telegram in [audience.subscribers[operator].telegram for operator in audience.operators]

    @property
    def person(self) -> str:
        """From Telegram's own fields, never from text or a button. A group's members are kept apart."""
        return f"{self.chat}:{(self.tap or self.message).get('from', {}).get('id')}"

    @property
    def t(self) -> Translate:
        return translator(self.subscriber.language)

    def say(self, text: str, buttons: list[dict[str, str]] | None = None) -> Reply:
        return self.say_markup(escape(text), buttons)

    def say_markup(self, markup: str, buttons: list[dict[str, str]] | None = None) -> Reply:
        reply = text_to(self.address, markup)
        return reply | keyboard(buttons) if buttons else reply

    def show(self, photos: list[Photo]) -> list[Reply]:
        if not photos:
            return []
        return [album_request(photos) | destination(self.address)]

    def acknowledge(self, text: str = "") -> list[Reply]:
        """Answer a tap, or its button keeps spinning. A typed command gets the text as a message."""
        if self.tap:
            return [{"method": "answerCallbackQuery", "callback_query_id": self.tap["id"], "text": text[:190]}]
        return [self.say(text)] if text else []


def text_to(address: str, markup: str) -> Reply:
    return {"method": "sendMessage", "text": markup, "parse_mode": "HTML"} | NO_PREVIEW | destination(address)
