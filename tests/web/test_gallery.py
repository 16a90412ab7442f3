import json
import re

import pytest

from seekcat.watch import survey
from tests.household import DAY, HOME, HOUR
from tests.standins.shelter import cat

pytestmark = pytest.mark.xdist_group("web")

FEED = """id,name,sex,age,birthday,location,description
1,Abby,Female,Adult,2025-09-01,Room 4,Good with dogs.
2,Bea,Female,Adult,2021-01-01,,No dogs.
3,Cleo,Female,3 months,,,
4,Dot,Female,,,,
5,Ed,Male,1 year,,,A lap cat.
6,Fay,Female,2 years,,,
"""
KITTENS = {"name": "Kim", "telegram": "200", "wants": {"sex": "female", "max_age": "under 2 years"}}


@pytest.fixture
def two_shelters(home, site):
    site.pages["/oak.csv"] = FEED
    columns = {name: name for name in FEED.partition("\n")[0].split(",")}
    shelters = [*home.settings["shelters"], {"name": "Oak", "url": f"{site.url}/oak.csv", "feed": columns}]
    home.configure(shelters=shelters, subscribers=[HOME, KITTENS])
    home.sees([cat(0, name="Gia", sex="Female", age="7 months")])


def names(pages, **query):
    return " ".join(tile.h3.text for tile in pages.get("", **query).select(".tile"))


def tile(pages, name, **query):
    [found] = [tile for tile in pages.get("", **query).select(".tile") if tile.h3.text == name]
    return found


def test_filters_are_those_of_wants_with_real_ages_and_counts(home, pages, two_shelters):
    wanted = KITTENS["wants"] | {"order": "youngest"}
    assert names(pages, **wanted) == names(pages, subscriber=2, order="youngest") == "Cleo Gia Abby Dot"
    matching = {row["name"] for row in json.loads(home.cli("cats", "--for", "Kim", "--json")) if row["matches"]}
    assert matching == {"Cleo", "Gia", "Abby", "Dot"}
    assert "3 cats . Not stated for 1 of them: age (1)" in pages.text("", shelter=2, **wanted)
    assert "2 cats . Left out for what is not stated: 1 cat, by age (1)" in pages.text(
        "", shelter=2, stated=1, **wanted
    )
    assert "Not stated: age" in tile(pages, "Dot", **wanted).text
    assert re.search("(?s)Female · 16 months.*Oak · Room 4", tile(pages, "Abby").text)
    assert "Age 16 months" in pages.text(tile(pages, "Abby")["href"].removeprefix("/seekcat/"))

    assert names(pages, order="oldest", shelter=2) == "Bea Fay Ed Abby Cleo Dot"
    assert names(pages, good_with=["dogs", ""], must_state="good_with", shelter=2) == "Abby"
    assert names(pages, words="lap cat") == names(pages, q="LAP") == "Ed"


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ({"max_age": "<b>"}, 'Maximum age: "<b>" is not'),
        ({"min_age": "3 years", "max_age": "1 year"}, "Minimum age: min_age is above max_age"),
        ({"breed": "x" * 201}, "Breed: this is over 200 characters"),
    ],
)
def test_a_wrong_filter_is_named_and_stays_in_the_form(pages, query, advice):
    page = pages.get("", 400, **query)
    assert advice in page.select_one("[role=alert]").text
    assert page.select_one("[aria-invalid]")["value"] in query.values()


def test_a_long_list_is_gone_through_in_parts_and_says_so(home, pages, monkeypatch):
    monkeypatch.setattr(survey, "DEPTH", 26)
    home.sees(range(30))
    assert "26 cats among the latest 26" in pages.text("")
    seen, address = [], "?species=cat"
    while address:
        page = pages.get(address)
        seen += [heading.text for heading in page.select(".tile h3")]
        onward = page.find("a", string=re.compile("Next page")) or page.find("a", string=re.compile("the next"))
        address = onward and onward["href"]
    assert sorted(seen) == sorted(cat(number).name for number in range(30))


def test_only_news_is_new_and_a_cat_that_came_back_is_listed(home, pages):
    home.start_with()
    home.sees(range(6))
    assert [tile.h3.text for tile in pages.get("").select(".tile:has(.new)")] == ["Otis", "Juniper"]
    assert "Already listed" in tile(pages, "Mochi").text

    for _ in range(3):
        home.sees([0, 2, 3], after=HOUR)
    home.sees(range(5), after=HOUR)
    assert names(pages, status="gone") == "Otis"
    assert "Left 3 hours ago" in tile(pages, "Otis", status="any").text
    assert "Already listed" in tile(pages, "Mochi", status="any").text
    assert "Waiting 4 hours" in tile(pages, "Juniper").text
    home.run(after=DAY)
    assert not pages.get("").select(".new")


def test_the_cats_that_new_settings_bring_to_light_are_not_new(home, pages, site):
    home.start_with()
    home.configure(shelters=[{"name": "Maple", "url": site.address("moved")}])
    site.list(range(24), "moved")
    home.run()
    assert "24 cats" in pages.text("")
    assert not pages.get("").select(".new")
    assert "Waiting" not in pages.text("")


def test_a_read_only_user_learns_nothing_of_subscribers(home, pages, two_shelters):
    home.sees([0, cat(1, sex="Female", age="3 months")])
    own_page = tile(pages, "Mochi")["href"].removeprefix("/seekcat/")
    assert all("Kim" in pages.text(path) for path in ("", own_page, "deliveries"))
    pages.token = None
    assert not any("Kim" in str(pages.get(path)) for path in ("", own_page, "deliveries"))
    pages.get("", 403, subscriber=2)
