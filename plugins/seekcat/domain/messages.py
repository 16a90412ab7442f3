"""What subscribers are sent."""

from typing import Literal, NamedTuple

from msgspec import Struct

from seekcat.domain.animals import Animal

Fit = Literal["good", "unknown", "poor"]
CardKind = Literal["new", "back", "sample", "test"]
CARDS_PER_NOTICE = 10
NEWS = ("new", "back")
SHORT_LIVED = ("alert", "heartbeat", "edit")
"""Kinds of message that are not worth sending long after."""


class Card(Struct, frozen=True, tag=True, omit_defaults=True):
    kind: CardKind
    animal: Animal
    shelter: str
    host: str
    """The configured host, the only one whose photos may be at a private address."""
    ref: str = ""
    """The cat's name in buttons and addresses."""
    language: str = "en"
    unstated: tuple[str, ...] = ()
    """What the subscriber filters on, and the shelter does not say."""
    note: str | None = None
    quote: str | None = None
    fit: Fit = "unknown"
    gone: bool = False
    page: str | None = None
    """The shelter's list, where the animal has no page of its own."""


class Edit(Struct, frozen=True, tag=True, omit_defaults=True):
    """Brings a card that was sent up to date."""

    card: Card
    message_id: str
    adds_photo: bool = False
    kind: Literal["edit"] = "edit"


class Notice(Struct, frozen=True, tag=True, omit_defaults=True):
    kind: Literal["summary", "heartbeat", "alert", "digest", "list", "saved", "handover"]
    title: str
    text: str = ""
    cards: tuple[Card, ...] = ()


Message = Card | Edit | Notice


class Address(NamedTuple):
    """One way to reach one subscriber."""

    id: int
    subscriber_id: int
    subscriber_name: str
    channel: str
    value: str
    inbox: str
    """A message reaches each inbox once, so subscribers who share a chat share their cards."""

    def __str__(self) -> str:
        return f"{self.subscriber_name} by {self.channel}"


def rank(message: Message) -> int:
    """Give the order of sending: notices, then cards with the best fit first, then edits."""
    if isinstance(message, Notice):
        return 0
    if isinstance(message, Card):
        return 1 + ("good", "unknown", "poor").index(message.fit)
    return 4


def caption(message: Message) -> str:
    """Say how a log refers to a message."""
    if isinstance(message, Edit):
        return f"edit of {caption(message.card)}"
    if isinstance(message, Card):
        return f"{message.animal.name} ({message.animal.id})"
    return message.kind
