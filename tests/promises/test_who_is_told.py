"""Months of Austin's real listing, told to a subscriber with each kind of filter, against an oracle."""

import json
import re
from collections import Counter, defaultdict

from tests.promises.histories import AUSTIN, records
from tests.promises.oracle import Oracle

YOUNG = ("BABY", "YOUNG", None)
MAYBE = "maybe"
"""The description touches on it. Which prose is plain has tests of its own, so either answer will do here."""


def says(cat, pattern):
    return bool(re.search(pattern, re.sub("<[^>]*>", " ", cat["description"] or ""), re.IGNORECASE))


def is_bonded(cat):
    return "Bonded Pair" in cat["tags"] or (says(cat, "bond|together|pair") and MAYBE)


def likes_dogs(cat, when_unstated):
    if "No Dogs" in cat["tags"]:
        return False
    if "Experienced with Dogs" in cat["tags"]:
        return True
    return MAYBE if says(cat, "dog|only pet|other pets|other animals") else when_unstated


def is_free_of_fiv(cat):
    return "FIV Positive" not in cat["tags"] and (MAYBE if says(cat, r"\bFIV\b") else True)


def is_talkative(cat):
    return "Talkative" in cat["tags"] or says(cat, r"\btalkative")


FILTERS = [
    ({}, lambda cat: True),
    ({"sex": "female"}, lambda cat: cat["sex"] != "MALE"),
    ({"sex": "female", "must_state": "sex"}, lambda cat: cat["sex"] == "FEMALE"),
    ({"max_age": "3 months"}, lambda cat: cat["age"] in YOUNG),
    ({"min_age": "11 years", "must_state": "age"}, lambda cat: cat["age"] in ("ADULT", "SENIOR")),
    ({"breed": ["Siamese", "DLH"]}, lambda cat: cat["breed"] in ("Siamese", "Domestic Long Hair")),
    ({"words": "talkative"}, is_talkative),
    ({"words": "bonded"}, is_bonded),
    ({"without": "FIV"}, is_free_of_fiv),
    ({"bonded": True}, is_bonded),
    ({"good_with": "dogs"}, lambda cat: likes_dogs(cat, when_unstated=True)),
    ({"good_with": "dogs", "must_state": "good_with"}, lambda cat: likes_dogs(cat, when_unstated=False)),
    ([{"max_age": "3 months"}, {"bonded": True}], lambda cat: cat["age"] in YOUNG or is_bonded(cat)),
]


def linked_cats(messages):
    by_chat = defaultdict(list)
    for message in messages:
        if not message.text.startswith("✅"):
            by_chat[int(message.chat)] += [link.partition("id=")[2] for link in message.links if "id=" in link]
    return by_chat


def test_each_fitting_cat_is_told_once_at_the_check_in_which_it_came_to_fit(home, site, telegram):
    keys = ("id", "name", "sex", "age", "breed", "photo", "tags", "description")
    home.configure(
        shelters=[{"url": f"{site.url}/cats", "feed": {key: key for key in keys} | {"link": "/cat?id={id}"}}],
        subscribers=[{"name": str(n), "telegram": n, "wants": wants} for n, (wants, _) in enumerate(FILTERS, 1)],
    )
    oracle, cards, by_prose = Oracle(), Counter(), Counter()
    told, perhaps_counted = defaultdict(set), defaultdict(set)
    for number, (moment, cats) in enumerate(records(AUSTIN)):
        site.pages["/cats"] = json.dumps(cats)
        home.clock.moment = moment
        telegram.messages.clear()
        assert not home.run(after=0)
        arrivals = oracle.check(moment, [cat["id"] for cat in cats])
        sent = linked_cats(telegram.messages)

        for chat, (wants, fits) in enumerate(FILTERS, 1):
            told[chat] -= arrivals
            perhaps_counted[chat] -= arrivals
            answers = {cat["id"]: fits(cat) for cat in cats if cat["id"] not in told[chat]}
            owed = {cat for cat, answer in answers.items() if answer is True}
            allowed = {cat for cat, answer in answers.items() if answer}
            if number == 0:  # The summary counts them.
                told[chat], perhaps_counted[chat] = owed, allowed - owed
                continue
            assert len(sent[chat]) == len(set(sent[chat])), (number, wants)
            assert owed - perhaps_counted[chat] <= set(sent[chat]) <= allowed, (number, wants)
            told[chat] |= set(sent[chat])
            cards[chat] += len(sent[chat])
            by_prose[chat] += len(set(sent[chat]) - owed)

    for chat, (wants, _) in enumerate(FILTERS, 1):
        print(f"\n{wants}: {cards[chat]} told, {by_prose[chat]} of them on prose that the oracle leaves open", end="")
        assert cards[chat] >= 5
