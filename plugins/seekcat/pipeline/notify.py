"""Step 5: the agent writes a note and sends each card; code sends whatever it left."""

from contextlib import closing

from seekcat import logs
from seekcat.agent import compose_and_send
from seekcat.delivery import addressing, health
from seekcat.delivery.sender import Sender, SendResult
from seekcat.domain.messages import Card, caption
from seekcat.domain.text import clip, count, some
from seekcat.logs import log
from seekcat.pipeline.match.notices import queue_alerts
from seekcat.watch import Outcome, Run, Watch


def notify(watch: Watch, run: Run) -> Outcome:
    due = addressing.due(watch)
    log.info("Sending %s to %s.", count(sum(map(len, due.values())), "message"), count(len(due), "recipient"))
    with closing(Sender(watch, run)) as sender:
        sender.deliver_notices()  # A summary comes before its sample card.
        spent = compose_and_send(watch, run, sender)
        sender.deliver()
        log.info("%s", spent)
        return wind_up(watch, sender)


def wind_up(watch: Watch, sender: Sender) -> Outcome:
    """Tells the operator of channels that broke or mended, and reports each message's fate."""
    with watch.store.writing() as db:
        mended = health.review(db, sender)
        queue_alerts(db, watch)
    sender.deliver(only=None if mended else "alert")
    if sender.fates:
        logs.table(["Message", "To", "Text", "Fate"], [_row(fate) for fate in sender.fates])
    errors = [f"{fate.recipient}: {fate.error}" for fate in sender.fates if fate.error]
    failure = f"{count(len(errors), 'send')} failed. {some([*dict.fromkeys(errors)], 3, ' ')}" if errors else None
    return Outcome(f"Sent {count(len(sender.fates) - len(errors), 'message')}, {len(errors)} failed.", failure)


def _row(fate: SendResult) -> list[str | None]:
    message = fate.entry.content
    text = ("agent's note" if message.note else "plain card") if isinstance(message, Card) else None
    result = "sent"
    if fate.error:
        future = "stopped until `seekcat retry`" if fate.error.lasting else "waits for the next run"
        result = f"{future}: {clip(str(fate.error), 70)}"
    return [clip(caption(message), 60), str(fate.recipient), text, result]
