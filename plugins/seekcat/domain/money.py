"""Finds sums of money in prose."""

from seekcat.domain import lazy_re

_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_AMOUNT = lazy_re.compile(
    rf"(?i)(?:[$€£¥]|usd|\"fee\": \")\s?({_NUMBER})"
    rf"|(?<![\d,.])({_NUMBER})\s?(?:[$€£]|dollars?|bucks|euros?|pounds|usd|美元|元|块|円)"
)


def amounts(text: str) -> set[float]:
    found = set()
    for after_currency, before_currency in _AMOUNT.findall(text):
        number = after_currency or before_currency
        found.add(float(number.replace(",", "")))
    return found
