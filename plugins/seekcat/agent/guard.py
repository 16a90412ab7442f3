"""Middleware that makes each model call safe to wait for: budget, deadline and fallbacks."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.messages.utils import count_tokens_approximately

from seekcat.agent import models
from seekcat.agent.meter import Meter
from seekcat.errors import ModelError
from seekcat.logs import log
from seekcat.settings import ModelChoice

Handler = Callable[[ModelRequest[Any]], ModelResponse[Any]]
_TOOL_AND_REPLY_TOKENS = 1_000


class Guard(AgentMiddleware[Any, Any]):
    """Unlike LangChain's own fallbacks, this leaves the next model time to answer."""

    def __init__(self, meter: Meter) -> None:
        super().__init__()
        self._meter = meter
        self._failures: list[str] = []
        self._usable: list[tuple[ModelChoice, BaseChatModel]] = []
        for choice in (meter.model, *meter.model.fallbacks):
            try:
                self._usable.append((choice, models.build(choice, meter.watch.credentials, meter.model.deadline)))
            except Exception as error:  # Each provider has its own.
                self._note_failure(choice, error)

    @property
    def model(self) -> BaseChatModel:
        if not self._usable:
            raise ModelError(" ".join(self._failures))
        return self._usable[0][1]

    def wrap_model_call(self, request: ModelRequest[Any], handler: Handler) -> ModelResponse[Any]:
        meter = self._meter
        estimate = count_tokens_approximately(filter(None, [request.system_message, *request.messages]))
        meter.check_budget(estimate + _TOOL_AND_REPLY_TOKENS)
        while True:
            call, choice = partial(handler, request.override(model=self.model)), self._usable[0][0]
            started = time.monotonic()
            try:
                response = _within(meter.seconds_left / len(self._usable), call)
                break
            except Exception as error:
                self._note_failure(choice, error)
                del self._usable[0]
            finally:
                meter.seconds_left -= time.monotonic() - started
        reply = response.result[0]
        if isinstance(reply, AIMessage) and (used := reply.usage_metadata):
            meter.record(choice, used["input_tokens"], used["output_tokens"])
        else:
            meter.record(choice, estimate, count_tokens_approximately([reply]))
        return response

    def _note_failure(self, choice: ModelChoice, error: Exception) -> None:
        self._failures.append(models.explain(choice, error))
        log.warning("%s", self._failures[-1])


def _within(seconds: float, call: Callable[[], ModelResponse[Any]]) -> ModelResponse[Any]:
    """A late answer is abandoned in its thread, where it can reach no tool."""
    answer: Future[ModelResponse[Any]] = Future()

    def work() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    if seconds > 0:
        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    try:
        return answer.result(max(seconds, 0))
    except TimeoutError:
        raise ModelError("no answer in time (model.deadline).") from None
