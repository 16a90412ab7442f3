"""The one path by which a message leaves: claim, send, record."""

from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from seekcat.delivery import addressing
from seekcat.delivery.addressing import Due, Recipient
from seekcat.delivery.channels import open_channels
from seekcat.delivery.channels.base import Batch, Moved, Request, SendError, SlowDown, WrongForm
from seekcat.domain.messages import Notice, rank
from seekcat.logs import log
from seekcat.store import attempts, routes
from seekcat.store.outbox import Entry
from seekcat.watch import Run, Watch

LANES = 12
LONGEST_WAIT = 60
"""Seconds. A channel that asks for more is left to a later run."""
MOST_REPEATS = 4
FAULTS_TO_GIVE_UP = 24
"""Recipients failing in a row, after which a channel counts as down for this run."""


class SendResult(NamedTuple):
    recipient: Recipient
    entry: Entry
    error: SendError | None


class _Taken(Exception):
    """Another sender has the message."""


class Sender:
    def __init__(self, watch: Watch, run: Run) -> None:
        self.channels = open_channels(watch.project, watch.settings, watch.credentials)
        self.fates: list[SendResult] = []
        self._watch, self._run = watch, run
        self._stopped: set[Recipient] = set()
        self._faults_in_a_row: Counter[str] = Counter()
        with watch.store.reading() as db:
            self._moved = routes.moved(db)

    def close(self) -> None:
        for channel in self.channels.values():
            channel.close()

    def deliver(self, only: str | None = None) -> None:
        """Send all that is due, or only one kind of message."""
        due = addressing.due(self._watch)
        self._deliver({to: [e for e in entries if only in (None, e.content.kind)] for to, entries in due.items()})

    def deliver_notices(self) -> None:
        due = self._singly(addressing.due(self._watch))
        self._deliver({to: [e for e in entries if isinstance(e.content, Notice)] for to, entries in due.items()})

    def deliver_cards(self, animal: str, ids: Collection[int]) -> None:
        due = self._singly(addressing.due(self._watch, animal=animal))
        self._deliver({to: [entry for entry in entries if entry.id in ids] for to, entries in due.items()})

    def _singly(self, due: Due) -> Due:
        """Leaves out the channels that wait to send a whole run's messages as one."""
        return {to: entries for to, entries in due.items() if not self.channels[to.channel].new_bundle()}

    def _deliver(self, due: Due) -> None:
        tried = {fate.entry.id for fate in self.fates}
        untried = [[entry for entry in entries if entry.id not in tried] for entries in due.values()]
        with ThreadPoolExecutor(LANES) as lanes:
            list(lanes.map(self._serve, due, untried))

    def _serve(self, recipient: Recipient, entries: list[Entry]) -> None:
        for together in self._parcels(recipient, entries):
            try:
                self._send(recipient, together)
            except _Taken:
                continue
            except SendError as error:
                self._fail(recipient, together, error)

    def _parcels(self, recipient: Recipient, entries: list[Entry]) -> Iterator[list[Entry]]:
        """Stops early for a recipient who cannot be reached, so that each card does not time out in turn."""
        fresh = self.channels[recipient.channel].new_bundle()
        parcels = {entry.bundle or fresh or entry.id: entry for entry in entries}
        for key, entry in parcels.items():
            if recipient in self._stopped or self._faults_in_a_row[recipient.channel] >= FAULTS_TO_GIVE_UP:
                return
            if not fresh:
                yield [entry]
                continue
            with self._watch.store.writing() as db:
                if key == fresh:
                    attempts.freeze(db, [entry.id for entry in entries], fresh)
                bundle = attempts.in_bundle(db, str(key))
            if bundle:
                yield sorted(bundle, key=lambda entry: rank(entry.content))

    def _send(self, recipient: Recipient, entries: list[Entry]) -> None:
        for _ in range(MOST_REPEATS):
            address = self._moved.get((recipient.channel, recipient.address), recipient.address)
            try:
                return self._try_each_form(recipient, address, entries)
            except Moved as moved:
                log.info("%s has moved to %s. Sending there from now on.", recipient, moved.address)
                self._moved[recipient.channel, recipient.address] = moved.address
                with self._watch.store.writing() as db:
                    routes.forward(db, recipient.channel, recipient.address, moved.address)
            except SlowDown as pause:
                log.info("%s: asked to wait %g seconds.", recipient, pause.seconds)
                with self._watch.store.writing() as db:
                    routes.hold(db, {_pace_key(recipient.channel, address): self._watch.clock.now() + pause.seconds})
        raise SendError(f"{self.channels[recipient.channel].name} keeps putting the message off.")

    def _try_each_form(self, recipient: Recipient, address: str, entries: list[Entry]) -> None:
        batch = Batch(address, [entry.content for entry in entries], entries[0].bundle, entries[0].attempts)
        refusal = ""
        with closing(self.channels[recipient.channel].requests(batch)) as requests:
            for request in requests:
                try:
                    return self._attempt(recipient, address, entries, request)
                except WrongForm as error:
                    refusal = str(error)
                    log.info("%s: %s Trying another way.", recipient, refusal)
        raise SendError(refusal, lasting=True, scope="message")

    def _attempt(self, recipient: Recipient, address: str, entries: list[Entry], request: Request) -> None:
        ids = [entry.id for entry in entries]
        self._claim(recipient.channel, address, entries)
        try:
            message_id = request()
        except (WrongForm, SlowDown, Moved):
            with self._watch.store.writing() as db:
                attempts.release(db, ids)
            raise
        now = self._watch.clock.now()
        sent = {"state": "sent", "sent_at": now, "message_id": message_id, "error": None, "run": self._run.id}
        with self._watch.store.writing() as db:
            attempts.record(db, ids, **sent)
            routes.hold(
                db,
                {_pace_key(recipient.channel, address): now + self.channels[recipient.channel].gap_for(address)},
            )
        self._faults_in_a_row[recipient.channel] = 0
        self.fates += [SendResult(recipient, entry, None) for entry in entries]

    def _claim(self, channel_name: str, address: str, entries: list[Entry]) -> None:
        """Waits for the channel first: a claim is never held while waiting."""
        channel, clock = self.channels[channel_name], self._watch.clock
        gaps = {channel_name: channel.gap, _pace_key(channel_name, address): channel.gap_for(address)}
        while True:
            with self._watch.store.writing() as db:
                free_at, now = routes.free_at(db, list(gaps)), clock.now()
                if free_at <= now:
                    if not attempts.claim(db, entries, now):
                        raise _Taken
                    return routes.hold(db, {key: now + gap for key, gap in gaps.items() if gap})
            if free_at - now > LONGEST_WAIT:
                raise SendError(f"{channel.name} asks us to wait until {self._watch.settings.show_time(free_at)}.")
            clock.sleep_until(free_at)

    def _fail(self, recipient: Recipient, entries: list[Entry], error: SendError) -> None:
        if not error.lasting and error.scope != "message":
            self._stopped.add(recipient)
            self._faults_in_a_row[recipient.channel] += 1
        outcome = {
            "state": "failed" if error.lasting else "pending",
            "error": str(error),
            "run": self._run.id,
        }
        with self._watch.store.writing() as db:
            attempts.record(db, [entry.id for entry in entries], trouble=trouble_key(recipient, error.scope), **outcome)
        self.fates += [SendResult(recipient, entry, error) for entry in entries]


def _pace_key(channel: str, address: str) -> str:
    return f"{channel}:{address.partition('/')[0]}"  # A forum's topics share their chat's limit.


def trouble_key(recipient: Recipient, scope: str) -> str | None:
    return {"channel": recipient.channel, "recipient": f"{recipient.channel}:{recipient.name}"}.get(scope)
