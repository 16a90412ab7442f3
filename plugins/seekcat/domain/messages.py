"""What subscribers are sent."""

import hashlib
from typing import Literal

from msgspec import Struct

from seekcat.domain.animals import Animal

Fit = Literal["good", "unknown", "poor"]


class Card(Struct, frozen=True, tag=True, omit_defaults=True):
    kind: Literal["new", "back", "sample", "test", "shown"]
    animal: Animal
    shelter: str
    host: str
    """The configured host, the only one whose photos may be at a private address."""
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
    kind: Literal["summary", "heartbeat", "alert", "digest", "saved", "handover"]
    title: str
    text: str = ""
    cards: tuple[Card, ...] = ()


Message = Card | Edit | Notice


def reference(animal_key: str) -> str:
    """A short name for an animal, for buttons and addresses."""
    return hashlib.sha256(animal_key.encode()).hexdigest()[:16]


def rank(message: Message) -> int:
    """The order of sending: notices, then cards with the best fit first, then edits."""
    if isinstance(message, Card):
        return 1 + ("good", "unknown", "poor").index(message.fit)
    return 0 if isinstance(message, Notice) else 4


def caption(message: Message) -> str:
    """How a log refers to a message."""
    if isinstance(message, Edit):
        return f"edit of {caption(message.card)}"
    return f"{message.animal.name} ({message.animal.id})" if isinstance(message, Card) else message.kind
