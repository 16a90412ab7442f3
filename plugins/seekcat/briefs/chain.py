"""The chain from addresses to a finished brief."""

from collections.abc import Callable
from typing import TypeVar

from langchain_core.runnables import Runnable, RunnableLambda

Summary = TypeVar("Summary")
Draft = TypeVar("Draft")
Brief = TypeVar("Brief")


def brief_chain(
    summarise: Callable[[str], Summary], polish: Callable[[list[Summary]], Draft], render: Callable[[Draft], Brief]
) -> Runnable[list[str], Brief]:
    def summarise_each(urls: list[str]) -> list[Summary]:
        """In turn and in this thread: each address takes a browser, and Ctrl-C must stop the rest."""
        return list(map(summarise, urls))

    return RunnableLambda(summarise_each) | RunnableLambda(polish) | RunnableLambda(render)
