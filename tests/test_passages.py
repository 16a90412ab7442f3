import re
import string

from hypothesis import given
from hypothesis import strategies as st

from seekcat.bot.knowledge.documents import PASSAGE_LENGTH, passages
from seekcat.net.client import Page


def texts_of(document, content_type="text/plain"):
    page = Page("", f"{content_type}; charset=utf-8", document.encode())
    return [passage.text for passage in passages("faq", page)]


def test_each_part_of_a_long_answer_has_its_question_and_whole_sentences():
    sentences = [f"Room {number} is open to visitors." for number in range(100)]
    texts = texts_of("Where may I go?\n" + " ".join(sentences))

    assert len(texts) > 3
    bodies = [text.removeprefix("Where may I go?\n") for text in texts]
    assert " ".join(bodies) == " ".join(sentences)
    for text, body in zip(texts, bodies, strict=True):
        assert text != body
        assert body.endswith(".")
        assert len(body) <= PASSAGE_LENGTH


def test_headings_without_text_of_their_own_are_kept():
    document = "# Fees\n\n## Cats\n---\n$60\n***\nWe take cards.\n# Closed on Mondays"
    assert texts_of(document) == ["Fees: Cats\n$60", "We take cards.", "Closed on Mondays"]


def test_an_overlong_heading_is_not_cut_short():
    assert texts_of("# " + "word " * 100 + "last\nText.") == ["word " * 100 + "last\nText."]


def test_html_keeps_its_rows_and_drops_what_a_visitor_does_not_read():
    document = """<nav>Menu</nav><h2>Fees</h2><!-- old prices -->
        <table><tr><th>Cat</th><td>$60</td></tr><tr><th>Kitten</th><td>$120</td></tr></table>"""
    assert texts_of(document, "text/html") == ["Fees\nCat $60\nKitten $120"]


@given(st.lists(st.tuples(st.integers(1, 400), st.sampled_from(["\n", "\n\n", "?\n", ". ", "\n# ", "\n---\n"]))))
def test_no_word_is_lost(runs):
    document = ""
    for letter, (length, ending) in zip(string.ascii_letters, runs, strict=False):
        document += " ".join(f"{letter}{number}" for number in range(length)) + ending
    assert set(re.findall(r"\w+", " ".join(texts_of(document)))) == set(re.findall(r"\w+", document))
