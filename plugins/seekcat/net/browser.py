"""Draws a page with its JavaScript, in a Chromium that has no network of its own."""

import asyncio
import os
import shutil
from importlib.util import find_spec
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from seekcat.domain import lazy_re
from seekcat.errors import FetchError
from seekcat.net.client import Client, Page

_END_TAG = lazy_re.compile(rb"(?i)</(html|body)\s*>")
_PROGRAM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_chromium() -> str:
    """Return the browser's path, or say what to install if it is missing or cannot be driven."""
    if not find_spec("playwright"):
        raise FetchError("drawing a page needs Playwright. Install it with: pip install 'seekcat[browser]'")
    configured = os.environ.get("SEEKCAT_CHROMIUM")
    if configured:
        candidates = [configured]
        cause = f"SEEKCAT_CHROMIUM is {configured}, which is not a program"
    else:
        candidates = list(_PROGRAM_NAMES)
        cause = "there is no Chromium on PATH"
    for candidate in candidates:
        path = shutil.which(candidate)
        if path:
            return path
    raise FetchError(
        f"{cause}. Install it (on Debian: apt install chromium), "
        "or set SEEKCAT_CHROMIUM to the path of Chromium or Chrome"
    )


def render(client: Client, url: str, *, whole_list: bool = False) -> Page:
    """Return the HTML as drawn, in UTF-8, under its final address. What is not HTML comes back as it was served.

    For the `whole_list`, the page is also scrolled, and its "load more" and its pager are pressed.
    """
    chromium = find_chromium()
    page = client.page(url)
    if "html" not in page.content_type.lower():
        return page
    from seekcat.net.drawing import draw

    drawn = asyncio.run(draw(chromium, client, page, whole_list=whole_list))
    if _path(drawn) == _path(page) and not _END_TAG.search(page.body):
        # A browser closes any page, and so would hide that the server cut this one short.
        return replace(drawn, body=_END_TAG.sub(b"", drawn.body))
    return drawn


def _path(page: Page) -> str:
    return unquote(urlsplit(page.url).path) or "/"
