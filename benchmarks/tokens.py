"""Seekcat's tokens against an all-agent design's: python -m benchmarks.tokens

The model is scripted, and makes the fewest calls that each design allows. One tokenizer counts the JSON
of every request and reply.
"""

import json
import os
import random
import tempfile
from pathlib import Path

import requests
from bs4 import BeautifulSoup
from langchain.agents import create_agent
from langchain.chat_models import init_chat_model
from langchain_core.tools import tool
from tokenizers import Tokenizer

from benchmarks import measuring, shelters
from seekcat.logs import silenced
from tests.household import Household
from tests.standins.model import HAIKU, Model
from tests.standins.shelter import Site, cat_id
from tests.standins.telegram import Telegram

TOKENIZER = "openai-community/gpt2"
LISTED, CHECKS_A_WEEK, ARRIVALS_A_WEEK = 16, 1_008, round(2.4 * 7)
NOTE = "{} likes a quiet home and a sunny windowsill, and sounds like good company for slow afternoons."
JOB = (
    "Fetch the shelter's page at {url}. Read found_cat_ids.txt. For each cat that is not in it, send a Telegram "
    "card with its name, sex, breed, age, photo and link, and a short note. Then write all the ids to the file."
)


class AllAgent:
    """The design that Seekcat replaces: four tools, and the page in the model's context."""

    def __init__(self, model, site, as_text):
        self.model, self.site, self.as_text, self.known = model, site, as_text, list(range(LISTED))

    def check(self, listed):
        @tool
        def fetch_page(url: str) -> str:
            """Fetch a web page."""
            page = requests.get(url).text
            return BeautifulSoup(page, "lxml").get_text(" ", strip=True) if self.as_text else page

        @tool
        def read_file(path: str) -> str:
            """Read a file."""
            return "\n".join(map(cat_id, self.known))

        @tool
        def write_file(path: str, text: str) -> str:
            """Write a file."""
            return "Done."

        @tool
        def send_telegram(text: str, photo_url: str) -> str:
            """Send a message with a photo."""
            return "Done."

        new = [shelters.cat(number) for number in listed if number not in self.known]
        look = [("fetch_page", {"url": self.site.address()}), ("read_file", {"path": "found_cat_ids.txt"})]
        act = [("send_telegram", {"text": self._card(cat), "photo_url": cat.photo_url}) for cat in new]
        act += [("write_file", {"path": "found_cat_ids.txt", "text": "\n".join(map(cat_id, listed))})]
        write_file.return_direct = send_telegram.return_direct = True  # Saves it a third call.
        self.model.script = lambda turn: look if turn.is_first else act if new else "Nothing new."
        agent = create_agent(self.model.client, [fetch_page, read_file, write_file, send_telegram])
        agent.invoke({"messages": [JOB.format(url=self.site.address())]})
        self.known = list(listed)

    def _card(self, cat):
        link = f"{self.site.url}/?id={cat.id}"
        return "\n".join(["🐱 New Cat Found!", cat.name, cat.sex, cat.breed, cat.age, NOTE.format(cat.name), link])


class Seekcat:
    def __init__(self, model, site, telegram, folder):
        self.model, self.home = model, Household(Path(tempfile.mkdtemp(dir=folder)), site, telegram)
        self.home.start_with(range(LISTED))
        self.home.configure(model=f"bedrock:{HAIKU}")

    def check(self, listed):
        self.model.script = lambda turn: [
            {"cat_id": cat["cat_id"], "note": NOTE.format(cat["name"])} for cat in turn.cats
        ]
        assert not self.home.run()


def tokens(design, site, checks, tokenizer):
    total, counted = 0, {}
    for listed in checks:
        site.list(listed)
        site.serve(shelters.listing(listed))
        design.model.turns.clear()
        design.check(listed)
        for text in (
            json.dumps([turn.body, design.model.script(turn)], ensure_ascii=False) for turn in design.model.turns
        ):
            counted[text] = counted.get(text) or len(tokenizer.encode(text).ids)
            total += counted[text]
    return total


def week():
    arrivals, first = set(random.Random(1).sample(range(CHECKS_A_WEEK), ARRIVALS_A_WEEK)), 0
    for check in range(CHECKS_A_WEEK):
        first += check in arrivals
        yield range(first, first + LISTED)


def main():
    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    cases = {"a quiet check": [range(LISTED)], "four new cats": [range(4, LISTED + 4)], "a week": list(week())}
    measuring.header("Tokens", "Seekcat", "All-agent, HTML", "All-agent, text only")
    with Site() as site, Telegram() as telegram, Model() as model, tempfile.TemporaryDirectory() as folder, silenced():
        os.environ.update(model.environment)
        telegram.limits_rate = False
        model.client = init_chat_model(f"bedrock:{HAIKU}")
        for name, checks in cases.items():
            ours = tokens(Seekcat(model, site, telegram, folder), site, checks, tokenizer)
            theirs = [tokens(AllAgent(model, site, as_text), site, checks, tokenizer) for as_text in (False, True)]
            measuring.row(
                name, f"{ours:,}", *(f"{one:,}" + (f" ({one / ours:.1f} x)" if ours else "") for one in theirs)
            )


if __name__ == "__main__":
    main()
