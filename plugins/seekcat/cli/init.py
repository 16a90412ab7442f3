"""`seekcat init`: the first set-up, from questions or from flags."""

import json
import os
import time
from dataclasses import dataclass, replace
from typing import Any

import dotenv
import typer

from seekcat.cli.trying import combined, look_at
from seekcat.delivery.channels.telegram_api import BotApi
from seekcat.domain.text import count, one_line
from seekcat.errors import SeekcatError, SettingsError
from seekcat.logs import log
from seekcat.settings import Settings, Shelter, validate
from seekcat.settings.credentials import Credentials, SmtpServer
from seekcat.settings.editing import entries
from seekcat.settings.project import Project, write_private
from seekcat.settings.round_trip import to_yaml
from seekcat.settings.schema import Fetch

CLAUDE = "anthropic.claude-haiku-4-5-20251001-v1:0"
DEFAULT_REGION = "us-east-1"
CHAT_WAIT = 300
_HEADER = "# Seekcat's settings. docs/settings.md lists them all. Secrets belong in .env.\n"


@dataclass
class Answers:
    """The flags, which the questions then fill in."""

    url: str | None
    name: str | None
    telegram_token: str | None
    chat_id: str | None
    email: str | None
    smtp_url: str | None
    model: str | None
    region: str | None
    base_url: str | None
    api_key: str | None


def set_up(project: Project, answers: Answers, *, force: bool) -> None:
    """Write the settings file and .env. Questions are asked only if no address was given."""
    if project.settings_file.exists() and not force:
        raise SettingsError(f"{project.settings_file} exists. Edit it, or replace it with --force.")
    credentials = Credentials.from_environment(project)
    answers.telegram_token = answers.telegram_token or credentials.telegram_token
    answers.chat_id = answers.chat_id or credentials.telegram_chat
    answers.region = answers.region or os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    secrets: dict[str, str | None] = {}
    if answers.url:
        shelters = _look_at(answers.url)
    else:
        shelters = _ask_for_shelter(answers)
        _ask_for_channels(answers)
        secrets = _ask_for_model(answers)
    if answers.smtp_url:
        SmtpServer.from_url(answers.smtp_url)  # Refuses a malformed one before anything is written.
    if answers.telegram_token and not answers.chat_id:
        answers.chat_id = _wait_for_chat(replace(credentials, telegram_token=answers.telegram_token))

    subscriber = _subscriber(answers)
    settings: dict[str, Any] = {"shelters": entries(shelters, answers.name), "subscribers": [subscriber]}
    secrets["TELEGRAM_BOT_TOKEN"] = answers.telegram_token
    secrets["SEEKCAT_SMTP_URL"] = answers.smtp_url
    if answers.model != "none":
        model = _model(answers)
        settings["model"] = model
        secrets[_api_key_variable(model["name"])] = answers.api_key
    validate(Settings, settings, "Your answers")

    _write_secrets(project, secrets)
    write_private(project.settings_file, _HEADER + to_yaml(settings))
    log.info("Wrote %s and %s.", project.settings_file, project.env_file)
    if "log" in subscriber:
        log.info("With no Telegram chat or e-mail address, the cards go to the task log.")
    log.info("Next: `seekcat doctor` checks everything, and `seekcat up` (or `make run`) starts watching.")


def _ask(question: str, default: str | None = None, *, secret: bool = False) -> str | None:
    answer: str = typer.prompt(question, default or "", hide_input=secret, show_default=bool(default) and not secret)
    return answer.strip() or None


def _look_at(url: str) -> list[Shelter]:
    shelter = validate(Shelter, {"url": url}, "")
    try:
        found = look_at(shelter, Fetch())
    except SeekcatError as error:
        log.warning("%s The address is kept all the same.", error)
        return [shelter]
    log.info("Found %s.", count(len(combined(found).animals), "cat"))
    return [proposal.shelter for proposal in found]


def _ask_for_shelter(answers: Answers) -> list[Shelter]:
    while True:
        try:
            shelters = _look_at(typer.prompt("Address of the shelter's list of cats"))
        except SettingsError as error:
            log.warning("%s", error)
            continue
        answers.name = _ask("The shelter's name", answers.name or shelters[0].label)
        return shelters


def _ask_for_channels(answers: Answers) -> None:
    question = "Telegram bot token (send /newbot to @BotFather; Enter to skip)"
    answers.telegram_token = answers.telegram_token or _ask(question, secret=True)
    answers.email = answers.email or _ask("E-mail address for the cards (Enter to skip)")
    if answers.email and not answers.smtp_url:
        answers.smtp_url = _ask("Mail server, as smtp://user:password@host:587", secret=True)


def _ask_for_model(answers: Answers) -> dict[str, str | None]:
    """Fill in the answers about the model. Return AWS access keys, if any were given, by their variables."""
    if not answers.model and not typer.confirm("Have Claude on Bedrock write a note on each card?", default=True):
        answers.model = _ask("Another model, as provider:model", "none")
    if answers.model == "none":
        return {}
    if answers.model and not answers.model.startswith("bedrock"):
        answers.base_url = _ask("Its base URL (Enter for the provider's own)", answers.base_url)
        answers.api_key = _ask("Its API key (Enter for none)", answers.api_key, secret=True)
        return {}
    answers.region = _ask("AWS region", answers.region or DEFAULT_REGION)
    answers.api_key = _ask("Bedrock API key (Enter to use AWS credentials)", answers.api_key, secret=True)
    if answers.api_key:
        return {}
    key_id = _ask("AWS access key id (Enter to use this machine's)")
    if not key_id:
        return {}
    return {"AWS_ACCESS_KEY_ID": key_id, "AWS_SECRET_ACCESS_KEY": _ask("AWS secret access key", secret=True)}


def _subscriber(answers: Answers) -> dict[str, object]:
    subscriber: dict[str, object] = {"name": "Home"}
    if answers.chat_id:
        subscriber["telegram"] = answers.chat_id
    if answers.email:
        subscriber["email"] = answers.email
    if not answers.chat_id and not answers.email:
        subscriber["log"] = True
    return subscriber


def _model(answers: Answers) -> dict[str, str]:
    region = answers.region or DEFAULT_REGION
    inference_profile = region[:2] if region.startswith(("us-", "eu-")) else "global"
    name = answers.model or f"bedrock:{inference_profile}.{CLAUDE}"
    model = {"name": name}
    if name.startswith("bedrock"):
        model["region"] = region
    if answers.base_url:
        model["base_url"] = answers.base_url
    return model


def _api_key_variable(model_name: str) -> str:
    provider = model_name.partition(":")[0]
    if provider.startswith("bedrock"):
        return "AWS_BEARER_TOKEN_BEDROCK"
    return f"{provider.upper()}_API_KEY"


def _wait_for_chat(credentials: Credentials) -> str:
    api = BotApi(credentials)
    log.info("Open https://t.me/%s and press Start. Waiting for your message.", api.call("getMe")["username"])
    deadline = time.monotonic() + CHAT_WAIT
    while time.monotonic() < deadline:
        # A negative offset gives the newest message, whatever strangers may have sent before.
        for update in api.call("getUpdates", offset=-1, timeout=25, allowed_updates=json.dumps(["message"])):
            chat = update.get("message", {}).get("chat")
            if chat:
                chat_name = one_line(chat.get("title") or chat.get("first_name", ""))
                log.info("Cards will go to %s (chat %s).", chat_name, chat["id"])
                return str(chat["id"])
    raise SettingsError("No message came. Run init again, or give --chat-id.")


def _write_secrets(project: Project, secrets: dict[str, str | None]) -> None:
    """Set the secrets that have a value in .env, and keep whatever else is there."""
    project.env_file.touch(mode=0o600)
    for name, value in secrets.items():
        if value:
            dotenv.set_key(project.env_file, name, value)
    project.env_file.chmod(0o600)
