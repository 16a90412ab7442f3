"""Tells which of a page's buttons shows more of its list. The browser presses it; without one, it is a warning."""

from collections.abc import Sequence
from typing import NamedTuple

from seekcat.domain import lazy_re

ANCESTORS = 4
"""How many of the elements round a control have a say in what it is."""
_OF_WHAT = r"( (\w+ )?(pets|animals|cats|kittens|dogs|results|posts|items|entries))"
_COUNT = r"( ?\(?\d+[\w /]{0,20}\)?)?"
_LOAD_MORE = lazy_re.compile(
    rf"(?i)\W*(load (\d+ )?more{_OF_WHAT}?|(show|view|see) (\d+ )?more{_OF_WHAT}|more results"
    r"|(mehr|weitere)( \w+)? laden|weitere \w+ anzeigen|charger plus|cargar más|carregar mais|carica altri"
    rf"|meer laden|さらに読み込む|加载更多){_COUNT}\W*"
)
_SHOW_MORE = lazy_re.compile(
    rf"(?i)\W*((show|view|see) (\d+ )?more|more{_OF_WHAT}|show all{_OF_WHAT}?|mehr anzeigen|(voir|afficher) plus"
    rf"|(ver|mostrar) más|ver mais|mostra altri|toon meer|もっと見る|查看更多){_COUNT}\W*"
)
NEXT_TEXT = lazy_re.compile(
    r"(?i)\W*(next|older|(load|show) more|nächste|weiter|seite vor|vorwärts|ältere|mehr laden|(page )?suivante?"
    r"|siguiente|próxim[ao]|seguinte|successiv[ao]|volgende|następna|další|nästa|далее|следующая|次\w{0,5}|下一[页頁])"
    r"( (page|entries|posts|seite|beiträge|página|pagina|strona))?\W*|[\u203a»>→]"
)
NEXT_CLASS = lazy_re.compile(r"(?i)(?<![a-z])next")
_LOAD_MORE_CLASS = lazy_re.compile(r"(?i)load[_-]?more")
_NEXT_PAGE = lazy_re.compile(r"(?i)next[ _-]?page")
_PAGER = lazy_re.compile(r"(?i)pag(er|in)|page[_-]?(link|nav|num)")
_SLIDES = lazy_re.compile(
    r"(?i)slick|swiper|carousel|slide|splide|owl-|lightbox|calendar|datepicker|comment|insta|sbi_"
)
_DISABLED = lazy_re.compile(r"(?i)disabled(?!:)|inactive")
_MAX_ALIKE = 2
"""A control may stand above and below the list. More of them belong to the cards."""


class Control(NamedTuple):
    """Something visible that a visitor can press."""

    position: int
    text: str
    """What it says, or else its label."""
    marks: str
    """Its class, id and label, and those of its parent."""
    surroundings: str
    """The same, of its ancestors."""
    is_link: bool
    """It leads to an address, and so needs no script."""


def load_more_button(controls: Sequence[Control]) -> Control | None:
    """Find the button that plainly adds to the list."""
    return _the_one([control for control in controls if _LOAD_MORE.fullmatch(control.text) and _is_usable(control)])


def show_more_button(controls: Sequence[Control]) -> Control | None:
    """Find a button that may add to the list, or may only unfold a text."""
    scripted = [control for control in controls if _is_usable(control) and not control.is_link]
    by_text = [control for control in scripted if _SHOW_MORE.fullmatch(control.text)]
    return _the_one(by_text) or _the_one([control for control in scripted if _LOAD_MORE_CLASS.search(control.marks)])


def next_button(controls: Sequence[Control], number: int) -> Control | None:
    """Find what turns to the page of this number, in a pager that scripts run."""
    in_pager = []
    for control in controls:
        words = f"{control.text} {control.marks} {control.surroundings}"
        is_in_pager = _PAGER.search(words) or _NEXT_PAGE.search(f"{control.text} {control.marks}")
        if is_in_pager and not control.is_link and _is_usable(control):
            in_pager.append(control)
    return (
        _the_one([control for control in in_pager if control.text == str(number)])
        or _the_one([control for control in in_pager if NEXT_TEXT.fullmatch(control.text) and control.text != "»"])
        or _the_one([control for control in in_pager if NEXT_CLASS.search(control.marks)])
        or _the_one([control for control in in_pager if control.text == "»"])  # Beside another arrow, it means "last".
    )


def _is_usable(control: Control) -> bool:
    return not _DISABLED.search(control.marks) and not _SLIDES.search(f"{control.marks} {control.surroundings}")


def _the_one(alike: list[Control]) -> Control | None:
    return alike[-1] if 0 < len(alike) <= _MAX_ALIKE else None
