import json
from datetime import datetime
from zoneinfo import ZoneInfo

from seekcat.domain.animals import Animal
from tests.services import shared

FAIRFAX, LOUDOUN, AUSTIN = "fairfax-dogs-petango-list2", "loudoun-dogs-24petconnect", "austin-cats-facts"


def records(name):
    """Months of a real listing, as its watcher saved it: (time, records) pairs."""
    known = {}
    for line in shared(f"histories/{name}.jsonl").read_text().splitlines():
        snapshot = json.loads(line)
        known |= {record["id"]: record for record in snapshot["set"]}
        moment = datetime.fromisoformat(snapshot["at"]).replace(tzinfo=ZoneInfo("America/New_York"))
        yield moment.timestamp(), [known[one] for one in snapshot["ids"]]


def snapshots(name):
    for moment, listed in records(name):
        yield moment, [Animal("petpoint", species="Dog", **record) for record in listed]
