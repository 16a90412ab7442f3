import threading

import pytest

from tests.services import eventually
from tests.standins.model import Fault, obedient

pytestmark = pytest.mark.xdist_group("web")

CALLS = "SELECT input_tokens, output_tokens FROM seekcat_model_calls"


def test_a_late_answer_is_counted_by_an_estimate_until_it_comes(home, pages, model, monkeypatch):
    from seekcat.agent import models

    name = home.settings["model"]
    home.configure(model=None)
    home.start_with()
    home.configure(model={"name": name, "deadline": 0.5})
    build = models.build
    monkeypatch.setattr(models, "build", lambda choice, credentials, _: build(choice, credentials, 60))
    may_answer = threading.Event()
    model.script = lambda turn: may_answer.wait(60) and obedient(turn)
    home.sees(range(5))
    [(estimate, _)] = home.query(CALLS)
    assert estimate > 0
    assert "1 of the last 2 checks" in pages.text("cost")

    may_answer.set()
    [(tokens_in, tokens_out)] = eventually(lambda: [call for call in home.query(CALLS) if call[1]], 20, pause=0.05)
    assert f"Tokens for cards today {tokens_in + tokens_out:,}" in pages.text("cost")


def test_a_price_that_is_set_later_covers_past_calls(home, pages):
    home.start_with()
    home.query(
        "INSERT INTO seekcat_model_calls (at, run, purpose, model, input_tokens, output_tokens, dollars) VALUES "
        f"({home.clock.now()}, 'a', 'cards', 'openai:old', 1000, 0, 0.5), "
        f"({home.clock.now()}, 'b', 'cards', 'openai:spare', 1000000, 100000, NULL)"
    )
    home.configure(model={"name": "openai:main", "fallbacks": [{"name": "openai:spare"}]})
    assert "$0.5000 + 1 unpriced call" in pages.text("cost")
    assert "lacks 1 call to openai:spare" in pages.text("cost")

    spare = {"name": "openai:spare", "price": {"input": 1, "output": 10}}
    home.configure(model={"name": "openai:main", "fallbacks": [spare]})
    assert "$2.5000" in pages.text("cost")
    assert "unpriced" not in pages.text("cost")


def test_a_check_whose_call_was_refused_needed_the_model_and_cost_nothing(home, pages, model):
    model.script = lambda turn: Fault(403, "AccessDeniedException")
    home.sees(range(4))
    assert home.query(CALLS) == [(0, 0)]
    assert "0 of the last 1 check" in pages.text("cost")
