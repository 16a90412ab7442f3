"""Pages with the class names and ids that Petango uses."""

from collections.abc import Iterable
from html import escape

from seekcat.domain.animals import Animal


def listing(animals: Iterable[Animal]) -> str:
    cards = "\n".join(map(_card, animals))
    return _page("Adoptable Animals", f'<ul id="tblSearchResults">\n{cards}\n</ul>')


def profile(animal: Animal) -> str:
    return _page(
        "Animal Details",
        f'<h1>Meet <span id="lbName">{escape(animal.name)}</span></h1>'
        f'<img id="imgAnimalPhoto" width="400" src="{escape(animal.photo_url or "")}">'
        f'<p>Color: <span id="lblColor">{escape(animal.color or "")}</span></p>'
        f'<p><span id="lbDescription">{escape(animal.description or "")}</span></p>',
    )


def _card(animal: Animal) -> str:
    link = f'<a href="wsAdoptableAnimalDetails2.aspx?id={escape(animal.id)}&amp;css=">'
    photo = escape(animal.photo_url or "/Photo-Not-Available-cat.gif")
    facts = {
        "id": animal.id,
        "species": animal.species,
        "sexSN": animal.sex,
        "breed": animal.breed,
        "age": animal.age,
    }
    lines = "".join(f'<div class="list-animal-{name}">{escape(text or "")}</div>\n' for name, text in facts.items())
    return (
        '<li><div class="list-item">\n'
        f'<div class="list-animal-photo-block">{link}'
        f'<img class="list-animal-photo" width="150" src="{photo}"></a></div>\n'
        f'<div class="list-animal-info-block">\n<div class="list-animal-name">{link}{escape(animal.name)}</a></div>\n'
        f"{lines}</div></div></li>"
    )


def _page(title: str, body: str) -> str:
    return f"<!DOCTYPE html>\n<html><head><title>{title}</title></head><body>\n{body}\n</body></html>\n"
