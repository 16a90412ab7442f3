"""The one path by which a message leaves: wait for the channel, claim, send, record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import partial
from typing import get_args

from seekcat.delivery import addressing
from seekcat.delivery.addressing import Due
from seekcat.delivery.alerts import FAULT
from seekcat.delivery.backlog import rest_key
from seekcat.delivery.bundles import plan_bundles
from seekcat.delivery.channels import open_channels
from seekcat.delivery.channels.base import Batch, Blocked, Channel, Moved, Request, SendError, SlowDown, WrongForm
from seekcat.delivery.pacing import Lane
from seekcat.delivery.readers import reader_at
from seekcat.delivery.results import Results, SendResult
from seekcat.delivery.turns import in_order_of, take_turns
from seekcat.domain.incidents import rest_after_refusal
from seekcat.domain.messages import Address, Duty, NoticeKind, rank
from seekcat.errors import StoreError
from seekcat.logs import log
from seekcat.people import leaving
from seekcat.store import Db, attempts, outbox, routes
from seekcat.store.outbox import QueuedMessage, Scope
from seekcat.watch import Run, Watch

THREADS = 12
MOST_REPEATS = 4
FAULTS_TO_GIVE_UP = 24
"""Addresses failing in a row, after which a channel counts as down for this run."""
REFUSALS_TO_GIVE_UP = 3
"""In a row at one address, after which its other messages are set aside untried."""
_NOT_WORTH_A_RETRY = ("heartbeat", "edit", "album")
MESSAGES_IN_MEMORY = 3_000
"""Shared among the addresses that are being served."""
_NOTICES = get_args(NoticeKind)
_IsWanted = Callable[[QueuedMessage], bool]


class _Taken(Exception):
    """Another sender has the message."""


class Sender:
    def __init__(self, watch: Watch, run: Run, channels: dict[str, Channel] | None = None) -> None:
        self.channels = channels or open_channels(watch.project, watch.settings, watch.credentials)
        self.results = Results()
        self._watch = watch
        self._run = run
        self._unreachable: set[Address] = set()
        self._faults_in_a_row: Counter[str] = Counter()
        self._refusals_in_a_row: dict[Address, list[SendError]] = defaultdict(list)
        self._refusals_of_account: dict[str, SendError] = {}
        with watch.store.reading() as db:
            self._moved = routes.moved(db)

    def close(self) -> None:
        for channel in self.channels.values():
            channel.close()

    def deliver(self, only: str | None = None) -> None:
        """Send all that is due, or only one kind of message. Word of a fault goes only when alerts are asked for."""
        if only:
            self._deliver(addressing.due(self._watch, Scope([only])), lambda queued: True)
        else:
            self._deliver(addressing.due(self._watch), _tells_of_no_fault)

    def deliver_notices(self) -> None:
        self._deliver(self._unbundled(addressing.due(self._watch, Scope(_NOTICES))), _tells_of_no_fault)

    def deliver_notices_after(self, last_id: int) -> None:
        """Send the notices that were queued after this one. Mail is left to the next check, but for an operator's."""

        def is_wanted(queued: QueuedMessage) -> bool:
            is_mail = self._watch.audience.addresses[queued.address_id].channel == "email"
            return queued.id > last_id and (not is_mail or queued.content.kind in get_args(Duty))

        scope = Scope([kind for kind in _NOTICES if kind != "alert"], after_id=last_id)
        self._deliver(addressing.due(self._watch, scope), is_wanted)

    def deliver_cards(self, cat_id: int, ids: Collection[int]) -> None:
        due = self._unbundled(addressing.due(self._watch, Scope(cat_id=cat_id)))
        self._deliver(due, lambda queued: queued.id in ids, cat_id)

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

    def _deliver(self, due: Due, is_wanted: _IsWanted, cat_id: int | None = None) -> None:
        def is_untried(queued: QueuedMessage) -> bool:
            return queued.id not in self.results.failures and is_wanted(queued)

        def serve_in_turn(addresses: list[Address]) -> Iterator[None]:
            for address in addresses:
                if not self._is_out_of_reach(address):
                    ids = addressing.line_up(self._watch, address, due[address], is_untried, cat_id)
                    yield from self._serve(address, ids, at_once=min(MESSAGES_IN_MEMORY // len(due) + 1, 20))

        sharing = defaultdict(list)  # Two threads would only wait for each other at one chat.
        for address in due:
            sharing[address.channel, address.value].append(address)
        take_turns(map(serve_in_turn, in_order_of(self._run, sharing.values())), THREADS)

    def _is_out_of_reach(self, address: Address) -> bool:
        """Stopping early keeps each card from timing out in turn."""
        return address in self._unreachable or self._faults_in_a_row[address.channel] >= FAULTS_TO_GIVE_UP

    def _serve(self, address: Address, ids: Sequence[int], at_once: int) -> Iterator[None]:
        """Send one message, or one bundle, at each step."""
        for together in self._groups(address, ids, at_once):
            if self._is_out_of_reach(address):
                return
            if refusal := self._standing_refusal(address):
                unsent = list(addressing.load(self._watch, ids))
                with self._watch.store.writing() as db:
                    self._refuse(db, address, unsent or together, refusal)
                return
            try:
                self._persist(address.channel, address.value, partial(self._try_each_form, address, together))
            except _Taken:
                continue
            except Blocked as error:
                self._let_go(address, together, error)
                return
            except SendError as error:
                self._fail(address, together, error)
            except StoreError:
                raise
            except Exception as error:  # Whatever one message or one answer sets off, it holds up no other.
                log.exception("%s: a send went wrong.", address)
                self._fail(address, together, SendError(f"The send ended in {error!r}.", scope="message"))
            together.clear()  # Or it would be held until every other address has had its turn.
            yield

    def _let_go(self, address: Address, messages: list[QueuedMessage], error: Blocked) -> None:
        log.info("%s: %s That counts as leaving.", address, error)
        self._unreachable.add(address)
        with self._watch.store.writing() as db:
            attempts.release(db, [queued.id for queued in messages])
            # On a copy, because the other threads are using this audience.
            leaving.stop(db, copy(self._watch), [(address.channel, address.value)], "blocked")

    def _standing_refusal(self, address: Address) -> SendError | None:
        """Give the refusal that any further message would meet. Many wrong logins can lock an account."""
        refusals = self._refusals_in_a_row[address]
        if len(refusals) >= REFUSALS_TO_GIVE_UP:
            return refusals[-1]
        return self._refusals_of_account.get(address.channel)

    def _groups(self, address: Address, ids: Sequence[int], at_once: int) -> Iterator[list[QueuedMessage]]:
        """Yield what goes in one request. A bundle keeps its messages, so that a retry is the same mail."""
        channel = self.channels[address.channel]
        if channel.new_bundle() is None:
            yield from ([queued] for queued in addressing.load(self._watch, ids, at_once))
            return
        for kept_bundle, members in plan_bundles(addressing.load(self._watch, ids)):
            if address in self._unreachable:
                return
            bundle = kept_bundle or str(channel.new_bundle())
            with self._watch.store.writing() as db:
                attempts.freeze(db, members, bundle)
                bundled = sorted(attempts.in_bundle(db, address.id, bundle), key=lambda queued: rank(queued.content))
            if bundled:
                yield bundled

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
        contents = [queued.content for queued in messages]
        batch = Batch(target, contents, messages[0].bundle, messages[0].attempts, reader_at(self._watch, address))
        self.channels[address.channel].send(batch, partial(self._attempt, address, messages, lane))

    def _attempt(self, address: Address, messages: list[QueuedMessage], lane: Lane, request: Request) -> str:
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
        self._refusals_in_a_row.pop(address, None)
        for queued in messages:
            self.results.add(SendResult(address, queued, None))
        return message_id

    def _fail(self, address: Address, messages: list[QueuedMessage], error: SendError) -> None:
        ids = [queued.id for queued in messages]
        with self._watch.store.writing() as db:
            attempts.record(db, ids, error=str(error), run=self._run.id)
            if error.lasting:
                self._refuse(db, address, messages, error)
        if not error.lasting and error.scope != "message":
            self._unreachable.add(address)
            self._faults_in_a_row[address.channel] += 1
        for queued in messages:
            self.results.add(SendResult(address, queued, error))

    def _refuse(self, db: Db, address: Address, messages: list[QueuedMessage], error: SendError) -> None:
        if not self._refusals_in_a_row[address]:  # The first has been tried least, and so sets the shortest rest.
            rest = rest_after_refusal(min(queued.attempts for queued in messages))
            routes.hold(db, {rest_key(address): self._watch.clock.now() + rest})
        self._refusals_in_a_row[address].append(error)
        if error.scope == "channel":
            self._refusals_of_account[address.channel] = error
        attempts.set_aside(db, [queued.id for queued in messages], str(error), self._watch.clock.now())
        passing = [queued.id for queued in messages if queued.content.kind in _NOT_WORTH_A_RETRY]
        outbox.close(db, passing, f"{error} It would be out of date by the next try.")


def _tells_of_no_fault(queued: QueuedMessage) -> bool:
    """An alert of a fault waits for the other sends, which may show that it is over."""
    return not queued.topic.startswith(FAULT)
