"""Once a day, has the store let go of what it no longer needs. `fetch` prunes pages, checks and listings."""

from seekcat.domain.clock import DAY
from seekcat.store import checks, marks, pruning
from seekcat.watch import Run, Watch

CATS_PER_TRANSACTION = 500
_TIDIED_ON = "tidied on day"


def tidy_daily(watch: Watch, run: Run) -> None:
    with watch.store.reading() as db:
        now = checks.time_to_prune_by(db, run.id, watch.clock.now())
        today = str(int(now // DAY))
        if not now or marks.get(db, _TIDIED_ON) == today:
            return
    settings = watch.settings
    with watch.store.writing() as db:
        pruning.prune_messages(db, gone_before=now - settings.back_after)  # Until then, a return edits the card.
        marks.put(db, _TIDIED_ON, today)
    gone_before = now - max(settings.keep_pages, settings.back_after)
    has_more = True
    while has_more:
        with watch.store.writing() as db:
            keys = pruning.cats_to_shorten(db, gone_before, CATS_PER_TRANSACTION)
            pruning.shorten_cats(db, keys, announced_before=gone_before)
        has_more = bool(keys)
