"""When the operator hears of a fault, and in what words: once of the fault, and once of its end."""

from enum import StrEnum
from typing import NamedTuple

from seekcat.domain.clock import HOUR, MINUTE
from seekcat.domain.messages import Notice

TELL_AFTER = 3
REST_STEP = 15 * MINUTE
LONGEST_REST = 55 * MINUTE
LONGEST_RETRY_AFTER = 6 * HOUR


class IncidentKind(StrEnum):
    FAILING = "failing"
    STOPPED = "stopped"
    """It will not mend by itself."""
    REMARK = "remark"
    """Something to know, which has no end. Its name is the whole title."""


class Incident(NamedTuple):
    subject: str
    name: str
    kind: IncidentKind
    cause: str
    failures: int = 1
    """In a row."""
    told: bool = False
    over: bool = False


def shelter_subject(shelter_id: int) -> str:
    return f"shelter:{shelter_id}"


def address_subject(address_id: int) -> str:
    return f"address:{address_id}"


def alert_for(incident: Incident) -> Notice | None:
    """Give the message that the operator is now owed, if any."""
    if incident.over:
        return Notice("alert", f"✅ {incident.name} works again") if incident.told else None
    if incident.told:
        return None
    if incident.kind == IncidentKind.REMARK:
        return Notice("alert", incident.name, incident.cause)
    if incident.kind == IncidentKind.STOPPED:
        return Notice("alert", f"⚠️ {incident.name} has stopped working", incident.cause)
    if incident.failures >= TELL_AFTER:
        return Notice("alert", f"⚠️ {incident.name} has failed {incident.failures} times in a row", incident.cause)
    return None


def rest_seconds(failures: int, retry_after: float) -> float:
    """Say how long scheduled runs leave a shelter alone after it could not be fetched."""
    backoff = min(REST_STEP * (failures - TELL_AFTER + 1), LONGEST_REST)
    return max(backoff, min(retry_after, LONGEST_RETRY_AFTER))
