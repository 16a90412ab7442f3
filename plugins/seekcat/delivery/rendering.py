"""Sets messages in the templates. Every value is escaped as it goes in."""

import html
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from seekcat.delivery.card_text import ROOMS, Room, card_fields
from seekcat.domain import lazy_re
from seekcat.domain.clock import MINUTE
from seekcat.domain.messages import Card, Edit, Message, Notice
from seekcat.domain.text import clip
from seekcat.errors import SettingsError
from seekcat.logs import log
from seekcat.settings.project import TEMPLATES, Project

if TYPE_CHECKING:
    from jinja2 import Template

CAPTION_LIMIT = 1_024
_LINK = lazy_re.compile(r'<a href="([^"]*)">([^<]*)</a>')
_TAG = lazy_re.compile(r"<[^<>]*>")


def fields(message: Message, room: Room = ROOMS[0]) -> dict[str, Any]:
    """Give what a template can use."""
    if isinstance(message, Edit):
        return card_fields(message.card, room)
    if isinstance(message, Card):
        return card_fields(message, room)
    cards = [card_fields(card) for card in message.cards]
    for card in cards:
        card["line"] = _line(card, 3_000 // len(cards))
    return {"is_card": False, "title": clip(message.title, 200), "text": clip(message.text, 1_000), "cards": cards}


def _line(card: dict[str, Any], length: int) -> str:
    """Give what follows a cat's name in a list. The length keeps the list inside Telegram's limit."""
    parts = [card["brief"], card["remark"], card["unstated"]]
    room = min(length, 240) - len(card["name"]) - len(card["status"]) - 8
    return clip(" · ".join(filter(None, parts)), room) if room > 1 else ""


def look_the_same(first: Card, second: Card) -> bool:
    """Tell whether two versions of a card read alike, apart from the age that time has added."""
    minute = (second.as_of or 0) // MINUTE * MINUTE
    return _visible_fields(replace(first, as_of=minute)) == _visible_fields(replace(second, as_of=minute))


@lru_cache(maxsize=256)  # A cat's readers mostly have the same card.
def _visible_fields(card: Card) -> dict[str, Any]:
    return card_fields(card) | {"animal": None, "photo_url": None}


def _length_in_chat(markup: str) -> int:
    """Count as Telegram does: without the tags, in UTF-16."""
    return len(html.unescape(_TAG.sub("", markup)).encode("utf-16-le", "replace")) // 2


def without_markup(markup: str) -> str:
    return html.unescape(_TAG.sub("", _LINK.sub(r"\2: \1", markup)))


class Renderer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._templates: dict[Path, Template] = {}

    def chat(self, message: Message) -> str:
        """Set a message in the few tags that Telegram knows. A card is shortened until it fits a photo's caption."""
        if isinstance(message, Notice):
            return self._render("notice.html.j2", fields(message))
        for room in ROOMS:
            markup = self._render("card.html.j2", fields(message, room))
            if _length_in_chat(markup) <= CAPTION_LIMIT:
                break
        return markup

    def text(self, message: Message) -> str:
        return without_markup(self.chat(message))

    def mail(self, subject: str, messages: list[Message]) -> str:
        """Set a mail's HTML. The cards of a list or a digest are shown in full, after it."""
        parts = []
        for values in map(fields, messages):
            parts += [values, *values.get("cards", ())]
        return self._render("mail.html.j2", {"subject": subject, "messages": parts})

    def with_footer(self, page: str, link: str, text: str) -> str:
        """Add the way to stop. It is not left to `mail.html.j2`, which a user may have replaced."""
        footer = self.render_file(TEMPLATES / "footer.html.j2", {"link": link, "text": text})
        before, end, after = page.rpartition("</body>")
        return f"{before}{footer}\n{end}{after}" if end else page + footer

    def _render(self, name: str, values: dict[str, Any]) -> str:
        try:
            return self.render_file(self._project.template(name), values)
        except SettingsError as error:
            log.warning("%s Using the built-in template.", error)
            return self.render_file(TEMPLATES / name, values)

    def render_file(self, path: Path, values: dict[str, Any]) -> str:
        from jinja2 import StrictUndefined, Template  # A quiet check does without it.

        try:
            if path not in self._templates:
                source = path.read_text(encoding="utf-8-sig")
                self._templates[path] = Template(source, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
            text = self._templates[path].render(values).strip()
        except Exception as error:  # A user's template can raise anything.
            raise SettingsError(f"{path}: {error}. Mend or delete it.") from None
        if not text:
            raise SettingsError(f"{path} gives an empty message. Mend or delete it.")
        return text
