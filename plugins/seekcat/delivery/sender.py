"""The one path by which a message leaves: wait for the channel, claim, send, record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from seekcat.delivery import addressing
from seekcat.delivery.addressing import Due
from seekcat.delivery.channels import open_channels
from seekcat.delivery.channels.base import Batch, Channel, Moved, Request, SendError, SlowDown, WrongForm
from seekcat.delivery.pacing import Lane
from seekcat.domain.incidents import address_subject
from seekcat.domain.messages import Address, Notice, rank
from seekcat.logs import log
from seekcat.store import Db, attempts, routes
from seekcat.store.outbox import QueuedMessage
from seekcat.watch import Run, Watch

THREADS = 12
MOST_REPEATS = 4
FAULTS_TO_GIVE_UP = 24
"""Addresses failing in a row, after which a channel counts as down for this run."""


class SendResult(NamedTuple):
    address: Address
    queued: QueuedMessage
    error: SendError | None


class _Taken(Exception):
    """Another sender has the message."""


class Sender:
    def __init__(self, watch: Watch, run: Run, channels: dict[str, Channel] | None = None) -> None:
        self.channels = channels or open_channels(watch.project, watch.settings, watch.credentials)
        self.results: list[SendResult] = []
        self._watch = watch
        self._run = run
        self._unreachable: set[Address] = set()
        self._faults_in_a_row: Counter[str] = Counter()
        with watch.store.reading() as db:
            self._moved = routes.moved(db)

    def close(self) -> None:
        for channel in self.channels.values():
            channel.close()

    def deliver(self, only: str | None = None) -> None:
        """Send all that is due, or only one kind of message."""
        self._deliver(addressing.due(self._watch), lambda queued: only in (None, queued.content.kind))

    def deliver_notices(self) -> None:
        due = self._unbundled(addressing.due(self._watch))
        self._deliver(due, lambda queued: isinstance(queued.content, Notice))

    def deliver_cards(self, cat_id: int, ids: Collection[int]) -> None:
        due = self._unbundled(addressing.due(self._watch, cat_id=cat_id))
        self._deliver(due, lambda queued: queued.id in ids)

    def send_now(self, channel: str, address: str, request: Callable[[str], object]) -> None:
        """Make a request that its caller keeps track of, such as a reply of the bot's, at everybody's shared pace."""

        def attempt(lane: Lane, target: str) -> None:
            lane.take_turn()
            request(target)
            with self._watch.store.writing() as db:
                lane.hold(db)

        self._persist(channel, address, attempt)

    def _unbundled(self, due: Due) -> Due:
        """Leave out the channels that wait to send a whole run's messages as one."""
        return {address: due[address] for address in due if not self.channels[address.channel].new_bundle()}

    def _deliver(self, due: Due, is_wanted: Callable[[QueuedMessage], bool]) -> None:
        tried = {result.queued.id for result in self.results}
        by_inbox: dict[str, Due] = defaultdict(lambda: defaultdict(list))
        for address, messages in due.items():
            for queued in messages:
                if queued.id not in tried and is_wanted(queued):
                    by_inbox[address.inbox][address].append(queued)
        with ThreadPoolExecutor(THREADS) as threads:
            list(threads.map(self._serve_in_turn, by_inbox.values()))

    def _serve_in_turn(self, due: Due) -> None:
        for address, messages in due.items():
            self._serve(address, messages)

    def _serve(self, address: Address, messages: list[QueuedMessage]) -> None:
        for together in self._groups(address, messages):
            # Stopping early keeps each card from timing out in turn.
            if address in self._unreachable or self._faults_in_a_row[address.channel] >= FAULTS_TO_GIVE_UP:
                return
            try:
                self._persist(address.channel, address.value, partial(self._try_each_form, address, together))
            except _Taken:
                continue
            except SendError as error:
                self._fail(address, together, error)

    def _groups(self, address: Address, messages: list[QueuedMessage]) -> Iterator[list[QueuedMessage]]:
        """Yield what goes in one request. A bundle keeps its messages, so that a retry is the same mail."""
        new_bundle = self.channels[address.channel].new_bundle()
        if new_bundle is None:
            yield from ([queued] for queued in messages)
            return
        for bundle in dict.fromkeys(queued.bundle or new_bundle for queued in messages):
            if address in self._unreachable:
                return
            with self._watch.store.writing() as db:
                if bundle == new_bundle:
                    attempts.freeze(db, [queued.id for queued in messages], bundle)
                bundled = attempts.in_bundle(db, bundle)
            if bundled:
                yield sorted(bundled, key=lambda queued: rank(queued.content))

    def _persist(self, channel: str, address: str, attempt: Callable[[Lane, str], None]) -> None:
        """Repeat an attempt while the channel asks for patience, or names another address."""
        for _ in range(MOST_REPEATS):
            target = self._moved.get((channel, address), address)
            lane = Lane(self._watch, channel, self.channels[channel], target)
            try:
                return attempt(lane, target)
            except Moved as moved:
                log.info("%s: %s has moved to %s. Sending there from now on.", channel, address, moved.address)
                self._moved[channel, address] = moved.address
                with self._watch.store.writing() as db:
                    routes.forward(db, channel, address, moved.address)
            except SlowDown as pause:
                log.info("%s asks us to wait %g seconds.", self.channels[channel].name, pause.seconds)
                with self._watch.store.writing() as db:
                    lane.hold(db, pause.seconds)
        raise SendError(f"{self.channels[channel].name} keeps putting the message off.")

    def _try_each_form(self, address: Address, messages: list[QueuedMessage], lane: Lane, target: str) -> None:
        batch = Batch(target, [queued.content for queued in messages], messages[0].bundle, messages[0].attempts)
        refusal = ""
        with closing(self.channels[address.channel].requests(batch)) as requests:
            for request in requests:
                try:
                    return self._attempt(address, messages, lane, request)
                except WrongForm as error:
                    refusal = str(error)
                    log.info("%s: %s Trying another way.", address, refusal)
        raise SendError(refusal, lasting=True, scope="message")

    def _attempt(self, address: Address, messages: list[QueuedMessage], lane: Lane, request: Request) -> None:
        def claim(db: Db, now: float) -> None:
            if not attempts.claim(db, messages, now):
                raise _Taken

        ids = [queued.id for queued in messages]
        lane.take_turn(claim)
        try:
            message_id = request()
        except (WrongForm, SlowDown, Moved):
            with self._watch.store.writing() as db:
                attempts.release(db, ids)
            raise
        now = self._watch.clock.now()
        with self._watch.store.writing() as db:
            attempts.record(db, ids, state="sent", sent_at=now, message_id=message_id, error=None, run=self._run.id)
            lane.hold(db)
        self._faults_in_a_row[address.channel] = 0
        self.results += [SendResult(address, queued, None) for queued in messages]

    def _fail(self, address: Address, messages: list[QueuedMessage], error: SendError) -> None:
        if not error.lasting and error.scope != "message":
            self._unreachable.add(address)
            self._faults_in_a_row[address.channel] += 1
        subjects = {"channel": address.channel, "recipient": address_subject(address.id)}
        with self._watch.store.writing() as db:
            attempts.record(
                db,
                [queued.id for queued in messages],
                state="failed" if error.lasting else "pending",
                error=str(error),
                incident=subjects.get(error.scope),
                run=self._run.id,
            )
        self.results += [SendResult(address, queued, error) for queued in messages]
