import json
from datetime import datetime
from zoneinfo import ZoneInfo

from seekcat.domain.animals import Animal
from tests.services import shared

FAIRFAX, LOUDOUN = "fairfax-dogs-petango-list2", "loudoun-dogs-24petconnect"


def snapshots(name):
    """Months of a real listing: (time, animals) pairs."""
    known = {}
    for line in shared(f"histories/{name}.jsonl").read_text().splitlines():
        snapshot = json.loads(line)
        known |= {record["id"]: Animal("petpoint", species="Dog", **record) for record in snapshot["set"]}
        moment = datetime.fromisoformat(snapshot["at"]).replace(tzinfo=ZoneInfo("America/New_York"))
        yield moment.timestamp(), [known[one] for one in snapshot["ids"]]
