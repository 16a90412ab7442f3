"""Turns a run's sends into the channels' health."""

from collections import defaultdict

from seekcat.delivery.addressing import Recipient
from seekcat.delivery.sender import Sender, SendResult, trouble_key
from seekcat.store import Db, attempts, incidents
from seekcat.store.incidents import Subject


def review(db: Db, sender: Sender) -> bool:
    """Returns whether anything has recovered."""
    by_channel: dict[str, dict[Recipient, SendResult]] = defaultdict(dict)
    for fate in sender.fates:
        by_channel[fate.recipient.channel][fate.recipient] = fate
    known = incidents.current(db)
    for channel, latest in by_channel.items():
        name = sender.channels[channel].name
        errors = [fate.error for fate in latest.values() if fate.error]
        # An outage is one fault, however many subscribers it touches.
        outage = len(errors) == len(latest) and all(e.scope == "channel" or not e.lasting for e in errors)
        if outage:
            incidents.fail(db, Subject(channel, name), str(errors[0]), lasting=errors[0].lasting)
            continue
        if channel in known and len(errors) < len(latest):
            _recover(db, Subject(channel, name))
        for recipient, fate in latest.items():
            subject = Subject(str(trouble_key(recipient, "recipient")), f"{name} to {recipient.name}")
            if fate.error:
                incidents.fail(db, subject, str(fate.error), lasting=fate.error.lasting)
            elif subject.key in known:
                _recover(db, subject)
    return bool(known.keys() - incidents.current(db).keys())


def _recover(db: Db, subject: Subject) -> None:
    attempts.retry(db, trouble=subject.key)
    incidents.recover(db, subject)
