"""How often `seekcat add` finds the right animals: python -m benchmarks.discovery FOLDER...

A folder holds NAME.html and NAME.json for each page. The JSON has the page's `url`, and its `animals`, each with
`name`, `heading` (the text that holds the name), `photo`, `link` and `adopted`.
"""

import json
import sys
from pathlib import Path

from benchmarks import measuring
from seekcat.discovery import structure
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, read_listing
from seekcat.sources.elements import base_address

COLUMNS = "Right animals", "Every name", "Every photo", "Every link"


def letters(wording):
    return "".join(filter(str.isalnum, wording or "")).casefold()


def agreement(animal, label, base):
    """Whether the name, the photo and the link are the label's."""
    return (
        letters(animal.name) in (letters(label["name"]), letters(label.get("heading"))),
        animal.photo_url == markup.absolute(base, label["photo"]),
        animal.profile_url == markup.absolute(base, label["link"]),
    )


def label_of(animal, labels, base):
    def evidence(label):
        name, photo, link = agreement(animal, label, base)
        is_mentioned = letters(label["name"]) in letters(animal.name)
        return name + is_mentioned / 2 + bool(photo and label["photo"]) + bool(link and label["link"])

    return max((n for n, label in enumerate(labels) if evidence(label)), key=lambda n: evidence(labels[n]), default=-1)


def read(file):
    expected = json.loads(file.with_suffix(".json").read_text())
    page = Page(expected["url"], "text/html; charset=utf-8", file.read_bytes())
    proposal = structure.propose(page)
    animals = read_listing(Shelter(url=page.url, selectors=proposal.selectors), [page]).animals if proposal else ()
    return animals, expected["animals"], base_address(markup.soup(page), page)


def score(file):
    """The animals are right if each one that waits for a home is read once, and nothing else is."""
    animals, labels, base = read(file)
    found = [label_of(animal, labels, base) for animal in animals]
    if sorted(found) != [n for n, label in enumerate(labels) if not label["adopted"]]:
        return [False] * len(COLUMNS)
    agreements = [(True, *agreement(animal, labels[n], base)) for animal, n in zip(animals, found, strict=True)]
    return [all(one[column] for one in agreements) for column in range(len(COLUMNS))]


def main(*folders):
    for folder in map(Path, folders):
        scores = {file.stem: score(file) for file in sorted(folder.glob("*.html"))}
        measuring.header(folder.name, *COLUMNS)
        for name, truths in scores.items():
            measuring.row(name, *("yes" if truth else "no" for truth in truths))
        measuring.row(f"all {len(scores)}", *map(sum, zip(*scores.values(), strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
