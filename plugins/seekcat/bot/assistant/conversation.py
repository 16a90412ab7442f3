"""The assistant: a LangGraph agent that holds one person's conversation."""

import json
import re
from typing import Any, NamedTuple

from langchain.agents import create_agent
from langchain.agents.middleware import AgentState, ModelCallLimitMiddleware, ToolCallLimitMiddleware, before_agent
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, RemoveMessage, ToolMessage

from seekcat.agent.guard import Guard
from seekcat.agent.meter import Meter
from seekcat.bot.assistant.grounding import Evidence
from seekcat.bot.assistant.listener import Listener
from seekcat.bot.assistant.memory import Memory
from seekcat.bot.assistant.tools import chat_tools, describe_sighting
from seekcat.bot.knowledge.library import Library
from seekcat.domain.text import clip
from seekcat.errors import ModelError
from seekcat.store.catalog import Sighting
from seekcat.store.conversations import Serialised

MOST_MODEL_CALLS, MOST_TOOL_CALLS, TURNS_KEPT = 4, 8, 6
_WHOLE_SENTENCES = re.compile(r"(?s).*(?:[.!?]\s|[。\uff01\uff1f\n])")
_CARD = "\n\nThis is about the cat on this card:\n"


class Turn(NamedTuple):
    text: str
    evidence: Evidence
    checkpoint: Serialised | None


@before_agent
def _forget_old_turns(state: AgentState[Any], _: Any) -> dict[str, Any] | None:
    starts = [number for number, message in enumerate(state["messages"]) if isinstance(message, HumanMessage)]
    old = state["messages"][: starts[-TURNS_KEPT]] if len(starts) > TURNS_KEPT else []
    return {"messages": [RemoveMessage(str(message.id)) for message in old]} if old else None


def converse(
    meter: Meter, library: Library, person: str, question: str, about: Sighting | None, listener: Listener
) -> Turn:
    watch, guard = meter.watch, Guard(meter)
    evidence, memory = Evidence(used_listing=bool(about)), Memory(watch.store, person)
    limits: list[Any] = [
        ModelCallLimitMiddleware(run_limit=MOST_MODEL_CALLS, exit_behavior="error"),
        ToolCallLimitMiddleware(run_limit=MOST_TOOL_CALLS),
    ]
    agent = create_agent(
        guard.model,
        chat_tools(watch, library, evidence),
        system_prompt=watch.project.template("assistant.txt").read_text(encoding="utf-8-sig"),
        middleware=[_forget_old_turns, *limits, guard],
        checkpointer=memory,
    )
    start: Any = {"messages": [HumanMessage(question + (_CARD + describe_sighting(watch, about) if about else ""))]}
    modes: Any = ["values", "updates", "messages"] if listener.on_text else ["values", "updates"]
    answer = unsaid = ""
    event: Any
    try:
        for mode, event in agent.stream(
            start, {"configurable": {"thread_id": person}}, stream_mode=modes, durability="exit"
        ):
            if mode == "values":
                evidence.texts = [text for message in event["messages"] if (text := _looked_up(message))]
                answer = event["messages"][-1].text
            elif mode == "updates":
                _report_steps(event, listener)
            elif isinstance(event[0], AIMessage):
                unsaid = _say_checked(unsaid + event[0].text, evidence, listener)
    except ModelCallLimitExceededError:
        raise ModelError(f"It found no answer in {MOST_MODEL_CALLS} steps.") from None
    return Turn(answer.strip(), evidence, memory.latest)


def _looked_up(message: BaseMessage) -> str:
    return message.text if isinstance(message, ToolMessage) else message.text.partition(_CARD)[2]


def _say_checked(unsaid: str, evidence: Evidence, listener: Listener) -> str:
    """Streams whole sentences, because a made-up fee cannot be taken back. Returns the rest."""
    whole = _WHOLE_SENTENCES.match(unsaid)
    if not (whole and listener.on_text and evidence.supports(whole[0])):
        return unsaid
    listener.on_text(whole[0])
    return unsaid[whole.end() :]


def _report_steps(updates: dict[str, Any], listener: Listener) -> None:
    for message in (message for update in updates.values() for message in (update or {}).get("messages", [])):
        steps = [f"← {clip(message.text, 600)}"] if isinstance(message, ToolMessage) else []
        steps += [
            f"→ {call['name']}({json.dumps(call['args'], ensure_ascii=False)})"
            for call in getattr(message, "tool_calls", [])
        ]
        for step in steps:
            listener.on_step(step)
