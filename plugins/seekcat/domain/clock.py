"""Time, as seconds since the epoch. Replays and tests bring their own clock."""

import time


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
