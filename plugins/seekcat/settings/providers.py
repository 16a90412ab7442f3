"""Reads what names and reaches a model: provider:model, a region, a key's variable and further options."""

import math
import os
import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator

from seekcat.domain import lazy_re
from seekcat.settings.document import Unquoted
from seekcat.settings.values import OFF, YES_OR_NO, field_name, plain_text, plain_word, suggest

# LangChain's own lists, which are too slow to import for each run. A test keeps these in step with them.
CHAT_PROVIDERS = (
    "anthropic",
    "anthropic_bedrock",
    "azure_ai",
    "azure_openai",
    "baseten",
    "bedrock",
    "bedrock_converse",
    "bedrock_mantle_anthropic",
    "bedrock_mantle_openai",
    "cohere",
    "deepseek",
    "fireworks",
    "google_anthropic_vertex",
    "google_genai",
    "google_vertexai",
    "groq",
    "huggingface",
    "ibm",
    "langsmith",
    "litellm",
    "meta",
    "mistralai",
    "nvidia",
    "ollama",
    "openai",
    "openrouter",
    "perplexity",
    "together",
    "upstage",
    "xai",
)
EMBEDDINGS_PROVIDERS = (
    "azure_ai",
    "azure_openai",
    "bedrock",
    "cohere",
    "google_genai",
    "google_vertexai",
    "huggingface",
    "mistralai",
    "ollama",
    "openai",
)
OFFERED_MODEL = "anthropic.claude-haiku-5-5"
"""The cheapest current Haiku on Bedrock."""
_AWS_VARIABLES = (
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
)
_AWS_PROFILE_KEYS = ("aws_secret_access_key", "role_arn", "sso_account_id", "login_session", "credential_process")
_PROVIDER_AND_MODEL = lazy_re.compile(r"(?P<provider>[\w-]+): ?(?P<model>\S+)")
_INTEGER = lazy_re.compile(r"[-+]?(0|[1-9]\d*(_\d+)*)")
_FLOAT = lazy_re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def offered_model(region: str) -> str:
    """Name the model that a new project is offered. In the US and the EU, its requests stay there."""
    inference_profile = region[:2] if region.startswith(("us-", "eu-")) else "global"
    return f"bedrock:{inference_profile}.{OFFERED_MODEL}"


def key_variable(model_name: str) -> str:
    """Name the variable in which a model's provider looks for its API key."""
    provider = model_name.partition(":")[0]
    return "AWS_BEARER_TOKEN_BEDROCK" if provider.startswith("bedrock") else f"{provider.upper()}_API_KEY"


def has_aws_credentials() -> bool:
    """Tell whether the environment or AWS's files name credentials. An EC2 role would take a request to find."""
    if any(os.environ.get(name) for name in _AWS_VARIABLES):
        return True
    from botocore.exceptions import BotoCoreError
    from botocore.session import Session

    try:
        profile = Session().get_scoped_config()
    except BotoCoreError:  # No such profile, or a file that cannot be parsed.
        return False
    return any(profile.get(key) for key in _AWS_PROFILE_KEYS)


def _read_model_name(given: str) -> str:
    advice = f"expected provider:model, such as {offered_model('us-east-1')}."
    return _with_known_provider(given, CHAT_PROVIDERS, advice)


def _read_embeddings(given: str) -> str:
    word = plain_word(given)
    if word == "local":
        return "local"
    if word in OFF:
        return "none"
    advice = "expected local, none, or provider:model, such as bedrock:amazon.titan-embed-text-v2:0."
    return _with_known_provider(given, EMBEDDINGS_PROVIDERS, advice)


def _with_known_provider(given: str, providers: Sequence[str], advice: str) -> str:
    """Read provider:model. The `advice` is for a text of another shape."""
    found = _PROVIDER_AND_MODEL.fullmatch(plain_text(given))
    if not found:
        raise ValueError(advice)
    provider = field_name(found["provider"])
    if provider not in providers:
        raise ValueError(
            f'"{found["provider"]}" is not a provider that LangChain knows. {suggest(provider, providers)}'
        )
    return f"{provider}:{found['model']}"


def _read_region(given: str) -> str:
    region = plain_word(given)
    if not re.fullmatch("[a-z0-9-]*", region):
        raise ValueError(f'"{given}" is not the code of a region. Write it like "us-east-1".')
    return region


def _read_key_variable(given: str) -> str:
    name = plain_text(given).removeprefix("$")
    if not re.fullmatch(r"(?a)\w*", name):
        raise ValueError("a key is a secret. Put it in .env, and give the variable's name: DEEPSEEK_API_KEY.")
    return name


def _with_types(value: Any, depth: int = 0) -> Any:
    """Turn the unquoted numbers and switches among a model's options into real ones."""
    if depth > 20:
        raise ValueError("this is nested too deeply, or holds itself. Write the options out.")
    if isinstance(value, dict):
        return {str(key): _with_types(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_types(item, depth + 1) for item in value]
    if isinstance(value, Unquoted):
        return _typed(str(value))
    if isinstance(value, str):
        return str(value)
    return value


def _typed(text: str) -> bool | int | float | str:
    if _INTEGER.fullmatch(text) and math.isfinite(float(text)):
        return int(text)
    if _FLOAT.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    if len(text) > 1:  # A lone y or n is a letter.
        return YES_OR_NO.get(text.lower(), text)
    return text


def _read_options(given: dict[str, Any]) -> dict[str, Any]:
    return {key: _with_types(value) for key, value in given.items()}


ModelName = Annotated[str, AfterValidator(_read_model_name)]
EmbeddingsName = Annotated[str, AfterValidator(_read_embeddings)]
Region = Annotated[str, AfterValidator(_read_region)]
KeyVariable = Annotated[str, AfterValidator(_read_key_variable)]
ModelOptions = Annotated[dict[str, Any], AfterValidator(_read_options)]
