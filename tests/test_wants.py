import csv
import io
import json

import pytest

from seekcat.domain.filters import Filter, judge
from seekcat.settings.wants import Wants
from tests.household import HOME, START
from tests.standins.shelter import cat, cat_id

PLAIN = {"name": "Fig", "sex": None, "age": None, "breed": None, "color": None, "description": None, "species": None}


@pytest.mark.parametrize(
    ("wants", "fact", "passing", "failing"),
    [
        ({"species": ["Cats", "rabbit"]}, "species", "Kitten", "Dog"),
        ({"sex": "Female"}, "sex", "Female/Spayed", "Male"),
        ({"min_age": "6 months", "max_age": "2 years"}, "age", "2 years", "5 months"),
        ({"breed": ["siamese", "short hair"]}, "breed", "Domestic Shorthair/Mix", "Maine Coon"),
        ({"colour": "grey"}, "color", "Gray/White", "Black"),
        ({"good_with": ["Dogs"]}, "good_with_dogs", True, False),
        ({"good_with": "children"}, "good_with_children", True, False),
        ({"words": ["lap"]}, "description", "A LAP cat.", "Uses the flap."),
        ({"words": "安静"}, "description", "她很安静。", "她很活泼。"),
    ],
)
def test_a_filter_passes_fails_or_says_that_the_fact_is_not_stated(wants, fact, passing, failing):
    def verdict(value):
        return judge([Wants.model_validate(wants).filter], cat(0, **PLAIN | {fact: value}), "Maple", START)

    assert (verdict(passing).fits, verdict(passing).unstated) == (True, ())
    assert not verdict(failing).fits
    is_sought = "words" in wants
    assert (verdict(None).fits, len(verdict(None).unstated)) == ((False, 0) if is_sought else (True, 1))


def test_words_to_exclude_are_whole_words():
    wanted = [Filter(without=("FIV",))]
    assert judge(wanted, cat(0, description="One of five."), "", START).fits
    assert not judge(wanted, cat(0, description="She is FIV+."), "", START).fits


def test_the_card_says_what_is_not_stated(home, telegram):
    home.configure(subscribers=[HOME | {"wants": {"good_with": "dogs"}}, {"name": "Other", "telegram": "200"}])
    home.start_with()
    home.sees(range(5))
    assert {m.chat: "Not stated: good with dogs" in m.text for m in telegram.messages} == {"100": True, "200": False}


def test_changing_a_filter_or_adding_a_subscriber_floods_nobody(home, telegram):
    home.configure(subscribers=[HOME | {"wants": {"breed": "Sphynx"}}])
    home.start_with()
    home.sees(range(7))
    home.configure(subscribers=[HOME, {"name": "Other", "telegram": "200"}])
    home.sees(range(8))
    assert telegram.cats() == [cat_id(7)] * 2


def test_a_cat_that_moves_to_a_wanted_shelter_is_news_there(home, site, telegram):
    home.watch_shelters("maple", "hill")
    home.configure(subscribers=[HOME, {"name": "Other", "telegram": "200", "wants": {"shelters": "hill"}}])
    site.list([10], "hill")
    home.start_with()
    home.sees(range(5))
    assert not telegram.cats("200")
    site.list([10, 4], "hill")
    home.run()
    assert telegram.cats("100") == telegram.cats("200") == [cat_id(4)]

    home.configure(subscribers=[HOME | {"wants": {"shelters": "hil"}}])
    assert 'wants.shelters: no shelter is called "hil". Did you mean "Hill"?' in home.cli("run", status=1)


def test_cats_shows_who_matches_and_why_the_others_do_not(any_home):
    any_home.configure(subscribers=[HOME | {"wants": {"sex": "female"}}])
    any_home.start_with([cat(0, sex="Female"), cat(1, sex="Male"), cat(2, sex=None), cat(3, species="Dog"), 4])
    for _ in range(2):
        any_home.sees([cat(0, sex="Female"), cat(1, sex="Male"), cat(2, sex=None), cat(3, species="Dog")])

    output = any_home.cli("cats", "--for", "home")
    assert "no (sex: Male)" in output
    assert "yes (not stated: sex)" in output
    assert "3 cats, of which 2 match." in output
    assert [row["name"] for row in json.loads(any_home.cli("cats", "--json", "--sex", "male", "moch"))] == ["Mochi"]
    assert [row["listed"] for row in json.loads(any_home.cli("cats", "--json", "--all", "juniper"))] == [False]


def test_the_csv_is_safe_in_a_spreadsheet(home):
    names = ['=HYPERLINK("x")', "+1", "-1", "@SUM(1)", 'Zoë, "the" cat']
    home.start_with([cat(number, name=name) for number, name in enumerate(names)])
    rows = csv.DictReader(io.StringIO(home.cli("cats", "--csv").removeprefix("\ufeff")))
    assert {row["name"] for row in rows} == {*(f"'{name}" for name in names[:4]), names[4]}
