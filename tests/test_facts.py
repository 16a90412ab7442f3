import calendar
import json
import re
from math import inf

import pytest

from seekcat.discovery import patterns
from seekcat.domain import ages, names, vocabulary, wordlists
from seekcat.domain.animals import Animal
from seekcat.domain.clock import MONTH
from seekcat.sources import wordings
from seekcat.sources.sections import is_adopted_heading
from tests.services import shared

NOW = calendar.timegm((2026, 7, 1, 0, 0, 0))


def months(age=None, birthday=None):
    span = ages.age_range(Animal("test", "1", "Plum", age=age, birthday=birthday), NOW)
    return span and tuple(seconds / MONTH for seconds in span)


@pytest.mark.parametrize(
    ("wording", "least", "most"),
    [
        ("2 years", 24, 36),
        ("1 year, 1 month old", 13, 14),
        ("11 YEARS -1 MONTHS", 131, 132),
        ("1Yrs 2Mths 1Wks (approx)", 14.2, 14.5),
        ("The shelter staff think I am about 13 weeks old.", 3, 3.2),
        ("1 1/2 years", 18, 30),
        ("3-year-old", 36, 48),
        ("6 - 8 Jahre", 72, 108),
        ("1,5 Jahre", 18, 30),
        ("2 ans et 3 mois", 27, 28),
        ("推定\uff12歳6ヶ月", 30, 31),
        ("2 years and 5 years", 24, 72),
        ("6 months - 2 years", 6, 36),
        ("under 1 year", 0, 12),
        ("7+ years", 84, inf),
        ("Kitten", 0, 12),
        ("Young Adult Dog", 6, 48),
        ("Senior", 84, inf),
        ("*Mai 2025", 13, 14),
        ("ca. 06/2024, ca. 06/2025", 12, 25),
        ("*2025", 6, 18),
        ("01/02/2026", 4.9, 5.9),
        ("2026年4月生まれ", 2, 3),
        ("2 años y 3 meses", 27, 28),
        ("de 2 a 3 años", 24, 48),
        ("menos de 1 año", 0, 12),
        ("più di 10 anni", 120, inf),
        ("jonger dan 1 jaar", 0, 12),
        ("5 miesięcy", 5, 6),
    ],
)
def test_ages(wording, least, most):
    assert months(wording) == pytest.approx((least, most), abs=0.1)


@pytest.mark.parametrize("wording", [None, "", "NO AGE", "Age unknown", "5", "9" * 5_000])
def test_an_age_that_is_not_stated(wording):
    assert months(wording) is None


def test_a_birthday_outranks_an_age_group():
    assert months("Adult", "2026-01-01") == pytest.approx((6, 6), abs=0.1)


def test_every_age_in_the_captures_is_understood():
    files = shared("captures").glob("*/*.expected.json")
    animals = [a for file in files if "xml" not in file.name for a in json.loads(file.read_text())["animals"]]
    wordings = {a.get(fact) for a in animals for fact in ("age", "birthday") if isinstance(a.get(fact), str)}
    assert {wording for wording in wordings if not months(wording) and not wording.isdecimal()} == {"NO AGE"}


@pytest.mark.parametrize(
    ("wording", "day"),
    [
        ("2008-01-18T00:00:00", "2008-01-18"),
        ("*10. September 2007", "2007-09-10"),
        ("01.05.2012", "2012-05-01"),
        ("March 4, 2020", "2020-03-04"),
        ("12/25/2018", "2018-12-25"),
        ("43904", "2020-03-14"),
        ("1706669327000", "2024-01-31"),
        ("01/02/2024", None),
        ("04/2004", None),
        ("2020-13-45", None),
    ],
)
def test_a_birthday_is_one_day_or_none(wording, day):
    assert ages.birthday(wording) == day


@pytest.mark.parametrize(
    ("wording", "sex", "neutered"),
    [
        ("Spayed Female", "female", True),
        ("N", "male", True),
        ("S", "female", True),
        ("F", "female", None),
        ("männlich / kastriert", "male", True),
        ("weiblich, nicht kastriert", "female", False),
        ("Mâle castré", "male", True),
        ("メス (未避妊)", "female", False),
        ("Spayed / Neutered", None, True),
        ("Male and Female", None, None),
        ("M/F", None, None),
        ("Unaltered", None, False),
        ("Vrouwtje", "female", None),
        ("samiec", "male", None),
        ("Девочка", "female", None),
    ],
)
def test_sex_and_neutering(wording, sex, neutered):
    assert (vocabulary.sex(wording), vocabulary.neutered(wording)) == (sex, neutered)


@pytest.mark.parametrize(
    ("wording", "species"),
    [
        *(
            (wording, "cat")
            for wording in ("CAT", "Kitten", "Katze", "Chaton", "子猫", "\uff23\uff41\uff54", "Domestic Cat")
        ),
        *((wording, "cat") for wording in ("Kitties", "Gatti", "Gatitos", "Katten", "Koty", "Кошка", "貓")),
        ("Gatti e cani", None),
        ("None", None),
        ("Rabbit Sh", "rabbit"),
        ("Ferret", "ferret"),
        *((wording, "cat") for wording in ("Domestic Shorthair", "DSH", "Siamese", "Poes", "Katt", "Tortoise Shell")),
        *((wording, None) for wording in ("TBD", "?", "Not specified", "Senior", "Barn", "Dog friendly", "Not a dog")),
        *((wording, "other") for wording in ("OTHER", "Scales, Fins & Other", "Rats & Mice")),
        ("Guinea Pigs", "guinea pig"),
        ("Small & Furry", "small animal"),
        ("Barnyard", "farm animal"),
        ("Tortoise", "reptile"),
        ("Lovebird", "bird"),
        ("Dog, long-haired", "dog"),
        ("Cow cat", "cat"),
        ("Chinchilla Persian", None),
        ("Cats and dogs", None),
        ("Unknown", None),
    ],
)
def test_species(wording, species):
    assert vocabulary.species(wording) == species


@pytest.mark.parametrize(
    ("wording", "adopted", "reserved"),
    [
        ("I've been adopted!", True, False),
        ("Minka ist vermittelt", True, False),
        ("Adoptée", True, False),
        ("Pre-adopted", False, True),
        ("Adoption pending", False, True),
        ("OTHER HOLD", False, True),
        ("Réservé", False, True),
        ("wird nur zu zweit vermittelt", False, False),
        ("Adopt me", False, False),
        ("Not adopted", False, False),
        ("Sibling adopted", False, False),
        ("Adopted and returned", False, False),
        ("A bit reserved", False, False),
        ("Available - adoption pending", False, True),
    ],
)
def test_statuses(wording, adopted, reserved):
    assert (vocabulary.adopted(wording), vocabulary.reserved(wording)) == (adopted, reserved)


@pytest.mark.parametrize(
    "name",
    [
        *("Mia - ADOPTED", "Adopted! Mia", "Mia (adopted 3/4)", "Mia ADOPTED", "**ADOPTED** Mia", "Mia-adopted"),
        *("Mia has been adopted!", "Mia - I've been adopted", "Mia (adopted on March 3rd)", "Mia (F) - adopted"),
        *("Mia & Leo - ADOPTED", "Mama - adopted", "Buddy adopted", "Minka ist vermittelt", "こはる【譲渡済み】"),
        *("Little Mia ADOPTED", "ADOPTED - Mia", "Mia - Adopted by Jane"),
    ],
)
def test_a_bare_status_in_a_name_counts(name):
    assert names.status(name) == "adopted"


@pytest.mark.parametrize("name", ["Mia (on hold)", "Mia - PENDING", "RESERVED Mia", "Mia *adoption pending*"])
def test_so_does_a_reservation(name):
    assert names.status(name) == "reserved"


@pytest.mark.parametrize(
    "name",
    [
        *("Mia - sister adopted, still waiting", "Mia (Leo adopted)", "Mia - Leo ADOPTED", "Mia's Brother Adopted"),
        *("MIA SISTER ADOPTED", "Mia (adopted) & Leo", "Mia - adopted, returned", "Mia - bonded with Leo (adopted)"),
        *("Mia - sister: adopted", "Mia - never adopted", "Mia wants to be adopted", "Mia - adopted?", "Holden"),
        *("Mia (kittens all adopted)", "Mia - brother reserved", "Mia (shy and reserved)", "Mia - loves to hold paws"),
        *("Mia (previously adopted)", "Mia - spay pending", "Mia - adopted soon", "Mia - adopted for 2 days, returned"),
    ],
)
def test_any_other_note_in_a_name_does_not(name):
    assert names.status(name) is None


def test_every_species_in_the_captures_is_known():
    files = shared("captures").glob("*/*.expected.json")
    wordings = {animal["species"] for file in files for animal in json.loads(file.read_text())["animals"]}
    assert {wording for wording in wordings if not vocabulary.species(wording)} == {None}


@pytest.mark.parametrize(
    ("tag", "species"),
    [
        ("Cats with special needs", "cat"),
        ("Adoptable dogs", "dog"),
        ("Birds", "bird"),
        ("Good with dogs", None),
        ("Bird watcher", None),
        ("Cachorros", None),
        ("Hundefreundlich", None),
        ("News", None),
    ],
)
def test_a_tag_gives_a_species_only_where_it_is_the_animals_own(tag, species):
    assert vocabulary.species_of_tag(tag) == species


@pytest.mark.parametrize("species", ["cat", "dog", "rabbit"])
def test_the_species_that_discovery_takes_from_links_are_understood(species):
    for word in wordlists.SPECIES[species].in_code.split("|"):
        assert vocabulary.species(re.search(patterns.SPECIES_IN_PATH, f"/{word}/tom")[1]) == species


@pytest.mark.parametrize("sex", ["female", "male"])
def test_every_sex_that_discovery_picks_from_a_card_is_understood(sex):
    words = wordlists.SEXES[sex]
    for word in f"{words.plain}|{words.unspaced}".split("|"):
        assert vocabulary.sex(re.search(patterns.SEX, f"Tommy Boy, Katzen und Kater, {word.title()}")[1]) == sex


@pytest.mark.parametrize("age", ["3 Jahre", "3 años", "3 anni", "3 jaar", "3 lata", "36 maanden", "36ケ月"])
def test_an_age_that_discovery_picks_from_a_card_is_understood(age):
    picked = wordings.AGE.search(f"Posted 2 days ago, seit 2 Jahren hier, 5 m from you, {age}")[0]
    assert (picked, months(picked)[0]) == (age, pytest.approx(36))


@pytest.mark.parametrize(
    "heading", ["Happy Tales", "Bereits adoptiert", "Glückspilze", "Ya adoptados", "Our adopted rabbits", "里親様決定"]
)
def test_checks_and_discovery_know_the_same_headings_for_the_adopted(heading):
    assert is_adopted_heading(heading)
    assert patterns.is_not_waiting_heading(heading)


@pytest.mark.parametrize(
    "heading", ["Vermittelt werden:", "Ils attendent d'être adoptés", "Esperan ser adoptados", "Adottata", "Adopt"]
)
def test_a_wish_or_one_animals_badge_heads_no_adopted_animals(heading):
    assert not is_adopted_heading(heading)
    assert not patterns.is_not_waiting_heading(heading)


@pytest.mark.parametrize("name", ["Happy Tails", "Success", "Alumni"])
def test_a_headings_words_are_no_status(name):
    assert not vocabulary.adopted(name)


@pytest.mark.parametrize(
    "name",
    [
        "coming-soon.jpg",
        "photo-coming-soon",
        "Coming%20Soon.png",
        "no_photo.png",
        "Photo-Not-Available-cat.gif",
        "placeholder.png",
    ],
)
def test_a_placeholder_is_known_by_its_file_name(name):
    assert vocabulary.is_placeholder_photo(name)
    assert vocabulary.is_placeholder_photo(f"https://cats.example/up/{name}?w=300")


@pytest.mark.parametrize("text", ["", "tom.jpg", "bruno_photo.jpg", "https://cats.example/coming-soon/tom.jpg"])
def test_other_photos_are_no_placeholders(text):
    assert not vocabulary.is_placeholder_photo(text)
