"""Every model call of a brief. They pass the same guard as the cards', on a budget of their own."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from langchain.agents import create_agent
from langchain.agents.middleware import AgentState, before_model
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool

from seekcat.agent.guard import Guard
from seekcat.agent.meter import Meter
from seekcat.briefs.browsing import browsing_tool
from seekcat.briefs.parts import parts_of
from seekcat.briefs.report import Report
from seekcat.errors import ModelError
from seekcat.logs import log
from seekcat.settings import Model
from seekcat.watch import Run, Watch

SECONDS_PER_CALL = 180
"""At least. The cards' deadline is short because someone waits for them."""
_STOP_FIELDS = ("stop_reason", "stopReason", "finish_reason", "done_reason")


class Editor:
    def __init__(self, watch: Watch, run: Run, model: Model, language: str, focus: str) -> None:
        patient = model.model_copy(update={"deadline": max(model.deadline, SECONDS_PER_CALL)})
        self._meter = Meter(watch, run, patient, purpose="brief")
        self._prompts = yaml.safe_load(Path(__file__).with_name("prompts.yaml").read_bytes())
        self._wishes = {"language": language, "focus": focus or self._prompts["usual_focus"]}

    def cost(self) -> str:
        return self._meter.report()

    def browse(self, page: str, open_link: Callable[[int], str], is_over: Callable[[], bool]) -> None:
        browsing_tool(self._agent, open_link, is_over).invoke({"page": page})

    def summarise(self, title: str, text: str) -> str:
        """A long page is summarised in parts, and their summaries are merged in turn."""
        chain, parts, notes = self._agent("summarise") | _whole_reply, list(parts_of(text)), []
        for number, part in enumerate(parts, 1):
            log.info('  Summarising "%s"%s', title, f", part {number} of {len(parts)}" if len(parts) > 1 else "")
            notes.append(chain.invoke({"text": f"Page: {title}\n\n{part}"}))
        joined = "\n\n".join(notes)
        is_shrinking = len(list(parts_of(joined))) <= len(parts) // 2
        return self.summarise(title, joined) if is_shrinking else joined

    def polish(self, summaries: Sequence[tuple[str, str]]) -> Report:
        chain = self._agent("polish", most_calls=2, response_format=ToolStrategy(Report)) | _report
        return chain.invoke({"text": "\n\n".join(f"Page: {title}\n\n{text}" for title, text in summaries)})

    @cached_property
    def _guard(self) -> Guard:
        return Guard(self._meter)

    def _agent(
        self,
        job: str,
        *,
        tools: Sequence[BaseTool] = (),
        most_calls: int = 1,
        is_done: Callable[[], bool] = lambda: False,
        response_format: ToolStrategy[Any] | None = None,
    ) -> Runnable[Any, Any]:
        @before_model(can_jump_to=["end"])
        def within_limits(state: AgentState[Any], _: Any) -> dict[str, Any] | None:
            self._meter.seconds_left = self._meter.model.deadline
            calls = sum(isinstance(message, AIMessage) for message in state["messages"])
            return {"jump_to": "end"} if calls >= most_calls or is_done() else None

        prompt = ChatPromptTemplate([("system", self._prompts[job]), ("human", "{text}")]).partial(**self._wishes)
        agent = create_agent(
            self._guard.model, tools, middleware=[within_limits, self._guard], response_format=response_format
        )
        return prompt | _as_state | agent


def _as_state(prompt: Any) -> Any:
    return {"messages": prompt.to_messages()}


def _whole_reply(state: dict[str, Any]) -> str:
    _refuse_cut_reply(state)
    if not (text := str(state["messages"][-1].text).strip()) or not isinstance(state["messages"][-1], AIMessage):
        raise ModelError("The model's reply has no text. Try again, or try another model.")
    return text


def _report(state: dict[str, Any]) -> Report:
    _refuse_cut_reply(state)
    if not isinstance(report := state.get("structured_response"), Report):
        raise ModelError("The model gave no report in the form asked for. Try another model, or a quick brief.")
    return report


def _refuse_cut_reply(state: dict[str, Any]) -> None:
    reply = next(message for message in reversed(state["messages"]) if isinstance(message, AIMessage))
    if any(str(reply.response_metadata.get(name)).lower() in ("max_tokens", "length") for name in _STOP_FIELDS):
        raise ModelError("The model's reply was cut off at its limit. Raise model.options.max_tokens.")
