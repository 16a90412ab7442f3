"""Middleware that makes each model call safe to wait for: budget, deadline and fallbacks."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import Any, NamedTuple

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.utils import count_tokens_approximately

from seekcat.agent import models
from seekcat.agent.meter import Meter
from seekcat.errors import ModelError
from seekcat.logs import log
from seekcat.settings import ModelChoice

ModelHandler = Callable[[ModelRequest[Any]], ModelResponse[Any]]
_TOOL_AND_REPLY_TOKENS = 1_000


class _UsableModel(NamedTuple):
    choice: ModelChoice
    chat_model: BaseChatModel


class ModelGuard(AgentMiddleware[Any, Any]):
    """Calls the first model that works, within the meter's budget and deadline.

    Unlike LangChain's own fallbacks, this leaves the next model time to answer.
    """

    def __init__(self, meter: Meter) -> None:
        super().__init__()
        self._meter = meter
        self._failures: list[str] = []
        self._usable: list[_UsableModel] = []
        for choice in (meter.model, *meter.model.fallbacks):
            try:
                chat_model = models.build(choice, meter.watch.credentials, meter.model.deadline)
            except Exception as error:  # Each provider raises its own kinds.
                self._record_failure(choice, error)
            else:
                self._usable.append(_UsableModel(choice, chat_model))

    @property
    def model(self) -> BaseChatModel:
        return self._first_usable().chat_model

    def wrap_model_call(self, request: ModelRequest[Any], handler: ModelHandler) -> ModelResponse[Any]:
        estimated_tokens = _estimate_input_tokens(request)
        self._meter.check_budget(estimated_tokens + _TOOL_AND_REPLY_TOKENS)
        while True:
            choice, chat_model = self._first_usable()
            try:
                response = self._call_in_time(partial(handler, request.override(model=chat_model)))
            except Exception as error:
                self._record_failure(choice, error)
                del self._usable[0]
            else:
                self._record_usage(choice, response.result[0], estimated_tokens)
                return response

    def _first_usable(self) -> _UsableModel:
        if not self._usable:
            raise ModelError(" ".join(self._failures))
        return self._usable[0]

    def _call_in_time(self, call: Callable[[], ModelResponse[Any]]) -> ModelResponse[Any]:
        """Give the call an equal share of the time that is left for it and its fallbacks."""
        started = time.monotonic()
        try:
            return _call_with_timeout(call, self._meter.seconds_left / len(self._usable))
        finally:
            self._meter.seconds_left -= time.monotonic() - started

    def _record_usage(self, choice: ModelChoice, reply: BaseMessage, estimated_tokens: int) -> None:
        if isinstance(reply, AIMessage) and reply.usage_metadata:
            usage = reply.usage_metadata
            self._meter.record(choice, usage["input_tokens"], usage["output_tokens"])
        else:
            self._meter.record(choice, estimated_tokens, count_tokens_approximately([reply]))

    def _record_failure(self, choice: ModelChoice, error: Exception) -> None:
        explanation = models.explain(choice, error)
        self._failures.append(explanation)
        log.warning("%s", explanation)


def _estimate_input_tokens(request: ModelRequest[Any]) -> int:
    messages: list[BaseMessage] = list(request.messages)
    if request.system_message:
        messages.insert(0, request.system_message)
    return count_tokens_approximately(messages)


def _call_with_timeout(call: Callable[[], ModelResponse[Any]], seconds: float) -> ModelResponse[Any]:
    """Run the call in a thread. A late answer is abandoned there, where it can reach no tool."""
    future: Future[ModelResponse[Any]] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    if seconds > 0:
        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    try:
        return future.result(max(seconds, 0))
    except TimeoutError:
        raise ModelError("no answer in time (model.deadline).") from None
