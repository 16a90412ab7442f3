"""Checks an answer against what the assistant actually looked up."""

import re
from dataclasses import dataclass, field

_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_AMOUNT = re.compile(
    rf"(?i)(?:[$€£¥]|usd|\"fee\": \")\s?({_NUMBER})"
    rf"|(?<![\d,.])({_NUMBER})\s?(?:[$€£]|dollars?|bucks|euros?|pounds|usd|美元|元|块|円)"
)


def amounts(text: str) -> set[float]:
    return {float((before or after).replace(",", "")) for before, after in _AMOUNT.findall(text)}


@dataclass
class Evidence:
    """What one turn has to go on."""

    texts: list[str] = field(default_factory=list)
    """Every lookup in the conversation so far."""
    documents: list[str] = field(default_factory=list)
    used_listing: bool = False
    searched_in_vain: bool = False
    handed_over: str | None = None

    def add_listing(self) -> None:
        self.used_listing = True

    def add_documents(self, sources: list[str]) -> None:
        self.documents = list(dict.fromkeys([*self.documents, *sources]))
        self.searched_in_vain = not self.documents

    def recalled_documents(self) -> list[str]:
        """Those of the latest search, for an answer that the model gave from memory."""
        named = (re.findall(r"(?m)^\[(.+)\]$", text) for text in reversed(self.texts))
        return list(dict.fromkeys(next(filter(None, named), [])))

    def supports(self, answer: str) -> bool:
        """False if nothing was found to answer from, or the answer has a sum of money that nothing gave."""
        found = self.documents or self.used_listing or self.handed_over or (self.texts and not self.searched_in_vain)
        return bool(found) and amounts(answer) <= amounts("\n".join(self.texts))
