"""Patterns that are compiled when they are first used. There are hundreds, and one run needs few of them."""

import re
from typing import Any, AnyStr, cast


class _Pattern:
    def __init__(self, pattern: str | bytes) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern), name)
        setattr(self, name, found)
        return found


def compile(pattern: AnyStr) -> re.Pattern[AnyStr]:
    """The result has a pattern's methods, but the functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], _Pattern(pattern))
