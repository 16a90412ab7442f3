"""Builds every agent with the same limits, and reads the steps that it streams."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, AgentState, ModelCallLimitMiddleware, before_model
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from langgraph.graph.state import CompiledStateGraph

from seekcat.agent.guard import ModelGuard

Agent = CompiledStateGraph[Any, Any, Any, Any]


def build_agent(
    guard: ModelGuard,
    tools: Sequence[BaseTool],
    *,
    max_model_calls: int,
    middleware: Sequence[AgentMiddleware[Any, Any]] = (),
    **options: Any,
) -> Agent:
    """Create an agent whose model calls pass the guard. `options` go to LangChain's `create_agent`.

    A run that wants more than `max_model_calls` raises LangChain's `ModelCallLimitExceededError`.
    """
    # The other behaviour, "end", adds a message of its own that would pass for the model's answer.
    call_limit = ModelCallLimitMiddleware[Any, Any](run_limit=max_model_calls, exit_behavior="error")
    return create_agent(guard.model, tools, middleware=[*middleware, call_limit, guard], **options)


def stop_when(is_done: Callable[[], bool]) -> AgentMiddleware[Any, Any]:
    """Make middleware that ends a run once the work is done, which saves the model's closing call."""

    @before_model(can_jump_to=["end"])
    def stop_when_done(state: AgentState[Any], runtime: Any) -> dict[str, Any] | None:
        if is_done():
            return {"jump_to": "end"}
        return None

    return stop_when_done


def new_messages(updates: Mapping[str, Any]) -> list[BaseMessage]:
    """Return the messages in one event of the "updates" stream mode."""
    messages: list[BaseMessage] = []
    for update in updates.values():
        if update:
            messages.extend(update.get("messages", []))
    return messages


def format_tool_call(call: Mapping[str, Any]) -> str:
    arguments = json.dumps(call["args"], ensure_ascii=False)
    return f"{call['name']}({arguments})"
