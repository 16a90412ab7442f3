"""Step 3: work out who arrived, left or came back."""

from seekcat import logs
from seekcat.domain.arrivals import Arrival
from seekcat.domain.text import clip, some
from seekcat.logs import log
from seekcat.pipeline.diff.arrivals import record_arrivals
from seekcat.pipeline.diff.history import apply_checks
from seekcat.store import arrivals as stored_arrivals
from seekcat.store import cats, checks, shelters, stays
from seekcat.store.cats import CatKey
from seekcat.store.database import batches
from seekcat.watch import Outcome, Run, Watch

BATCH_SIZE = 50


def diff(watch: Watch, run: Run) -> Outcome:
    watch.sync()
    log.info("Comparing each shelter's checks with what was known.")
    with watch.store.reading() as db:
        waiting = (checks.shelters_to_diff(db) | stays.shelters_to_judge(db)) & watch.shelters.keys()
    news: list[Arrival] = []
    departures = 0
    for batch in batches(sorted(waiting), BATCH_SIZE):
        with watch.store.writing() as db:
            states = shelters.states(db, batch)
            new_checks = checks.take_undiffed(db, batch)
            unjudged = stays.shelters_to_judge(db)
            for state in states.values():
                shelter = watch.shelters[state.id]
                applied = apply_checks(db, state, new_checks.get(state.id, []))
                if applied:
                    departures += applied.departures
                if applied or state.id in unjudged or state.judged_under != shelter.fingerprint:
                    news += record_arrivals(db, watch.settings, shelter, state, applied)
            shelters.save(db, states.values(), "history", "checkpoint_at", "judged_under", "summary_due")
    return _report(watch, run, news, departures)


def _report(watch: Watch, run: Run, news: list[Arrival], departures: int) -> Outcome:
    """Show this step's news, and that of the run's earlier tries."""
    with watch.store.reading() as db:
        found = sorted({*news, *stored_arrivals.announced_by(db, run.id)})
        facts = cats.get(db, [arrival.cat_id for arrival in found])
        states = shelters.states(db, {arrival.shelter_id for arrival in found})
    if not found:
        return Outcome(f"Nothing new; {departures} no longer listed.")
    rows = []
    animals = {}
    for arrival in found:
        animal = animals[arrival.cat_id] = facts[CatKey(arrival.cat_id, arrival.shelter_id)].animal
        what = "back" if arrival.number > 1 else "new"
        shelter = states[arrival.shelter_id].name
        rows.append([what, animal.id, clip(animal.name, 40), animal.sex, animal.age, animal.breed, shelter])
    logs.table(["What", "Id", "Name", "Sex", "Age", "Breed", "Shelter"], rows)
    headline = f"{len(animals):,} new: {some([clip(animal.name, 40) for animal in animals.values()], 6)}"
    arrived = {arrival.cat_id: animals[arrival.cat_id] for arrival in news}
    return Outcome(f"{headline}; {departures} no longer listed.", headline=headline, arrived=tuple(arrived.values()))
