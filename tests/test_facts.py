import calendar
import json
from math import inf

import pytest

from seekcat.domain import ages, vocabulary
from seekcat.domain.animals import Animal
from tests.services import shared

NOW = calendar.timegm((2026, 7, 1, 0, 0, 0))


def months(age=None, birthday=None):
    span = ages.age_range(Animal("test", "1", "Plum", age=age, birthday=birthday), NOW)
    return span and tuple(seconds / ages.MONTH for seconds in span)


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
        ("Rabbit Sh", "rabbit"),
        ("Ferret", "ferret"),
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
    ],
)
def test_statuses(wording, adopted, reserved):
    assert (vocabulary.adopted(wording), vocabulary.reserved(wording)) == (adopted, reserved)
