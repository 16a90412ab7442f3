"""Which cat is this? The rules by themselves, and then through all five steps."""

import json
import re

import pytest

from seekcat.domain.animals import Animal, Entry
from seekcat.domain.identity import identify, is_same_elsewhere
from seekcat.domain.traits import without_repeats
from tests.household import DAY, HOME, HOUR, START
from tests.standins.shelter import cat, cat_id


def animal(text):
    """From "id name photo sex breed". A dash, or nothing, is a fact that is not stated."""
    animal_id, name, photo, sex, breed = [None if word == "-" else word for word in [*text.split(), "-", "-", "-"][:5]]
    photo_url = photo and f"https://photos.example/{photo}.jpg"
    return Animal("site.example", animal_id, name.replace("_", " "), photo_url=photo_url, sex=sex, breed=breed)


def recognised(before, after, absent="", trusted=False):
    """For each animal in `after`: its place in `before` and `absent`, from 1, or None for a new cat."""
    known = [animal(text) for text in f"{before}, {absent}".split(",") if text.strip()]
    entries = [Entry(number, one, number) for number, one in enumerate(known, 1)]
    listed = [Entry(100 + number, animal(text), None) for number, text in enumerate(after.split(","))]
    present = len(before.split(","))
    found = identify(listed, {}, entries[:present], entries[present:][::-1], trusted=trusted, now=START)
    return [found.cats.get(entry.id) for entry in listed]


CHANGES = {
    "an id that stays, whatever else changes": ("5 Tom a M, 6 Bo b", "5 Mia c F, 6 Bo b", [1, 2]),
    "a name passes to a newcomer": ("5 Luna, 6 Bo", "5 Mia, 6 Bo, 9 Luna", [1, 2, None]),
    "tokens in ids": ("a1 Tom, b1 Bo", "a2 Tom, b2 Bo, c2 Cy", [1, 2, None]),
    "tokens, and a new name": ("x1 Tom a, y1 Bo b", "x2 Mia a, y2 Bo b", [1, 2]),
    "tokens, and nameless kittens": (
        "x1 Bo, y1 Kitten, z1 Kitten",
        "x2 Bo, y2 Kitten, z2 Kitten, w2 Kitten",
        [1, 2, 3, None],
    ),
    "tokens, and a new photo": ("x1 Tom a, y1 Bo b", "x2 Tom c, y2 Bo b", [1, 2]),
    "a namesake alone": ("5 Luna a", "9 Luna b", [None]),
    "a row removed above a Kitten": ("1 Al, 2 Bo, 3 Kitten", "1 Bo, 2 Kitten, 3 Di", [2, 3, None]),
    "a renamed slug": ("cleo Cleo a, bo Bo b", "cleo-reserved Cleo_(reserved) a, bo Bo b", [1, 2]),
    "a slug that follows a new name": ("a123 A123 a, bo Bo b", "mia Mia a, bo Bo b", [1, 2]),
    "a new photo that is the id": ("a.jpg Tom a, b.jpg Bo b", "c.jpg Tom c, b.jpg Bo b", [1, 2]),
    "photos that rotate": ("a.jpg Tom a, b.jpg Kitten b", "c.jpg Tom c, d.jpg Kitten d", [1, 2]),
    "a littermate in another's place": ("5 Tom a M DSH, 6 Bo b", "9 Tim c M DSH, 6 Bo b", [None, 2]),
    "a namesake with another photo": ("5 Luna a F DSH, 6 Bo b", "9 Luna c F DSH, 6 Bo b", [None, 2]),
    "a namesake of another sex": ("5 Luna - F, 6 Bo", "9 Luna - M, 6 Bo", [None, 2]),
    "another Kitten": ("5 Kitten - F, 6 Bo", "9 Kitten - F, 6 Bo", [None, 2]),
    "another litter of Kittens": ("5 Kitten a, 6 Kitten b", "8 Kitten c, 9 Kitten d", [None, None]),
    "a stand-in photo that we do not know": ("5 Eve logo F, 6 Bo b", "9 Fay logo F, 6 Bo b", [None, 2]),
    "a stand-in photo as the id": ("coming-soon.jpg Eve, b.jpg Bo b", "coming-soon.jpg Fay, b.jpg Bo b", [None, 2]),
    "a first photo": ("coming-soon.jpg Eve, coming-soon.jpg Fay", "e.jpg Eve e, coming-soon.jpg Fay", [1, 2]),
    "one id for all": ("1 Tom, 1 Bo", "1 Cy, 1 Bo, 1 Tom", [None, 2, 1]),
    "one id for all, and a new name": ("1 Tom a, 1 Bo b", "1 Mia a, 1 Bo b", [1, 2]),
    "a second Luna": ("luna Luna a F", "luna Luna b M, luna Luna a F", [None, 1]),
    "a row removed and one added": ("1 Al, 2 Bo, 3 Cy", "1 Al, 2 Cy, 3 Di", [1, 3, None]),
    "a row added at the top": ("1 Al, 2 Bo", "1 Di, 2 Al, 3 Bo", [None, 1, 2]),
    "rows removed, and the numbers reused": ("1 Al, 2 Bo, 3 Cy", "1 Cy, 2 Di", [3, None]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_from_one_listing_to_the_next(change):
    before, after, expected = CHANGES[change]
    assert recognised(before, after) == expected


@pytest.mark.parametrize(
    ("left", "came", "is_same"),
    [
        ("13 Zorro", "13 Zorro", True),
        ("13 Zorro", "13 Clover", False),
        ("13 Snoopy a F", "13 Snoopy b M", True),
        ("13 Angel a F", "13 Robbie a M", True),
        ("13 Luna a F Siamese", "13 Luna b M Persian", False),
        ("13 Kitten a", "13 Kitten b", False),
        ("13 Kitten", "13 Clover", False),
        ("luna Luna a F", "luna Luna b F", True),
        ("luna Luna a F", "luna Luna b M", False),
        ("13 Luna a", "14 Luna a", True),
        ("13 Luna a", "14 Luna b", False),
        ("13 Luna", "14 Luna", False),
    ],
)
def test_after_a_departure(left, came, is_same):
    assert recognised("90 Bo z", f"90 Bo z, {came}", absent=left) == [1, 2 if is_same else None]


def test_a_platforms_new_id_is_another_cat_unless_it_has_renumbered_them_all():
    before = "5 Tom a, 6 Bo b, 7 Cy c"
    assert recognised(before, "9 Tom a, 6 Bo b, 7 Cy c", trusted=True)[0] is None
    assert recognised(before, "15 Tom a, 16 Bo b, 17 Di d", trusted=True) == [1, 2, None]


@pytest.mark.parametrize(
    ("here", "there", "is_same"),
    [
        ("13 Zorro", "13 Zorro", True),
        ("13 Zorro a", "13 Zorro b", False),
        ("13 Luna - F", "13 Luna - M", False),
        ("13 Kitten", "13 Kitten", False),
        ("luna Luna", "luna Luna", False),
        ("luna Luna a", "luna Luna a", True),
    ],
)
def test_at_another_shelter(here, there, is_same):
    assert is_same_elsewhere(animal(here), animal(there), START) == is_same


@pytest.mark.parametrize(
    ("cards", "animals"),
    [
        ("7 Tom small, 7 Tom large M", 1),
        ("7 Tom, 7 Bo", 2),
        ("7 Kitten a, 7 Kitten b", 2),
        ("luna Luna a, luna Luna b", 2),
    ],
)
def test_a_cat_that_is_shown_twice_is_one(cards, animals):
    assert len(without_repeats([animal(text) for text in cards.split(",")])) == animals


FEED = {key: key for key in ("id", "name", "photo", "sex", "breed", "status", "age")}


@pytest.fixture
def sheets(any_home):
    """Serves a list of animals at each of two shelters, runs a check, and gives the names on the new cards."""
    home = any_home
    home.configure(
        shelters=[{"name": name, "url": f"{home.site.url}/{name}", "feed": FEED} for name in ("Oak", "Pine")]
    )

    def check(oak, pine="1 Abby", **options):
        for name, listed in (("Oak", oak), ("Pine", pine)):
            animals = [animal(text) for text in listed.split(",") if text]
            rows = [{key: getattr(one, key, one.photo_url) for key in FEED} for one in animals]
            home.site.pages[f"/{name}"] = json.dumps(rows)
        before = len(home.telegram.messages)
        assert not home.run(**options)
        texts = [message.text for message in home.telegram.messages[before:]]
        return [re.search(r"\n\n(.+)", text)[1] for text in texts if text.startswith("🐱 New Cat")]

    check.home = home
    return check


def test_two_sheets_with_one_row_number_are_two_cats_unless_the_facts_agree(sheets):
    sheets("11 Xena")
    assert sheets("11 Xena, 13 Zorro, 14 Tom t") == ["Zorro", "Tom"]
    assert sheets("11 Xena, 13 Zorro, 14 Tom t", "1 Abby, 13 Clover, 14 Tom t") == ["Clover"]


def test_ids_that_change_at_every_check_announce_each_cat_once_and_survive_a_backfill(sheets):
    sheets("a0 Tom, b0 Bo, c0 Cy")
    assert sheets("a1 Tom, b1 Bo, c1 Cy, d1 Di") == ["Di"]
    for visit in range(2, 4):
        assert sheets(f"a{visit} Tom, b{visit} Bo, c{visit} Cy") == []
    assert sheets("a4 Tom, b4 Bo, c4 Cy, d4 Di", after=DAY) == []

    home = sheets.home
    stays = home.stays()
    home.telegram.messages.clear()
    home.query("UPDATE seekcat_checks SET todo = 'diff'")
    home.backfill()
    assert home.stays() == stays
    assert not home.telegram.messages
    assert home.query("SELECT count(*) FROM seekcat_cats") == [(5,)]


def test_a_reused_id_is_a_new_cat_and_the_old_card_stays_marked(sheets):
    sheets("1 Al, 5 Bo")
    sheets("1 Al, 5 Bo, luna Luna a F Siamese")
    card = sheets.home.telegram.messages[-1]
    for _ in range(2):
        sheets("1 Al, 5 Bo")
    assert sheets("1 Al, 5 Bo, luna Luna b M Bengal", after=DAY) == ["Luna"]
    assert ["No longer listed" in text for text in card.edits] == [True]


def test_many_doubts_at_once_are_one_list_and_the_operator_is_told(sheets):
    def litter(first):
        return ", ".join(f"{number} Kitten p{number}" for number in range(first, first + 7))

    sheets(f"1 Al, {litter(100)}")
    assert sheets(f"1 Al, {litter(200)}, 300 Bo") == ["Bo"]
    texts = [message.text for message in sheets.home.telegram.messages]
    assert [text.count("• Kitten") for text in texts if "may be new" in text] == [7]
    assert len([text for text in texts if "Oak lists 7 animals that may not be new" in text]) == 1
    assert sheets(f"1 Al, {litter(200)}, 300 Bo") == []


def test_a_sheet_at_a_new_address_may_number_other_cats_alike(sheets):
    sheets("1 Al, 2 Bo")
    home = sheets.home
    home.settings["shelters"][0]["url"] += "?tab=2"
    home.configure()
    assert sheets("1 Al, 2 Cy") == ["Cy"]


def test_each_shelter_keeps_its_own_facts(any_home, site, telegram):
    home = any_home
    home.watch_shelters("maple", "hill")
    site.list([10], "hill")
    home.start_with()
    home.sees([*range(4), cat(4, name="Juniper (reserved)")])
    site.list([10, 4], "hill")
    home.run()
    site.list([10, cat(4, age="17 years")], "hill")
    home.run()
    [card] = telegram.messages
    assert "Reserved" in card.text
    assert not card.edits
    at_each = [json.loads(home.cli("cats", "--json", "--shelter", name, "juniper")) for name in ("maple", "hill")]
    assert [(row["reserved"], row["age"] == "17 years") for [row] in at_each] == [(True, False), (None, True)]


@pytest.mark.parametrize("meanwhile", ["an empty list", "a mistyped address", "not in the settings", "nothing"])
def test_a_shelter_keeps_its_history_through_a_new_address(any_home, site, telegram, meanwhile):
    home = any_home
    home.start_with(range(10))
    for _ in range(2):
        home.sees(range(9))
    if meanwhile == "an empty list":
        home.sees([])
    elif meanwhile == "a mistyped address":
        home.configure(shelters=[{"name": "Maple", "url": f"{site.url}/lsit"}])
    elif meanwhile == "not in the settings":
        site.list([], "other")
        home.watch_shelters("other")
    for wait in (HOUR, 7 * HOUR, HOUR) if meanwhile != "nothing" else ():
        home.run(after=wait)
    home.clock.moment += 4 * DAY if meanwhile != "nothing" else 0

    home.configure(shelters=[{"name": "Maple", "url": site.address("moved")}])
    site.list(range(12), "moved")
    home.run()
    assert telegram.cats() == [cat_id(10), cat_id(11)]
    assert {shelter_id for shelter_id, *_ in home.stays()} == {1}


def test_after_a_change_of_settings_a_few_unknown_cats_get_cards_and_many_a_summary(home, site, telegram):
    home.start_with([0])
    home.configure(shelters=[{"name": "Maple", "url": site.address(), "species": "any"}])
    home.sees(range(4))
    assert (telegram.cats(), telegram.notices()) == ([cat_id(1), cat_id(2), cat_id(3)], [])
    home.watch_shelters("maple")
    home.sees(range(20))
    assert len(telegram.notices()) == 1
    assert len(telegram.cats()) <= 4


def test_an_empty_first_listing_is_a_baseline(home, telegram):
    home.sees([])
    home.run(after=7 * HOUR)
    home.sees(range(8), after=7 * DAY)
    assert telegram.notices() == [
        "👀 Seekcat is watching Maple\nNobody is listed just now.\nFrom here on, you will hear of each new one."
    ]
    assert telegram.cats() == [cat_id(number) for number in range(8)]


@pytest.mark.parametrize(
    ("before", "after"), [([1, 2, 3], [1, 4, 5]), ([1, 2, 3, 4], [1]), ([1, 2], []), (range(10), range(10, 20))]
)
def test_turnover_is_no_outage(home, telegram, before, after):
    home.start_with(before)
    home.sees(after)
    home.run(after=7 * HOUR)
    assert not telegram.notices()
    assert sum(gone for *_, gone in home.stays()) == len(set(before) - set(after))


def test_a_subscriber_is_the_same_under_a_new_name_or_address(any_home):
    any_home.start_with()
    for subscriber in (HOME | {"name": "Flat"}, {"name": "Flat", "telegram": "101"}):
        any_home.configure(subscribers=[subscriber])
        any_home.run()
    assert any_home.query("SELECT id, name FROM seekcat_subscribers") == [(1, "Flat")]
    assert any_home.query("SELECT id, subscriber_id, value FROM seekcat_addresses") == [(1, 1, "101")]
