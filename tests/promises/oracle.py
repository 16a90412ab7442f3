"""Which animals deserve a card, by the rules in docs/operating.md. It shares no code with Seekcat."""

HOUR, DAY = 3_600, 86_400


class Oracle:
    def __init__(self):
        self.misses, self.away = {}, {}
        self.usual = set()
        self.odd_since = self.last_clear_view = None

    @property
    def listed(self):
        return {animal for animal, misses in self.misses.items() if not misses}

    def check(self, now, ids):
        """`ids` is None for a failed check. Returns the animals that are news."""
        if ids is None:
            self.last_clear_view = None
            return set()
        ids, is_first = set(ids), not self.misses
        lost = len(self.usual) - len(ids)
        odd = lost >= 5 and lost > len(self.usual) / 2 if ids else lost >= 3
        self.odd_since = (self.odd_since or now) if odd else None
        believed = not odd or now - self.odd_since >= 6 * HOUR
        if believed and ids and self.last_clear_view:
            for animal in self.misses.keys() - self.listed:
                self.away[animal] += now - self.last_clear_view
        self.last_clear_view = now if believed and ids else None

        news = {a for a in ids if a not in self.misses or (self.misses[a] >= 2 and self.away[a] >= 3 * DAY)}
        self.usual |= {animal for animal in ids if self.misses.get(animal) == 1}
        for animal in ids:
            self.misses[animal] = self.away[animal] = 0
        if believed:
            self.usual, self.odd_since = ids, None
            for animal in self.misses.keys() - ids:
                self.misses[animal] += 1
        return set() if is_first else news
