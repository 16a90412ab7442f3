"""Derives the stays at one address from its checks, taken in order of fetch time."""

from collections.abc import Collection, Iterable

from msgspec import Struct

BELIEVE_AFTER = 6 * 3_600


class Check(Struct, frozen=True, gc=False):
    id: int
    at: float
    listing_id: int | None
    """None when the check failed."""
    error: str | None


class Stay(Struct, gc=False):
    """One animal's unbroken time on one listing."""

    animal: str
    arrived_at: float
    counted_from: float
    """The arrival, moved back by the time when we could not have seen it. An absence ends here."""
    missing_since: float | None = None
    blind_then: float = 0
    """`Progress.blind` when the animal went missing."""
    gone: bool = False
    gone_at: float | None = None


class Progress(Struct):
    """What carries over from one check to the next."""

    through: float = 0
    listing_id: int | None = None
    """The latest good listing."""
    steady: bool = False
    """Seeing that listing again would change nothing."""
    seeing: bool = True
    """The last check was good, believed and not empty."""
    blind: float = 0
    """All the seconds spent failing, doubted or empty."""
    blind_when_seeing: float = 0
    doubted_since: float | None = None
    shrunk: bool = False
    """The latest good listing was doubted for hours, and is now believed."""
    unreadable: int = 0
    usual_unreadable: int = 0
    failures: int = 0
    cause: str | None = None

    def skip(self, check: Check) -> bool:
        """Pass over a check that changes nothing, which most do."""
        if unchanged := self.steady and check.listing_id == self.listing_id:
            self.through = check.at
        return unchanged


class History:
    """Starts from the open stays, and collects the stays that change."""

    def __init__(self, progress: Progress, stays: Iterable[Stay]) -> None:
        self.progress = progress
        self.changed: dict[tuple[str, float], Stay] = {}
        self._open = {stay.animal: stay for stay in stays}
        self._latest = dict(self._open)

    def recall(self, ended: Iterable[Stay]) -> None:
        """Learn the earlier stays of animals that are about to turn up."""
        self._latest.update((stay.animal, stay) for stay in sorted(ended, key=lambda stay: stay.arrived_at))

    def fail(self, check: Check) -> None:
        self._advance(check.at, seeing=False)
        self.progress.failures += 1
        self.progress.cause = check.error
        self.progress.steady = False

    def see(self, check: Check, listed: Collection[str], unreadable: int) -> None:
        progress = self.progress
        believed = self._believe(check.at, listed)
        self._advance(check.at, seeing=believed and bool(listed))
        for animal in listed:
            self._find(animal, check.at)
        lacking = [stay for animal, stay in self._open.items() if animal not in listed]
        # A card that has just become unreadable is probably the animal that we lack.
        if believed and not 0 < len(lacking) <= unreadable - progress.usual_unreadable:
            progress.usual_unreadable = unreadable
            for stay in lacking:
                self._lack(stay, check.at)
        if progress.seeing:
            progress.blind_when_seeing = progress.blind
        progress.steady = progress.seeing and not lacking
        progress.listing_id, progress.unreadable = check.listing_id, unreadable
        progress.failures, progress.cause = 0, None

    def _believe(self, now: float, listed: Collection[str]) -> bool:
        progress = self.progress
        since = progress.doubted_since or now
        expected = [s.animal for s in self._open.values() if s.missing_since is None and s.arrived_at < since]
        lacking = sum(animal not in listed for animal in expected)
        unproven = progress.listing_id is None or progress.doubted_since is not None
        suspect = lacking * 2 > len(expected) or (not listed and unproven)
        progress.shrunk = suspect and now - since >= BELIEVE_AFTER
        progress.doubted_since = since if suspect and not progress.shrunk else None
        return progress.doubted_since is None

    def _advance(self, now: float, *, seeing: bool) -> None:
        progress = self.progress
        if progress.through and not (seeing and progress.seeing):
            progress.blind += now - progress.through
        progress.through, progress.seeing = now, seeing

    def _find(self, animal: str, now: float) -> None:
        stay = self._open.get(animal)
        if stay is None:
            previous = self._latest.get(animal)
            blind = self.progress.blind - (previous.blind_then if previous else self.progress.blind_when_seeing)
            stay = self._open[animal] = self._latest[animal] = Stay(animal, now, now - blind)
        elif stay.missing_since is not None:
            stay.missing_since, stay.blind_then = None, 0
        else:
            return
        self.changed[animal, stay.arrived_at] = stay

    def _lack(self, stay: Stay, now: float) -> None:
        if stay.missing_since is None:
            stay.missing_since, stay.blind_then = now, self.progress.blind
        else:
            stay.gone, stay.gone_at = True, now
            del self._open[stay.animal]
        self.changed[stay.animal, stay.arrived_at] = stay
