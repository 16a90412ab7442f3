"""What a shelter states in tags and prose. The sentences are made up, and model-labelled."""

import time

import pytest

from benchmarks import prose
from seekcat.domain import statements
from seekcat.domain.animals import Animal
from seekcat.domain.statements import Statement
from tests.services import shared

COMPANY = ("cats", "dogs", "children")


def mia(description=None, name="Mia", **facts):
    return Animal("test", "1", name, description=description, **facts)


def answer(statement):
    return statement and statement.answer


def company(animal):
    """Writes the answers for cats, dogs and children, as in "YN-"."""
    return "".join({True: "Y", False: "N", None: "-"}[answer(statements.good_with(animal, whom))] for whom in COMPANY)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("No dogs, please.", "-N-"),
        ("NO DOGS!", "-N-"),
        ("Sorry, no kids or dogs for this lady.", "-NN"),
        ("No cats, dogs or children.", "NNN"),
        ("She was chased in her last home, so no dogs.", "-N-"),
        ("She would do best as the only pet in the home.", "NN-"),
        ("Only pet in the home.", "NN-"),
        ("Mia must be the only cat.", "N--"),
        ("She dislikes noise and needs to be your one and only pet.", "NN-"),
        ("He needs a home where he\u2019s the only animal.", "NN-"),
        ("She needs an adult-only home.", "--N"),
        ("A home without dogs is a must.", "-N-"),
        ("Adults only.", "--N"),
        ("She is looking for a quiet, calm home without dogs.", "-N-"),
        ("Mia requires a dog-free home.", "-N-"),
        ("Needs a home with no other pets and no children.", "NNN"),
        ("She is not good with dogs.", "-N-"),
        ("He doesn't get along with other cats at all.", "N--"),
        ("She cannot live with dogs or cats.", "NN-"),
        ("She can't go to a home with children.", "--N"),
        ("Not dog friendly.", "-N-"),
        ("No young children or dogs.", "-N-"),
        ("No dogs or kids under 10.", "-N-"),
        ("No dogs, cats are fine.", "-N-"),
        ("Must be the only cat, but a calm dog is fine.", "N--"),
        ("Needs to be the only pet, though a calm dog is fine.", "N--"),
        ("Spayed Vaccinated No dogs Indoor only", "-N-"),
        ("Dogs: No Cats: Yes Kids: Unknown", "YN-"),
        ("Good with dogs? No. Good with kids? Yes.", "-NY"),
        ("She gets along well with dogs.", "-Y-"),
        ("Good with cats and kids, but no dogs.", "YNY"),
        ("Great with cats, not good with dogs.", "YN-"),
        ("He is dog-friendly and loves children.", "-YY"),
    ],
)
def test_plain_prose_counts(text, answers):
    assert company(mia(text)) == answers


@pytest.mark.parametrize(
    "text",
    [
        "She has never met a dog.",
        "She has met no dogs.",
        "No dogs were in her last home.",
        "There were no dogs in the home.",
        "She came from a home with no dogs.",
        "Her foster home has cats, no dogs.",
        "She lives with two cats and no dogs.",
        "Unknown with dogs.",
        "She may do best as the only pet in the home.",
        "We think she needs a home with no dogs.",
        "Preferably no dogs.",
        "No young children.",
        "Older kids only.",
        "No children under 8.",
        "NO KIDS UNDER 8",
        "No Kids Under Five",
        "No kids (under 12).",
        "No large dogs.",
        "No dogs that chase.",
        "No dogs? No problem!",
        "No dogs unless they are calm.",
        "She needs a home with or without dogs.",
        "She needs an adult-only home or one with teenagers.",
        "She doesn't need to be the only cat.",
        "She does not have to be the only pet in the home.",
        "She should be fine as the only cat.",
        "She could be the only cat.",
        "She should never be an only cat.",
        "She no longer hates dogs.",
        "No dogs in the home, so she is untested.",
        "Good with dogs: not tested",
        "She was the only pet in the home.",
        "She is the only cat in her litter with stripes.",
        "Best as the only cat or with a calm friend.",
        "He must be an indoor only cat.",
        "Indoor-only cat.",
        "Indoor Only Cat",
        "No other cat compares.",
        "Her brother doesn't like dogs.",
        "The resident dog does not like cats.",
        "She didn't like dogs.",
        "She doesn't like dogs in her face.",
        "She doesn't like dogs but puts up with them.",
        "She has no problem with dogs.",
        "We don't know if she is good with dogs.",
        "She would be good with dogs.",
        "Is she good with dogs?",
        "She needs a cat-friendly dog.",
        "Perfect for someone who loves cats.",
        "She loves pets.",
        "She is good with dogs. No dogs.",
    ],
)
def test_other_prose_says_nothing(text):
    assert company(mia(text)) == "---"


@pytest.mark.parametrize(
    ("tags", "answers"),
    [
        (["Experienced with Dogs", "No Kids"], "-YN"),
        (["CAT_COMPATIBLE", "NO_DOGS"], "YN-"),
        (["Not Good with Cats", "Has Done Well with Kids"], "N-Y"),
        (["Dog-friendly", "Experienced with Young Kids"], "-YY"),
        (["Only Pet", "Adults Only"], "NNN"),
        (["Good with dogs: No", "Cats: yes"], "YN-"),
        (["Dog Selective", "Unknown with Cats", "Experienced with Older Kids"], "---"),
        (["No Small Children", "No big dogs", "Indoor Only Cat"], "---"),
        (["No Dogs", "Good with Dogs"], "---"),
    ],
)
def test_tags(tags, answers):
    assert company(mia(tags=tuple(tags))) == answers


def test_a_tag_beats_the_prose():
    text = "No dogs or children."
    assert statements.good_with(mia(text, good_with_dogs=True), "dogs") == Statement(True)
    assert company(mia(text, tags=("Experienced with Dogs",))) == "-YN"
    assert company(mia(text, tags=("Dog Selective", "Experienced with Older Kids"))) == "---"
    assert company(mia(text, tags=("Unknown with Dogs",))) == "-NN"


def test_a_note_in_the_name_counts():
    assert company(mia(name="Mia (no dogs)")) == "-N-"


def test_a_quote_is_short_and_exact():
    short = statements.good_with(mia("A dear. She can\u2019t live with dogs. Call us."), "dogs")
    assert short.quote == "She can\u2019t live with dogs"
    text = f"She likes {'naps, ' * 40}and she must be the only pet in the home, {'warm and ' * 30}safe."
    quote = statements.good_with(mia(text), "dogs").quote
    assert quote in text
    assert "must be the only pet" in quote
    assert len(quote) <= 100


@pytest.mark.parametrize("texts", [prose.bios, prose.austin], ids=["bios", "austin"])
def test_real_prose_contradicts_no_yes_of_the_shelters(texts):
    counts = prose.compare(texts(shared("texts").parent))
    assert counts["tagged yes"] > 50
    assert counts["noes found"]
    assert not counts["yeses contradicted"]


@pytest.mark.parametrize(
    ("facts", "bonded", "partner"),
    [
        ({"bonded": True}, True, None),
        ({"bonded_with": "Leo"}, True, "Leo"),
        ({"bonded": False, "description": "Bonded with Leo."}, False, None),
        ({"bonded": True, "name": "Mia & Leo"}, True, "Leo"),
        ({"tags": ("BONDED_PAIR",), "description": "She must go home with Leo."}, True, "Leo"),
        ({"tags": ("Bonded",), "description": "They are not a bonded pair."}, True, None),
        ({"tags": ("Not bonded",)}, False, None),
        ({"name": "Mia & Leo (bonded pair)"}, True, "Leo"),
        ({"name": "MIA *BONDED W/ LEO*"}, True, "LEO"),
        ({"name": "Mia (bonded to Big Tom)"}, True, "Big Tom"),
        ({"name": "Mia - bonded"}, True, None),
        ({"name": "Mia & Leo"}, None, None),
    ],
)
def test_a_bond_in_a_field_a_tag_or_the_name(facts, bonded, partner):
    assert (answer(statements.bonded(mia(**facts))), statements.partner(mia(**facts))) == (bonded, partner)


@pytest.mark.parametrize(
    ("text", "bonded", "partner"),
    [
        ("She is bonded with her sister Pia.", True, "Pia"),
        ("Very bonded to her best friend, Mr. Fig, who is shy.", True, "Mr. Fig"),
        ("She must be adopted with Tom.", True, "Tom"),
        ("She needs to be adopted with her brother.", True, None),
        ("Leo and Mia are a bonded pair.", True, "Leo"),
        ("Mia and her brother Leo are closely bonded.", True, "Leo"),
        ("Mia and Leo share a bed and must be adopted together.", True, "Leo"),
        ("She naps with her bonded brother, Leo.", True, "Leo"),
        ("Bonded Sisters Seek a Sofa", True, None),
        ("Leo is bonded with Mia.", True, "Leo"),
        ("They came to us as a bonded pair.", True, None),
        ("The two cannot be separated.", True, None),
        ("They have to stay together.", True, None),
        ("Bonded: yes", True, None),
        ("They are not a bonded pair.", False, None),
        ("They aren't bonded.", False, None),
        ("They do not need to be adopted together.", False, None),
        ("They can be adopted separately.", False, None),
        ("Bonded pair: No", False, None),
        ("She has bonded with her foster mom.", None, None),
        ("She is bonded to Sarah, her foster carer.", None, None),
        ("She bonds quickly with people.", None, None),
        ("Once she is bonded, she follows you about.", None, None),
        ("She was part of a bonded pair.", None, None),
        ("She is bonded with her sister, who passed away.", None, None),
        ("The fee for a bonded pair is $100.", None, None),
        ("Ask about our bonded pairs.", None, None),
        ("She must be adopted with another kitten.", None, None),
        ("She must be adopted with a friend.", None, None),
        ("She must be adopted with her sister or join a young cat.", None, None),
        ("We would love them to be adopted together.", None, None),
    ],
)
def test_a_bond_in_prose(text, bonded, partner):
    statement = statements.bonded(mia(text))
    assert (answer(statement), statements.partner(mia(text))) == (bonded, partner)
    assert statement is None or statement.quote in text


@pytest.mark.parametrize(
    ("text", "fiv", "felv"),
    [
        ("She is FIV+ and well.", True, None),
        ("He tested negative for FeLV.", None, False),
        ("FIV/FeLV negative", False, False),
        ("FIV & FeLV neg.", False, False),
        ("FIV- and FeLV-negative", False, False),
        ("FIV- and FeLV-positive", True, True),
        ("FIV+/FeLV-", True, False),
        ("FIV-, FeLV +", False, True),
        ("FIV (-) FeLV (+)", False, True),
        ("FIV: neg FeLV: pos", False, True),
        ("FIV/FeLV: pos/neg", True, False),
        ("FIV/FeLV -/-", False, False),
        ("FIV - positive", True, None),
        ("She has FIV - it does not slow her down.", True, None),
        ("FIV positive, FeLV negative", True, False),
        ("FeLV negative FIV positive", True, False),
        ("Positive for FIV, FeLV negative", True, False),
        ("Negative for FeLV and FIV positive", True, False),
        ("She has FIV, negative for FeLV.", True, False),
        ("She tested positive for FIV and negative for FeLV.", True, False),
        ("Negative for both feline leukemia (FeLV) and FIV.", False, False),
        ("Negative FIV/FeLV test.", False, False),
        ("She is not only FIV+ but also deaf.", True, None),
        ("She is not FIV positive.", False, None),
        ("She did not test positive for FIV.", False, None),
        ("No sign of FIV or FeLV.", False, False),
        ("She doesn't have FIV.", False, None),
        ("Combo test negative (FIV/FeLV)", False, False),
        ("Negative for worms, FIV and FeLV.", False, False),
        ("Negative for FeLV and has FIV.", True, False),
        ("FIV-free", False, None),
        ("FIV: No", False, None),
        ("Tested for FIV.", None, None),
        ("Not yet tested for FIV or FeLV.", None, None),
        ("The fee covers an FIV/FeLV test and a chip.", None, None),
        ("Vaccinated against flu, rabies and FeLV.", None, None),
        ("FIV status: unknown", None, None),
        ("Tested for FIV and FeLV, and both were negative.", False, False),
        ("We tested her for FIV and sadly she is positive.", True, None),
        ("Her FIV test came back positive.", True, None),
        ("Tested for FIV and FeLV: she is FIV positive.", True, None),
        ("She is FIV+. She can live with FIV-negative cats.", True, None),
        ("She is FIV negative, but her brother is FIV+.", False, None),
        ("She is FIV negative and can live with FIV+ cats.", False, None),
        ("FIV und FeLV negativ", False, False),
        ("FIV陰性、FeLV陽性です", False, True),
        ("One of five.", None, None),
    ],
)
def test_test_results(text, fiv, felv):
    assert [answer(statements.mention(mia(text), word)) for word in ("FIV", "felv")] == [fiv, felv]


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("bonded", "They are not a bonded pair.", False),
        ("bonded", "They aren\u2019t really bonded.", False),
        ("shy", "She is not loud or shy.", False),
        ("shy", "She is not loud, and shy at first.", True),
        ("shy", "Not shy with us. Shy with strangers.", True),
        ("playful", "She never stops being playful.", True),
        ("playful", "She is playful- and bold.", True),
        ("playful", "She is playful: no toy is safe.", True),
        ("declawed", "Declawed: No Colour: black", False),
        ("special needs", "No known special-needs.", False),
        ("lap", "Uses the flap.", None),
        ("кот", "Милый котёнок", None),
        ("安静", "她很安静。", True),
        ("安静", "她不安静。", False),
        ("no dogs", "No cats no dogs.", True),
        ("FIV negative", "She is FIV-negative.", True),
        ("FIV negative", "Negative for FeLV and FIV.", True),
        ("FIV negative", "She is FIV+.", False),
        ("FIV+", "She is FIV positive.", True),
        ("FIV+", "Tested for FIV.", None),
        ("(", "A bracket (", True),
        (" ", "Anything", None),
    ],
)
def test_words(word, text, expected):
    assert answer(statements.mention(mia(text), word)) is expected


def test_words_are_sought_in_each_field_alone():
    animal = mia("Shy.", name="Dr No", breed="Manx", tags=("FIV_POSITIVE", "FeLV Negative"))
    assert statements.mention(animal, "manx") == statements.mention(animal, "FIV") == Statement(True)
    assert statements.mention(animal, "FeLV") == Statement(False, "FeLV Negative")
    assert statements.mention(animal, "shy") == Statement(True, "Shy")


@pytest.mark.parametrize(
    "piece",
    ["no ", "a", " ", "no dogs, ", "FIV/", "not a FIV ", "cats, ", "bonded with Leo ", "must be only cat ", "-", "A "],
)
def test_a_long_repetitive_description_is_read_quickly(piece):
    animal = mia(piece * (10_000 // len(piece)))
    started = time.process_time()
    company(animal)
    statements.partner(animal)
    for word in ("FIV", "no", "dogs"):
        statements.mention(animal, word)
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("wanted", "color", "breed", "expected"),
    [
        ("brown tabby", "Brn Tabby", None, True),
        ("Brn Tabby", "Tabby, brown", None, True),
        ("ginger", "Org Tabby / White", None, True),
        ("orange tabby", "RED TAB", None, True),
        ("black and white", "Wht/Blk", None, True),
        ("black & white", "Tuxedo", None, True),
        ("grey", "Blue", None, True),
        ("tortoiseshell", "Dilute Tor", None, True),
        ("tortie", None, "Tortoiseshell", True),
        ("seal point", "Seal Pt", None, True),
        ("brown tabby", "Brown", "Tabby", True),
        ("black", "Schwarz-weiß", None, True),
        ("黒", "黒白", None, True),
        ("black", "Unknown", None, None),
        ("black", None, "Tabby", None),
        ("orange", "Tabby", None, None),
        ("brown tabby", "Brown", None, None),
        ("tuxedo", "Black/White", None, None),
        ("orange", "Brn Tabby", None, False),
        ("red", "Tricolored", None, False),
        ("tabby", "Black", None, False),
    ],
)
def test_colours(wanted, color, breed, expected):
    assert statements.has_color(mia(color=color, breed=breed), wanted) is expected


@pytest.mark.parametrize(
    ("wanted", "breed", "expected"),
    [
        ("domestic shorthair", "DSH", True),
        ("DSH", "Shorthair, Domestic", True),
        ("DMH", "DOMESTIC MH", True),
        ("long-haired", "DLH/Mix", True),
        ("Maine Coon", "Mainecoon x", True),
        ("siamese", "Domestic Shorthair/Siamese", True),
        ("siamese mix", "Siamese", True),
        ("mix", "Mixed breed", True),
        ("siamese", "Unknown", None),
        ("siamese", "Mixed breed", None),
        ("siamese", "Unknown/Mix", None),
        ("siamese", None, None),
        ("calico", "DSH", None),
        ("longhair", "Maine Coon", True),
        ("longhair", "Manx", None),
        ("siamese", "DSH", False),
        ("DLH", "Domestic Short Hair", False),
    ],
)
def test_breeds(wanted, breed, expected):
    assert statements.has_breed(mia(breed=breed), wanted) is expected
