"""ntfy, Discord, Slack, Matrix, webhooks and the rest, through Apprise."""

import logging
import mimetypes
import os
import re
from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING, Any

from seekcat.delivery.channels.base import Batch, Channel, Request, SendError, WrongForm
from seekcat.delivery.channels.photos import Photos, picture_on
from seekcat.delivery.rendering import Renderer, fields
from seekcat.domain import lazy_re
from seekcat.domain.messages import Card, Message
from seekcat.domain.redaction import conceal
from seekcat.net.client import Page

if TYPE_CHECKING:
    from apprise import NotifyBase

TIMEOUT = 40
MOST_PARTS = 4
"""A message that a service would take in more parts than this is shortened. Most take one part a second."""
# Discord and Slack would turn these into a call to everyone, or into a link.
_MENTION = lazy_re.compile(r"(@(?=\w)|<(?=[!@#\w])|\](?=\())")


class ViaApprise(Channel):
    def __init__(self, variable: str, renderer: Renderer, photos: Photos) -> None:
        self.name = variable
        self._renderer = renderer
        self._photos = photos

    def gap_for(self, address: str) -> float:
        return 1

    def service(self) -> "NotifyBase":
        from apprise import Apprise, OverflowMode  # Slow to import.

        logging.getLogger("apprise").propagate = False  # Its log holds addresses.
        url = os.environ.get(self.name, "").strip()
        # Any long part could be the token. A host name or an ordinary word would garble the log.
        conceal(url, *(part for part in re.split(r"[/?&=:@#]", url) if len(part) >= 12 and "." not in part))
        if not url or (service := Apprise.instantiate(url)) is None:
            raise SendError(f"{self.name} must hold one Apprise address. Set it in .env.", scope="channel")
        if "overflow=" not in url:
            service.overflow_mode = OverflowMode.SPLIT  # Or a long list is refused, or cut short.
        return service

    def requests(self, batch: Batch) -> Generator[Request]:
        [message] = batch.messages
        service = self.service()
        title, _, body = _MENTION.sub("\\1\u200b", self._text_for(service, message)).partition("\n")
        if service.body_max_line_count:  # Desktop notifications drop the lines past their limit.
            body = " · ".join(filter(None, body.splitlines()))
        send = partial(self._send, service, title, body.strip() or title)
        picture = picture_on(message) if isinstance(message, Card) and service.attachment_support else None
        if picture and (photo := self._photos.get(picture)):
            yield partial(send, photo)
        yield partial(send, None)

    def _text_for(self, service: "NotifyBase", message: Message) -> str:
        """Give the fullest text that suits a service: all of it, each cat's name and link, or the names alone."""
        room = MOST_PARTS * service.body_maxlen
        whole = self._renderer.text(message)
        values = fields(message)
        cards = [values] if values["is_card"] else values["cards"]
        if len(whole) <= room or not cards:
            return whole
        names = [f"{card['name']} ({card['status']})" if card["status"] else card["name"] for card in cards]
        links = [f"{name}: {card['profile_url'] or card['brief']}" for name, card in zip(names, cards, strict=True)]
        body = "\n".join(links)
        if len(body) > room:
            body = ", ".join(names)
        return f"{values['title']}\n{body}"

    def _send(self, service: "NotifyBase", title: str, body: str, photo: Page | None) -> str:
        from apprise import Apprise
        from apprise.attachment.memory import AttachMemory

        attachment = None
        if photo:
            kind = photo.content_type.partition(";")[0]
            attachment = AttachMemory(photo.body, f"photo{mimetypes.guess_extension(kind) or '.jpg'}", kind)
        options: dict[str, Any] = {
            "body_format": "text",
            "attach": attachment,
            "timeout": TIMEOUT,
            "log_level": logging.WARNING,
        }
        with Apprise(service).notify(body, title, **options) as result:
            if result:
                return ""
            reason = " ".join(entry.message for entry in result.logs())[:300] or "No answer in time."
        lasting = bool(re.search(r"error=4(?!08|29)\d\d", reason))
        if lasting and photo:
            raise WrongForm(f"{self.name}: {reason}")
        raise SendError(f"{self.name}: {reason}", lasting=lasting)
