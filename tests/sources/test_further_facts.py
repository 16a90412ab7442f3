"""Tags, bonds, intake dates, fees and links to apply, from each kind of source."""

import json

import pytest

from seekcat.discovery import columns
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import PLATFORMS
from tests.services import shared
from tests.sources.test_platforms import ASM, CARDS, parsed, portal
from tests.standins.platforms import page


def from_feed(**row):
    [animal] = parsed(json.dumps([{"id": 1} | row]), feed={key: key for key in ("id", *row)}).animals
    return animal


def real_profile(platform, path):
    return PLATFORMS[platform].profile(Page("https://cats.example/?id=1", "", shared(f"captures/{path}").read_bytes()))


@pytest.mark.parametrize(
    "tags",
    [
        ["Shy", "No Dogs", "shy", None, 7, ""],
        "Shy, No Dogs",
        "Shy;No Dogs|",
        '["Shy", "No Dogs"]',
        [{"name": "Shy"}, {"name": "No Dogs"}],
        {"Shy": True, "Loud": False, "No Dogs": True},
    ],
)
def test_a_feeds_tags(tags):
    animal = from_feed(tags=tags)
    assert (animal.tags, animal.good_with_dogs) == (("Shy", "No Dogs"), False)


@pytest.mark.parametrize(
    ("row", "bonded", "partner"),
    [
        ({"bonded": True}, True, None),
        ({"bonded": "No", "bonded_with": ""}, False, None),
        ({"bonded": "Bonded pair"}, True, None),
        ({"bonded": "Yes, with Leo"}, True, "Leo"),
        ({"bonded_with": "Leo"}, True, "Leo"),
        ({"bonded_with": 4711}, True, None),
        ({"bonded_with": 0}, None, None),
        ({"bonded": None, "bonded_with": "N/A"}, None, None),
    ],
)
def test_a_feeds_bonds(row, bonded, partner):
    animal = from_feed(**row)
    assert (animal.bonded, animal.bonded_with) == (bonded, partner)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        *(("$75.00", "$75"), (75.5, "75.50"), ("75,00 €", "75 €"), ("$1,000.00", "$1,000"), ("Waived", "Waived")),
        *(("1.000 kr", "1.000 kr"), ("0.00", None), ("$0", None), (0, None), (False, None)),
    ],
)
def test_fees(given, shown):
    assert from_feed(fee=given).fee == shown


@pytest.mark.parametrize(
    ("given", "day"), [("2026-03-04T09:00:00Z", "2026-03-04"), ("03/04/2026", None), ("1900-01-01", None), (0, None)]
)
def test_intake_dates(given, day):
    assert from_feed(intake_date=given).intake_date == day


@pytest.mark.parametrize("link", ["javascript:apply()", "#", "Yes", "N/A"])
def test_a_link_to_apply_is_a_web_address_or_nothing(link):
    assert from_feed(apply_link=link).apply_url is None


@pytest.mark.parametrize(
    "tags",
    [
        '<i class="t">Shy</i><i class="t">No kids</i>',
        '<ul class="t"><li>Shy<li>No kids</ul>',
        '<p class="t">Shy; No kids',
    ],
)
def test_selectors_read_tags_and_the_link_to_apply(tags):
    card = f'<div class="pet" id="1"><h3>Plum</h3><a href="/apply?cat=1">Apply</a>{tags}</div>'
    [animal] = parsed(card, selectors=CARDS | {"tags": ".t", "apply_link": "a"}).animals
    assert (animal.tags, animal.good_with_children) == (("Shy", "No kids"), False)
    assert animal.apply_url == "https://cats.example/apply?cat=1"


def test_add_proposes_the_further_facts():
    row = {"name": "Plum", "is_bonded": True, "bondedWith": "Fig", "Intake Date": "2026-03-04"}
    rows = [
        row | {"id": number, "adopt_url": f"/form/{number}", "url": f"/cats/{number}", "tags": tags}
        for number, tags in enumerate([[], ["Shy"]])
    ]
    feed = columns.propose(Page("https://cats.example/", "", json.dumps(rows).encode())).feed
    assert {fact: feed[fact] for fact in ("tags", "bonded", "bonded_with", "intake_date", "apply_link", "link")} == {
        "tags": "tags",
        "bonded": "is_bonded",
        "bonded_with": "bondedWith",
        "intake_date": "Intake Date",
        "apply_link": "adopt_url",
        "link": "url",
    }


def test_add_takes_no_group_of_other_facts_for_tags():
    rows = [{"id": 1, "name": "Plum", "tags": {"gender": "Female"}, "labels": [4, 7]}]
    assert "tags" not in columns.propose(Page("https://cats.example/", "", json.dumps(rows).encode())).feed


@pytest.mark.parametrize(("shown", "link"), [(True, "https://cats.example/matchme/adopt/X-A-1"), (False, None)])
def test_shelterluv_links_to_its_form_where_the_shelter_does(shown, link):
    row = {"uniqueId": "X-A-1", "attributes": ["Lap cat"], "intake_date": "1772067731"}
    [animal] = parsed(json.dumps({"animals": [row], "show": {"adoptionLink": shown}}), platform="shelterluv").animals
    assert (animal.apply_url, animal.tags, animal.intake_date) == (link, ("Lap cat",), "2026-02-26")


def test_shelter_manager_gives_bonds_and_test_results():
    row = {"ID": 7, "BONDEDANIMAL1NAME": "Fig", "BONDEDANIMAL2NAME": "Gone", "BONDEDANIMAL2ARCHIVED": 1}
    row |= {"COMBITESTRESULT": 2, "FLVRESULT": 1, "ISGOODWITHCHILDREN": 12, "MOSTRECENTENTRYDATE": "2026-03-04T00:00"}
    [animal] = parsed(json.dumps([row]), f"{ASM}json_adoptable_animals_xp").animals
    assert (animal.bonded, animal.bonded_with, animal.intake_date) == (True, "Fig", "2026-03-04")
    assert (animal.tags, animal.good_with_children) == (("Children over 12", "FIV positive", "FeLV negative"), None)


def test_american_platforms_put_the_month_first():
    body = page('<span id="lbName">Plum</span><span id="lblIntakeDate">3/4/2026</span><span id="lbDeclawed">Yes</span>')
    profile = PLATFORMS["petango"].profile(Page("https://cats.example/?id=1", "", body.encode()))
    assert (profile.intake_date, profile.tags) == ("2026-03-04", ("Declawed",))
    for written in ("2026.03.04", "03/04/2026"):
        [animal] = portal(("ONE", "A1", {"BroughttotheShelter": written}))
        assert animal.intake_date == "2026-03-04"


def test_the_further_facts_of_real_profiles():
    xml = real_profile("petango_xml", "petango/petango-xml-details-cat-2017.xml")
    assert (xml.intake_date, xml.fee, xml.bonded, xml.color) == ("2017-09-20", None, None, "Brown/Black/Tabby")
    petconnect = real_profile("24petconnect", "24petconnect/24petconnect-detail-dog-2026.html")
    assert petconnect.intake_date == "2026-06-27"
    assert petconnect.location
    assert "since" not in petconnect.description[:60]
    assert real_profile("shelterbuddy", "shelterbuddy/marin-humane.detail.html").tags == (
        "OK with Cats",
        "OK with Dogs",
    )
    assert "/matchme/adopt/" in real_profile("shelterluv", "shelterluv/rocket-dog.detail.html").apply_url


@pytest.mark.parametrize(("species", "watched"), [("cat", ["DSH", "TBD", "Any"]), ("other", ["TBD", "Any", "Ferret"])])
def test_only_a_known_other_species_is_left_out(species, watched):
    shelter = Shelter(url="https://cats.example/", species=species)
    assert [
        word for word in ("DSH", "TBD", "Any", "Ferret", "Dog") if shelter.watches(from_feed(species=word))
    ] == watched
