"""Keeps a run's model calls within the deadline and the day's token budget, and prices them."""

from seekcat.domain.text import count
from seekcat.errors import ModelError
from seekcat.settings import Model, ModelChoice
from seekcat.store import usage
from seekcat.store.usage import Call
from seekcat.watch import Run, Watch

# US dollars per million tokens, in and out, on Bedrock's global profiles. Regional ones cost a tenth more.
_PRICES = {"claude-haiku-4-5": (1.0, 5.0), "claude-haiku-5-5": (0.1, 0.5)}


class OverBudget(ModelError):
    """Not a fault of the model's."""


class Meter:
    def __init__(self, watch: Watch, run: Run, model: Model, purpose: str = "cards") -> None:
        self.watch, self.model = watch, model
        self.seconds_left = model.deadline
        self.calls: list[Call] = []
        self._run, self._purpose = run, purpose

    def check_budget(self, expected_tokens: int = 1) -> None:
        today = self.watch.settings.local_time(self.watch.clock.now())
        with self.watch.store.reading() as db:
            used = usage.tokens_since(
                db, self._purpose, today.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
            )
        if used + expected_tokens > self.model.daily_tokens:
            raise OverBudget(
                f"The day's token budget would be passed: {used:,} of {self.model.daily_tokens:,} are used "
                "(model.daily_tokens)."
            )

    def record(self, choice: ModelChoice, input_tokens: int, output_tokens: int) -> None:
        price = _price(choice)
        dollars = (input_tokens * price[0] + output_tokens * price[1]) / 1e6 if price else None
        self.calls.append(Call(choice.name, input_tokens, output_tokens, dollars))
        with self.watch.store.writing() as db:
            usage.add(db, self.calls[-1], self._purpose, self._run.id, self.watch.clock.now())

    def report(self) -> str:
        if not self.calls:
            return "No answer from the model: 0 tokens."
        _, inputs, outputs, dollars = zip(*self.calls, strict=True)
        cost = "cost unknown (set model.price)" if None in dollars else f"about ${sum(dollars):.4f}"
        return f"{count(len(self.calls), 'model call')}: {sum(inputs):,} tokens in, {sum(outputs):,} out, {cost}."


def _price(choice: ModelChoice) -> tuple[float, float] | None:
    if choice.price:
        return choice.price.input, choice.price.output
    markup = 1.1 if choice.name.startswith("bedrock") and "global." not in choice.name else 1
    return next(((i * markup, o * markup) for name, (i, o) in _PRICES.items() if name in choice.name), None)
