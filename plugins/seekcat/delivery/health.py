"""Turns a run's sends into the channels' incidents, and incidents of any kind into alerts."""

from collections import defaultdict

from seekcat.delivery.channels.base import SendError
from seekcat.delivery.sender import Sender
from seekcat.domain.incidents import IncidentKind, address_subject, alert_for
from seekcat.domain.messages import Address
from seekcat.store import Db, attempts, incidents, outbox
from seekcat.watch import Watch


def review(db: Db, sender: Sender) -> bool:
    """Count the failures of a run, and end the incidents that are over. Returns whether any was."""
    by_channel: dict[str, dict[Address, SendError | None]] = defaultdict(dict)
    for result in sender.results:
        by_channel[result.address.channel][result.address] = result.error
    working: dict[str, str] = {}
    for channel, last_errors in by_channel.items():
        working |= _review_channel(db, channel, sender.channels[channel].name, last_errors)
    recovered = working.keys() & incidents.current(db).keys()
    for subject in recovered:
        attempts.retry(db, incident=subject)
        incidents.end(db, subject, working[subject])
    return bool(recovered)


def _review_channel(db: Db, channel: str, name: str, last_errors: dict[Address, SendError | None]) -> dict[str, str]:
    """Count one channel's failures. Returns the names of what worked, by subject."""
    errors = [error for error in last_errors.values() if error]
    has_worked = len(errors) < len(last_errors)
    if not has_worked and all(error.scope == "channel" or not error.lasting for error in errors):
        # An outage is one fault, however many subscribers it touches.
        incidents.add_failure(db, channel, name, str(errors[0]), lasting=errors[0].lasting)
        return {}
    working = {channel: name} if has_worked else {}
    for address, error in last_errors.items():
        address_name = f"{name} to {address.subscriber_name}"
        if error:
            incidents.add_failure(db, address_subject(address.id), address_name, str(error), lasting=error.lasting)
        else:
            working[address_subject(address.id)] = address_name
    return working


def queue_alerts(db: Db, watch: Watch) -> None:
    """Tell the operators of the faults that have begun or ended."""
    now = watch.clock.now()
    operators = watch.audience.addresses_of(watch.audience.operators)
    for incident in incidents.everything(db):
        alert = alert_for(incident)
        if alert:
            outbox.queue(db, f"alert:{incident.subject}:{incident.over}:{now}", alert, operators, now)
        if incident.over or incident.kind == IncidentKind.REMARK:
            incidents.remove(db, incident.subject)
        elif alert:
            incidents.mark_told(db, incident.subject)
