"""How often `seekcat add` finds the right animals: python -m benchmarks.discovery FOLDER...

A folder holds NAME.html and NAME.json for each page. The JSON has the page's `url`, and its `animals`, each with
`name`, `heading` (the text that holds the name), `photo`, `link` and `adopted`.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks import measuring
from seekcat.discovery import structure
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, read_listing
from seekcat.sources.elements import base_address

COLUMNS = "Right animals", "Every name", "Every photo", "Every link"
YES_OR_NO = {True: "yes", False: "no"}


class Agreement(NamedTuple):
    """Whether each of these is what the label says."""

    name: bool
    photo: bool
    link: bool


def letters(text):
    return "".join(filter(str.isalnum, text or "")).casefold()


def agreement(animal, label, base):
    return Agreement(
        name=letters(animal.name) in (letters(label["name"]), letters(label.get("heading"))),
        photo=animal.photo_url == markup.absolute(base, label["photo"]),
        link=animal.profile_url == markup.absolute(base, label["link"]),
    )


def similarity(animal, label, base):
    agrees = agreement(animal, label, base)
    points = 0
    if agrees.name:
        points += 1
    if letters(label["name"]) in letters(animal.name):
        points += 0.5
    if agrees.photo and label["photo"]:
        points += 1
    if agrees.link and label["link"]:
        points += 1
    return points


def label_index(animal, labels, base):
    """Returns the index of the label that fits an animal best, or -1 if none does."""
    points = [similarity(animal, label, base) for label in labels]
    if not any(points):
        return -1
    return points.index(max(points))


def discovered_animals(page):
    proposal = structure.propose(page)
    if proposal is None:
        return ()
    return read_listing(Shelter(url=page.url, selectors=proposal.selectors), [page]).animals


def score(file):
    """Returns a truth for each column. The animals are right if each that waits is read once, and nothing else is."""
    expected = json.loads(file.with_suffix(".json").read_text())
    labels = expected["animals"]
    page = Page(expected["url"], "text/html; charset=utf-8", file.read_bytes())
    base = base_address(markup.soup(page), page)
    indexes = []
    agreed = Agreement(name=True, photo=True, link=True)
    for animal in discovered_animals(page):
        index = label_index(animal, labels, base)
        if index < 0:
            return [False] * len(COLUMNS)
        indexes.append(index)
        agrees = agreement(animal, labels[index], base)
        agreed = Agreement(agreed.name and agrees.name, agreed.photo and agrees.photo, agreed.link and agrees.link)
    waiting = [index for index, label in enumerate(labels) if not label["adopted"]]
    if sorted(indexes) != waiting:
        return [False] * len(COLUMNS)
    return [True, *agreed]


def main(*folders):
    for folder in map(Path, folders):
        measuring.header(folder.name, *COLUMNS)
        scores = []
        for file in sorted(folder.glob("*.html")):
            scores.append(score(file))
            measuring.row(file.stem, *map(YES_OR_NO.get, scores[-1]))
        measuring.row(f"all {len(scores)}", *map(sum, zip(*scores, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
