"""Builds chat models from the settings. Thinking is off where it can be: it takes the reply's time and tokens."""

import math
import os
from typing import Any
from urllib.parse import urlsplit

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from seekcat.domain import lazy_re
from seekcat.domain.redaction import conceal
from seekcat.errors import ModelError
from seekcat.settings import ModelChoice
from seekcat.settings.credentials import Credentials

MAX_OUTPUT_TOKENS = 4_000
_OLLAMA_PORT = 11434
_LOOPBACK = lazy_re.compile(r"(?i)^(https?://)(127\.0\.0\.1|localhost|\[::1\])(?=[:/]|$)")
_DEEPSEEK_MODEL = lazy_re.compile(r"deepseek-(flash|pro|v[4-9])")


def build(choice: ModelChoice, credentials: Credentials, timeout: float) -> BaseChatModel:
    choice = _as_seen_from_here(choice)
    provider = choice.name.partition(":")[0]
    options: dict[str, Any] = {"max_tokens": MAX_OUTPUT_TOKENS, "timeout": math.ceil(timeout), "max_retries": 1}
    if choice.api_key_env:
        options["api_key"] = _read_api_key(choice.api_key_env)
    if provider.startswith("bedrock"):
        from seekcat.agent import bedrock

        options |= bedrock.access_options(choice, credentials.bedrock)
        if provider in ("bedrock", "bedrock_converse"):
            return bedrock.build(choice, options)
    if choice.base_url:
        options["base_url"] = choice.base_url
    model: BaseChatModel = init_chat_model(choice.name, **_with_provider_options(choice, options))
    return model


def _as_seen_from_here(choice: ModelChoice) -> ModelChoice:
    """In a container, a model on "this machine" is on the container's host."""
    host = os.environ.get("SEEKCAT_CONTAINER_HOST")
    base_url = choice.base_url
    if not base_url and choice.name.startswith("ollama:") and not os.environ.get("OLLAMA_HOST"):
        base_url = f"http://127.0.0.1:{_OLLAMA_PORT}"
    if not (host and base_url):
        return choice
    return choice.model_copy(update={"base_url": _LOOPBACK.sub(rf"\g<1>{host}", base_url)})


def _with_provider_options(choice: ModelChoice, common: dict[str, Any]) -> dict[str, Any]:
    provider = choice.name.partition(":")[0]
    options: dict[str, Any] = {}
    if provider == "ollama":
        options = {"reasoning": False, "num_predict": output_limit(choice)}
    elif provider == "openai":
        options = {"stream_usage": True}
        if choice.base_url and not os.environ.get("OPENAI_API_KEY"):
            options["api_key"] = "unused"  # Local servers need none, but the client insists.
    options |= common | choice.options
    if provider in ("openai", "deepseek") and (fields := _server_fields(choice)):
        options["extra_body"] = fields | options.get("extra_body", {})
    return options


def output_limit(choice: ModelChoice) -> int:
    limit = choice.options.get("max_tokens")
    return limit if isinstance(limit, int) else MAX_OUTPUT_TOKENS


def _server_fields(choice: ModelChoice) -> dict[str, Any]:
    """Give what a known server needs beyond OpenAI's fields. Other servers may refuse a field that is new to them."""
    provider, _, model_id = choice.name.partition(":")
    server = urlsplit(choice.base_url or "")
    host = server.hostname or ""
    no_thinking: dict[str, Any]
    if server.port == _OLLAMA_PORT:
        no_thinking = {"reasoning_effort": "none"}
    elif host.endswith(".aliyuncs.com"):
        no_thinking = {"enable_thinking": False}
    elif provider == "deepseek" or host == "api.deepseek.com" or _DEEPSEEK_MODEL.match(model_id):
        no_thinking = {"thinking": {"type": "disabled"}}
    else:
        return {}
    fields = {"max_tokens": output_limit(choice)}  # LangChain sends it under OpenAI's newer name only.
    return fields if "reasoning_effort" in choice.options else fields | no_thinking


def _read_api_key(variable: str) -> str:
    key = os.environ.get(variable)
    if not key:
        raise ModelError(f"{variable} is not set. Put the model's key in it, in .env.")
    conceal(key)
    return key
