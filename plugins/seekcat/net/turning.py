"""Gets a drawn page to show its whole list: presses "load more", scrolls, and turns scripted pagers."""

from typing import NamedTuple

from msgspec.structs import replace

from seekcat.domain import lazy_re
from seekcat.domain.coverage import Gap
from seekcat.net import controls
from seekcat.net.controls import Control
from seekcat.net.page import Page
from seekcat.net.tab import Tab

MAX_STEPS = 50
WAITS_FOR_A_BUTTON = 3
"""A script may let its spinner turn for a while before it asks for anything."""
_LOST_WHILE_GROWING = 3  # A counter, and the button.
_MORE_THAN_A_SPINNER = 3
_CLOCK = lazy_re.compile(r"\d:\d\d")

_LIST_CONTROLS = """ancestors => {
    const marks = element => ["class", "id", "aria-label", "title"].map(name => element?.getAttribute(name) ?? "");
    const around = (element, depth) => depth ? [marks(element), around(element?.parentElement, depth - 1)] : [];
    window.seekcatControls = [...document.querySelectorAll(
        "a, button, input[type=button], input[type=submit], [role=button], [onclick], [data-page], [class*=more i]"
    )].filter(element => element.checkVisibility() && !element.disabled && element.ariaDisabled != "true"
        && !element.querySelector("a, button, input"));
    return seekcatControls.map((element, position) => [
        position,
        (element.textContent.trim() || element.value || element.ariaLabel || "").replace(/\\s+/g, " ").slice(0, 99),
        around(element, 2).flat(Infinity).join(" "),
        around(element.parentElement, ancestors).flat(Infinity).join(" "),
        !/^(#|javascript:|$)/i.test(element.getAttribute("href") ?? ""),
    ]);
}"""
# A script's own click gets past the cookie notice that would cover a visitor's.
_PRESS = "position => { setTimeout(() => seekcatControls[position].click()) }"
_SCROLL = """() => {
    for (const element of document.querySelectorAll("html, body, body *")) {
        if (element.scrollHeight > element.clientHeight) element.scrollTop = element.scrollHeight;
    }
    dispatchEvent(new Event("scroll"));  // Without its photos, a page may be too short to scroll.
}"""
_LIST_CONTENTS = """() => {
    const found = [...document.querySelectorAll("a[href], img[src]")].map(element => element.href || element.src);
    const texts = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        if (!texts.currentNode.parentElement.closest("script, style")) found.push(texts.currentNode.data.trim());
    }
    return found;
}"""


class _Snapshot(NamedTuple):
    page: Page
    contents: set[str]
    """Its texts, links and pictures."""


class PageTurner:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._views: list[_Snapshot] = []
        self._seen: set[str] = set()

    async def whole_list(self) -> Page:
        """Return the first page of the list, with the others as its `later_views`."""
        await self._look()
        gap: Gap | None = Gap(f"The page still shows more after {MAX_STEPS} steps. Use a narrower address.")
        for _ in range(MAX_STEPS):
            if not await self._step():
                gap = self._tab.relay.gap
                break
        pages = [view.page for view in self._views]
        pages[-1] = replace(pages[-1], gap=gap)
        return replace(pages[0], later_views=tuple(pages[1:]))

    async def _step(self) -> bool:
        """Try each way to see more, the surest first, until one works."""
        return (
            await self._press(controls.load_more_button(await self._controls()))
            or await self._scroll()
            or await self._press(controls.next_button(await self._controls(), len(self._views) + 1))
            or await self._press(controls.show_more_button(await self._controls()))
        )

    async def _controls(self) -> list[Control]:
        return [Control(*row) for row in await self._tab.evaluate(_LIST_CONTROLS, controls.ANCESTORS)]

    async def _press(self, control: Control | None) -> bool:
        if control is None or self._tab.relay.gap:
            return False
        self._tab.relay.start_step(is_press=True)
        await self._tab.evaluate(_PRESS, control.position)
        for waits_left in reversed(range(WAITS_FOR_A_BUTTON)):
            await self._tab.settle()
            if self._tab.relay.gap or not self._tab.is_on_the_web:
                return False
            if await self._look(least_gain=_MORE_THAN_A_SPINNER if waits_left else 1):
                return True
        return False

    async def _scroll(self) -> bool:
        if self._tab.relay.gap:
            return False
        self._tab.relay.start_step(is_press=False)
        await self._tab.evaluate(_SCROLL)
        await self._tab.settle()
        return await self._look(only_if_longer=True)

    async def _look(self, *, least_gain: int = 1, only_if_longer: bool = False) -> bool:
        """Keep what the tab shows, if any of it is new. Tell whether it was."""
        contents = {text for text in await self._tab.evaluate(_LIST_CONTENTS) if not _CLOCK.search(text)}
        before = self._views[-1].contents if self._views else set()
        lost = len(before - contents)
        gained = len(contents - self._seen)
        # What scrolling brings must be told from a slide show's next picture.
        if self._views and (gained < least_gain or (only_if_longer and gained <= min(lost, _LOST_WHILE_GROWING))):
            return False
        if self._views and lost <= _LOST_WHILE_GROWING and len(contents) > len(before) + lost:
            self._views.pop()
        self._views.append(_Snapshot(await self._tab.page(), contents))
        self._seen |= contents
        return True
