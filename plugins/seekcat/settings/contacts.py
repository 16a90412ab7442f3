"""Reads the ways to reach a subscriber or a shelter. A wrong value may be a secret, so few messages repeat it."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator

from seekcat.domain import lazy_re
from seekcat.settings.lists import read_each
from seekcat.settings.values import plain_text, web_address

_CHAT_ID = lazy_re.compile(r"(?a)-?\d+|@\w+")
_MAIL_ADDRESS = lazy_re.compile(r"(?a)[\w.+'=-]+@[\w.-]+")
_LINK = lazy_re.compile(r"(?i)[<\"'“]?(https?:)?//\S+")
_LINK_WITHOUT_SCHEME = lazy_re.compile(r"(?i)www\.[\w-]+\.\S+|([\w-]+\.)+[a-z]{2,}/\S*")
_TELEPHONE = lazy_re.compile(r"(?i)(?P<number>\(?\+?[\d ()./-]+?)(,? ?(x|ext\.?|extension) ?\d{1,6})?")
_DIGITS_IN_TELEPHONE = range(7, 16)


def _read_chat_id(given: str) -> str:
    chat_id = plain_text(given)
    if not _CHAT_ID.fullmatch(chat_id):
        raise ValueError("expected a chat id such as 123456789. `seekcat init` finds yours.")
    return chat_id


def _read_mail_address(given: str) -> str:
    address = _without_scheme(given, "mailto")
    if not _MAIL_ADDRESS.fullmatch(address):
        raise ValueError("expected one address, such as home@example.org.")
    return address


def _read_apprise_variables(given: object) -> tuple[str, ...]:
    return read_each(given, _read_apprise_variable)


def _read_apprise_variable(given: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", given):
        raise ValueError("an Apprise address is a secret. Put it in .env, and give the variable's name: NTFY_HOME.")
    return given


def _read_way_to_apply(given: str) -> str:
    """Read a link, an e-mail address or a telephone number, as it is to stand on a card."""
    if _LINK.fullmatch(given):
        return _public_link(given)
    if _LINK_WITHOUT_SCHEME.fullmatch(given):
        return _public_link(f"https://{given}")
    address = _without_scheme(given, "mailto")
    if _MAIL_ADDRESS.fullmatch(address) and "." in address.partition("@")[2]:
        return address
    number = _without_scheme(given, "tel")
    telephone = _TELEPHONE.fullmatch(number)
    if telephone and len(re.findall(r"\d", telephone["number"])) in _DIGITS_IN_TELEPHONE:
        return number
    raise ValueError(
        "expected one link, e-mail address or telephone number, and no other words. "
        'Write it like "https://example.org/apply", "adopt@example.org" or "+1 512 555 0100".'
    )


def _public_link(given: str) -> str:
    link = web_address(given)
    if "@" in urlsplit(link).netloc:
        raise ValueError("this link holds a user name or a password, and every card would show it. Give a public one.")
    return link


def _without_scheme(given: str, scheme: str) -> str:
    return re.sub(f"(?i)^{scheme}: ?", "", plain_text(given).strip("<>"))


ChatId = Annotated[str, AfterValidator(_read_chat_id)]
MailAddress = Annotated[str, AfterValidator(_read_mail_address)]
AppriseVariables = Annotated[tuple[str, ...], BeforeValidator(_read_apprise_variables)]
WayToApply = Annotated[str, AfterValidator(_read_way_to_apply)]
