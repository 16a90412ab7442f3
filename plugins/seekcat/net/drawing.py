"""Drives Chromium through one page."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright import async_api as playwright

from seekcat.errors import FetchError
from seekcat.net.client import MAX_BYTES, USER_AGENT, Client, Page
from seekcat.net.relay import Relay

SPARE_SECONDS = 10
"""Beyond the client's timeout, for a busy machine to hand over what it has drawn."""
_NO_NETWORK_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # Numeric addresses too.
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_INHERITED_VARIABLES = ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH")


@asynccontextmanager
async def offline_browser(chromium: str) -> AsyncIterator[playwright.Browser]:
    async with playwright.async_playwright() as driver, await _launch(driver, chromium) as browser:
        yield browser


async def draw(chromium: str, client: Client, page: Page) -> Page:
    """Run a served page's scripts, and return the HTML that results."""
    async with offline_browser(chromium) as browser:
        with Relay(client, page) as relay:
            try:
                tab = await browser.new_page(user_agent=USER_AGENT, service_workers="block", accept_downloads=False)
                await tab.context.route("**/*", relay.answer)
                async with asyncio.timeout(client.timeout + SPARE_SECONDS):
                    await tab.goto(page.url, wait_until="commit")
                    await _wait_until_settled(tab, relay, client.timeout)
                    html = await tab.content()
                    drawn = Page(tab.url, "text/html; charset=utf-8", html.encode(errors="replace"))
            except TimeoutError:
                raise FetchError(f"the page's scripts did not finish within {client.timeout:g} seconds") from None
            except playwright.Error as error:
                raise relay.fault or FetchError(f"the browser failed: {first_line(error)}") from None
    if relay.fault:
        raise relay.fault
    if not drawn.url.startswith("http"):
        raise FetchError("it leads to an address that is not http or https")
    if len(drawn.body) > MAX_BYTES:
        raise FetchError(f"the drawn page is larger than {MAX_BYTES // 10**6} MB. Check the address")
    return drawn


async def _launch(driver: playwright.Playwright, chromium: str) -> playwright.Browser:
    async def launch(*, sandbox: bool) -> playwright.Browser:
        return await driver.chromium.launch(
            executable_path=chromium,
            args=_NO_NETWORK_FLAGS,
            env={name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
            chromium_sandbox=sandbox,
        )

    with suppress(playwright.Error):  # The sandbox does not start as root, or in most containers.
        return await launch(sandbox=True)
    try:
        return await launch(sandbox=False)
    except playwright.Error as error:
        raise FetchError(f"{chromium} does not start: {first_line(error)}. Check SEEKCAT_CHROMIUM") from None


async def _wait_until_settled(tab: playwright.Page, relay: Relay, seconds: float) -> None:
    """Wait until the page has loaded and asks for no more. One that polls for ever is taken as it stands."""
    try:
        async with asyncio.timeout(seconds):
            while True:
                await tab.wait_for_load_state("load", timeout=0)
                if await relay.stays_quiet():
                    return
    except TimeoutError:
        if relay.is_waiting_for_host(tab.url):
            raise


def first_line(error: playwright.Error) -> str:
    return error.message.partition("\n")[0]
