"""The log as a channel, for the demo and for trying settings out."""

from collections.abc import Generator
from functools import partial

from seekcat.delivery.channels.base import Batch, Channel, Request
from seekcat.delivery.rendering import Renderer
from seekcat.domain.messages import Card, Message
from seekcat.logs import log


class TaskLog(Channel):
    name = "The log"

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer

    def requests(self, batch: Batch) -> Generator[Request]:
        yield partial(self.show, f"To {batch.address}", batch.messages[0])

    def show(self, heading: str, message: Message) -> str:
        lines = self._renderer.text(message).splitlines()
        if isinstance(message, Card) and message.animal.photo_url:
            lines.append(f"Photo: {message.animal.photo_url}")
        log.info("%s", "\n".join([f"╭─ {heading}", *(f"│ {line}" for line in lines), "╰─"]))
        return ""
