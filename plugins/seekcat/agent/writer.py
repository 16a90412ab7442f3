"""The agent that writes a note for each card, and sends the card through its one tool."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from langchain.agents.middleware import ModelRequest, ModelResponse, wrap_model_call
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, ToolException, tool
from pydantic import BeforeValidator

from seekcat import logs
from seekcat.agent import notes, prompt
from seekcat.agent.batches import Cat, NoteBatch
from seekcat.agent.factory import build_agent, format_tool_call, new_messages, stop_when
from seekcat.agent.guard import ModelGuard, ModelHandler
from seekcat.agent.meter import Meter
from seekcat.domain.messages import Fit
from seekcat.domain.text import clip, count

MAX_MODEL_CALLS = 2
_LOGGED_LENGTH = 1_000
_FIT_ORDER = {"good": 0, "unknown": 1, "poor": 2}
SendCard = Callable[[Cat, notes.Note | None], None]


class Writer:
    def __init__(self, meter: Meter, send: SendCard) -> None:
        self._prompt_file = meter.watch.project.template("prompt.yaml")
        self._guard = ModelGuard(meter)
        self._send = send

    def write(self, batch: NoteBatch) -> None:
        """Offer a batch to the model. The cats that it does not send stay in `batch.left`."""
        messages = prompt.messages_for(batch, self._prompt_file)
        agent = build_agent(
            self._guard,
            [self._send_card_tool(batch)],
            max_model_calls=MAX_MODEL_CALLS,
            middleware=[stop_when(lambda: not batch.left), _best_fits_first],
        )
        prompt_text = "\n".join(f"[{message.type}]\n{message.text}" for message in messages)
        logs.fold(f"Prompt for {count(len(batch.cats), 'cat')}", prompt_text)
        with suppress(ModelCallLimitExceededError):
            # One tool at a time, so that the cards go out in order.
            for updates in agent.stream({"messages": messages}, {"max_concurrency": 1}, stream_mode="updates"):
                for message in new_messages(updates):
                    _log_message(message)

    def _send_card_tool(self, batch: NoteBatch) -> BaseTool:
        @tool
        def send_card(
            cat_id: Annotated[str, BeforeValidator(str)], note: str, quote: str = "", fit: Fit = "unknown"
        ) -> str:
            """Send one cat's card, with your note on it."""
            cat = _find_unsent_cat(batch, cat_id.strip())
            text = notes.clean(note)
            if not text:
                raise ToolException("Refused: the note has no plain text in it.")
            cat.handled = True
            checked_note = notes.checked(text, quote, fit, f"{cat.animal.name} {cat.animal.description or ''}")
            if checked_note is None:
                logs.log.info("Plain card for %s. The note's quote is not in the description.", cat.animal.name)
            self._send(cat, checked_note)
            return "Done."

        send_card.handle_tool_error = True
        return send_card


def _find_unsent_cat(batch: NoteBatch, cat_id: str) -> Cat:
    """Return the cat that the model named, or refuse in words that let it mend its call."""
    cat = batch.cats.get(cat_id)
    if cat is None:
        reason = "no such cat"
    elif cat.handled:
        reason = "already sent"
    else:
        return cat
    unsent_ids = ", ".join(unsent.animal.id for unsent in batch.left)
    raise ToolException(f"Refused: {reason}. Still to send: {unsent_ids or 'none'}.")


@wrap_model_call
def _best_fits_first(request: ModelRequest[Any], handler: ModelHandler) -> ModelResponse[Any]:
    response = handler(request)
    reply = response.result[0]
    if isinstance(reply, AIMessage):
        reply.tool_calls.sort(key=_fit_rank)
    return response


def _fit_rank(call: ToolCall) -> int:
    fit = str(call["args"].get("fit"))
    return _FIT_ORDER.get(fit, _FIT_ORDER["unknown"])


def _log_message(message: BaseMessage) -> None:
    if isinstance(message, ToolMessage):
        first_sentence = message.text.partition(".")[0]
        logs.fold(f"Tool result: {clip(first_sentence, 60)}", clip(message.text, _LOGGED_LENGTH))
    elif isinstance(message, AIMessage):
        calls = [*message.tool_calls, *message.invalid_tool_calls]
        lines = []
        if message.text:
            lines.append(clip(message.text, _LOGGED_LENGTH))
        for call in calls:
            lines.append(clip(format_tool_call(call), _LOGGED_LENGTH))
        logs.fold(f"Model reply: {count(len(calls), 'tool call')}", "\n".join(lines))
