"""Sets messages in the templates. Every value is escaped as it goes in."""

import html
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seekcat.domain import vocabulary
from seekcat.domain.animals import Animal
from seekcat.domain.messages import Card, Edit, Message
from seekcat.domain.text import clip
from seekcat.errors import SettingsError
from seekcat.locales import translator
from seekcat.logs import log
from seekcat.settings.project import TEMPLATES, Project

if TYPE_CHECKING:
    from jinja2 import Template

_TITLES = {"back": "🐱 Back Again!"}
_REMARKS = {"sample": "Sample card: this one was already listed.", "test": "Test card: this one is not new."}
_LINK = re.compile(r'<a href="([^"]*)">([^<]*)</a>')


def fields(message: Message) -> dict[str, Any]:
    """What a template can use. The lengths keep a message inside Telegram's limits."""
    if isinstance(message, Card | Edit):
        return _card_fields(message.card if isinstance(message, Edit) else message)
    cards = list(map(_card_fields, message.cards))
    return {"is_card": False, "title": clip(message.title, 200), "text": clip(message.text, 1_500), "cards": cards}


def _card_fields(card: Card) -> dict[str, Any]:
    animal, t = card.animal, translator(card.language)
    sex = t(known.title()) if card.language != "en" and (known := vocabulary.sex(animal.sex)) else animal.sex
    born = None if animal.age else animal.birthday
    stated = {"Sex": sex, "Breed": animal.breed, "Age": animal.age, "Born": born, "Shelter": card.shelter}
    status = "No longer listed" if card.gone else "Reserved" if animal.reserved else ""
    return {
        "is_card": True,
        "kind": card.kind,
        "title": t(_TITLES.get(card.kind, "🐱 New Cat Found!" if is_cat(animal) else "🐾 New Animal Found!")),
        "remark": t(_REMARKS.get(card.kind, "")),
        "status": t(status),
        "name": clip(animal.name, 70),
        "facts": {t(label): clip(value, 70) for label, value in stated.items() if value},
        "unstated": t("Not stated: {facts}", facts=", ".join(map(t, card.unstated))) if card.unstated else "",
        "note": card.note,
        "quote": card.quote,
        "photo_url": animal.photo_url,
        "profile_url": animal.profile_url or card.page,
        "link_text": t("View Full Profile" if animal.profile_url else "View the Shelter's List"),
        "animal": animal,
        "ref": card.ref,
    }


def is_cat(animal: Animal) -> bool:
    return vocabulary.species(animal.species) in ("cat", None)


def without_markup(markup: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", _LINK.sub(r"\2: \1", markup)))


class Renderer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._templates: dict[Path, Template] = {}

    def chat(self, message: Message) -> str:
        """In the few tags that Telegram knows."""
        values = fields(message)
        return self._render("card.html.j2" if values["is_card"] else "notice.html.j2", values)

    def text(self, message: Message) -> str:
        return without_markup(self.chat(message))

    def mail(self, subject: str, messages: list[Message]) -> str:
        """A digest's cards are shown in full, after it."""
        parts = [part for values in map(fields, messages) for part in (values, *values.get("cards", ()))]
        return self._render("mail.html.j2", {"subject": subject, "messages": parts})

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
