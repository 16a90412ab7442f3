"""For showing an answer as it forms."""

from collections.abc import Callable
from typing import NamedTuple


class Listener(NamedTuple):
    on_text: Callable[[str], None] | None = None
    on_step: Callable[[str], None] = lambda step: None
