"""Builds chat models from the settings, and explains their failures."""

import logging
import math
import os
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from seekcat.domain.redaction import conceal
from seekcat.domain.text import clip, one_line
from seekcat.errors import ModelError
from seekcat.settings import ModelChoice
from seekcat.settings.credentials import Credentials

logging.getLogger("langchain_aws").setLevel(logging.CRITICAL)  # It logs a traceback for what `explain` words.

MAX_OUTPUT_TOKENS = 2_000
# Words in a provider's error, and what to do about them. The first match wins.
_ADVICE = (
    (("expired",), "The credentials have expired. Renew them: short-term keys last 12 hours at most."),
    (("specify a region",), "No AWS region is set. Set model.region, or AWS_REGION."),
    (("locate credentials",), "Set AWS_BEARER_TOKEN_BEDROCK, or AWS access keys, or AWS_PROFILE."),
    (
        ("accessdenied",),
        "Access is denied. Check the IAM policy in docs/agent.md, and the account's model access.",
    ),
    (
        ("unrecognizedclient", "invalidsignature", "api key", "api_key", "401"),
        "Check the model's credentials.",
    ),
    (("on-demand throughput",), "Put an inference profile such as us. or global. before the model id."),
    (("resourcenotfound", "model identifier", "404"), "Check the model's name and region."),
    (("throttl", "429"), "The provider is throttling requests."),
    (("connect",), "Check the network, and the model's region or base_url."),
)


def build(choice: ModelChoice, credentials: Credentials, timeout: float) -> BaseChatModel:
    options: dict[str, Any] = {
        "max_tokens": MAX_OUTPUT_TOKENS,
        "timeout": math.ceil(timeout),
        "max_retries": 1,
    }
    options.update(_provider_options(choice, credentials))
    if choice.api_key_env:
        options["api_key"] = _read_api_key(choice.api_key_env)
    options.update(choice.options)
    model: BaseChatModel = init_chat_model(choice.name, **options)
    return model


def _provider_options(choice: ModelChoice, credentials: Credentials) -> dict[str, Any]:
    provider = choice.name.partition(":")[0]
    options: dict[str, Any] = {}
    if provider.startswith("bedrock"):
        options.update(credentials.bedrock)
        if choice.region:
            options["region_name"] = choice.region
        if choice.base_url:
            options["endpoint_url"] = choice.base_url
        return options
    if choice.base_url:
        options["base_url"] = choice.base_url
    if provider == "openai":
        options["stream_usage"] = True
        if choice.base_url and not os.environ.get("OPENAI_API_KEY"):
            options["api_key"] = "unused"  # Local servers need none, but the client insists.
    return options


def _read_api_key(variable: str) -> str:
    key = os.environ.get(variable)
    if not key:
        raise ModelError(f"{variable} is not set. Put the model's key in it, in .env.")
    conceal(key)
    return key


def explain(choice: ModelChoice, error: Exception) -> str:
    """Word a model's failure for the operator, with advice if the cause is a known one."""
    if isinstance(error, ModelError):
        return f"{choice.name}: {error}"
    cause = one_line(f"{type(error).__name__}: {error}")
    for keywords, advice in _ADVICE:
        if any(keyword in cause.lower() for keyword in keywords):
            return f"{choice.name} failed. {advice} ({clip(cause, 300)})"
    return f"{choice.name} failed. ({clip(cause, 300)})"
