"""The agent: `create_agent` with one typed tool."""

import json
from collections.abc import Callable
from typing import Annotated, Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentState, ModelRequest, ModelResponse, before_model, wrap_model_call
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool, ToolException, tool
from pydantic import BeforeValidator

from seekcat import logs
from seekcat.agent import notes, prompt
from seekcat.agent.batches import Cat, NoteBatch
from seekcat.agent.guard import Guard, Handler
from seekcat.agent.meter import Meter
from seekcat.domain.messages import Fit
from seekcat.domain.text import clip, count

MOST_CALLS = 2
Send = Callable[[Cat, notes.Note | None], None]


class Writer:
    def __init__(self, meter: Meter, send: Send) -> None:
        self._prompt_file = meter.watch.project.template("prompt.yaml")
        self._guard = Guard(meter)
        self._send = send

    def write(self, batch: NoteBatch) -> None:
        messages = prompt.messages_for(batch, self._prompt_file)

        @before_model(can_jump_to=["end"])
        def stop_when_done(state: AgentState[Any], _: Any) -> dict[str, Any] | None:
            calls = sum(isinstance(message, AIMessage) for message in state["messages"][len(messages) :])
            return {"jump_to": "end"} if not batch.left or calls >= MOST_CALLS else None

        agent = create_agent(
            self._guard.model, [self._tool(batch)], middleware=[stop_when_done, _best_fits_first, self._guard]
        )
        shown = "\n".join(f"[{message.type}]\n{message.text}" for message in messages)
        logs.fold(f"Prompt for {count(len(batch.cats), 'cat')}", shown)
        start: Any = {"messages": messages}
        # One tool at a time, so that the cards go out in order.
        for step in agent.stream(start, {"max_concurrency": 1}, stream_mode="updates"):
            for update in step.values():
                for message in (update or {}).get("messages", []):
                    _log_step(message)

    def _tool(self, batch: NoteBatch) -> BaseTool:
        @tool
        def send_card(
            cat_id: Annotated[str, BeforeValidator(str)], note: str, quote: str = "", fit: Fit = "unknown"
        ) -> str:
            """Send one cat's card, with your note on it."""
            cat = batch.cats.get(cat_id.strip())
            if cat is None or cat.handled:
                left = ", ".join(cat.animal.id for cat in batch.left) or "none"
                raise ToolException(f"Refused: {'already sent' if cat else 'no such cat'}. Still to send: {left}.")
            if not (text := notes.clean(note)):
                raise ToolException("Refused: the note has no plain text in it.")
            cat.handled = True
            checked = notes.checked(text, quote, fit, f"{cat.animal.name} {cat.animal.description or ''}")
            if checked is None:
                logs.log.info("Plain card for %s. The note's quote is not in the description.", cat.animal.name)
            self._send(cat, checked)
            return "Done."

        send_card.handle_tool_error = True
        return send_card


@wrap_model_call
def _best_fits_first(request: ModelRequest[Any], handler: Handler) -> ModelResponse[Any]:
    response = handler(request)
    if isinstance(reply := response.result[0], AIMessage):
        reply.tool_calls.sort(key=lambda call: {"good": 0, "poor": 2}.get(str(call["args"].get("fit")), 1))
    return response


def _log_step(message: BaseMessage) -> None:
    if isinstance(message, ToolMessage):
        logs.fold(f"Tool result: {clip(message.text.partition('.')[0], 60)}", clip(message.text, 1_000))
    elif isinstance(message, AIMessage):
        calls = [*message.tool_calls, *message.invalid_tool_calls]
        lines = [f"{call['name']}({json.dumps(call['args'], ensure_ascii=False)})" for call in calls]
        text = "\n".join(clip(line, 1_000) for line in (message.text, *lines) if line)
        logs.fold(f"Model reply: {count(len(calls), 'tool call')}", text)
