"""Time, as seconds since the epoch. Replays and tests bring their own clock."""

import time
from typing import NamedTuple

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONTH = YEAR / 12


class Period(NamedTuple):
    start: float
    end: float


class Rewind(NamedTuple):
    """Pulls times that a wrong clock put in the future back into the last minute, keeping their order."""

    now: float
    latest: float

    @property
    def start(self) -> float:
        return self.now - MINUTE

    @property
    def ratio(self) -> float:
        # A wait may end after the latest time that the clock showed, and a day leaves room for that.
        return MINUTE / (self.latest + DAY - self.start)

    def apply(self, moment: float) -> float:
        return self.start + (moment - self.start) * self.ratio if moment > self.start else moment


class Clock:
    def now(self) -> float:
        return time.time()

    def sleep_until(self, moment: float) -> None:
        time.sleep(max(0, moment - self.now()))


class SetClock(Clock):
    """A clock that moves only when it is told to."""

    def __init__(self, moment: float) -> None:
        self.moment = moment

    def now(self) -> float:
        return self.moment

    def sleep_until(self, moment: float) -> None:
        self.moment = max(self.moment, moment)
