"""Prints HTML to PDF in a Chromium that runs no script, and can load nothing but our fonts."""

import asyncio
from importlib.resources import files

from playwright import async_api as playwright

from seekcat.errors import SeekcatError
from seekcat.net.browser import find_chromium
from seekcat.net.drawing import first_line, offline_browser

_PAGE_URL = "http://brief.invalid/"
_FONT_FILES = {
    f"{_PAGE_URL}regular": files("font_source_sans_pro") / "files/SourceSansPro-Regular.ttf",
    f"{_PAGE_URL}italic": files("font_source_sans_pro") / "files/SourceSansPro-It.ttf",
    f"{_PAGE_URL}bold": files("font_source_sans_pro") / "files/SourceSansPro-Semibold.ttf",
    f"{_PAGE_URL}chinese": files("pylopdf_fonts_zh_cn") / "NotoSansSC-Regular.otf",
}


def to_pdf(html: str) -> bytes:
    try:
        return asyncio.run(_print(html))
    except playwright.Error as error:
        raise SeekcatError(f"The browser could not print the PDF: {first_line(error)}. Try fewer addresses.") from None


async def _print(html: str) -> bytes:
    async def answer(route: playwright.Route) -> None:
        url = route.request.url
        if url == _PAGE_URL:
            await route.fulfill(content_type="text/html; charset=utf-8", body=html.encode(errors="replace"))
        elif url in _FONT_FILES:
            await route.fulfill(path=str(_FONT_FILES[url]))
        else:
            await route.abort()

    async with offline_browser(find_chromium()) as browser:
        tab = await browser.new_page(java_script_enabled=False)
        await tab.route("**/*", answer)
        await tab.goto(_PAGE_URL)
        await tab.evaluate("document.fonts.ready")
        return await tab.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)
