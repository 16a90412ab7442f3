"""`seekcat init`: the first set-up, from questions or from flags."""

import json
import os
import time
from dataclasses import dataclass, replace

import dotenv
import typer
import yaml

from seekcat.cli.trying import combined, look_at
from seekcat.delivery.channels.telegram_api import BotApi
from seekcat.domain.text import count, one_line
from seekcat.errors import SeekcatError, SettingsError
from seekcat.logs import log
from seekcat.settings import Settings, Shelter, validate
from seekcat.settings.credentials import Credentials, SmtpServer
from seekcat.settings.editing import entries
from seekcat.settings.project import Project, write_private
from seekcat.settings.schema import Fetch

CLAUDE = "anthropic.claude-haiku-4-5-20251001-v1:0"
CHAT_WAIT = 300
_HEADER = "# Seekcat's settings. docs/settings.md lists them all. Secrets belong in .env.\n"


@dataclass
class Answers:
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
    if project.settings_file.exists() and not force:
        raise SettingsError(f"{project.settings_file} exists. Edit it, or replace it with --force.")
    known = Credentials.from_environment(project)
    answers.telegram_token = answers.telegram_token or known.telegram_token
    answers.chat_id = answers.chat_id or known.telegram_chat
    answers.region = answers.region or os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    secrets: dict[str, str | None] = {}
    if answers.url:
        shelters = _look_at(answers.url)
    else:
        shelters = _ask_for_shelter(answers)
        _ask_for_channels(answers)
        secrets = _ask_for_model(answers)
    if answers.smtp_url:
        SmtpServer.from_url(answers.smtp_url)
    if answers.telegram_token and not answers.chat_id:
        answers.chat_id = _wait_for_chat(replace(known, telegram_token=answers.telegram_token))

    model = _model(answers)
    routes = _given(telegram=answers.chat_id, email=answers.email) or {"log": True}
    settings = _given(
        shelters=entries(shelters, answers.name),
        subscribers=[{"name": "Home"} | routes],
        model=model,
    )
    validate(Settings, settings, "Your answers")
    provider = str(model["name"]).partition(":")[0] if model else ""
    key_variable = "AWS_BEARER_TOKEN_BEDROCK" if provider.startswith("bedrock") else f"{provider.upper()}_API_KEY"
    secrets |= {"TELEGRAM_BOT_TOKEN": answers.telegram_token, "SEEKCAT_SMTP_URL": answers.smtp_url}
    _write_secrets(project, secrets | ({key_variable: answers.api_key} if model else {}))
    write_private(
        project.settings_file,
        _HEADER + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=1_000),
    )
    log.info("Wrote %s and %s.", project.settings_file, project.env_file)
    if "log" in routes:
        log.info("With no Telegram chat or e-mail address, the cards go to the task log.")
    log.info("Next: `seekcat doctor` checks everything, and `seekcat up` (or `make run`) starts watching.")


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value}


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
    return [one.shelter for one in found]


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
    """Returns any further secrets."""
    if not answers.model and not typer.confirm("Have Claude on Bedrock write a note on each card?", default=True):
        answers.model = _ask("Another model, as provider:model", "none")
    if answers.model == "none":
        return {}
    if answers.model and not answers.model.startswith("bedrock"):
        answers.base_url = _ask("Its base URL (Enter for the provider's own)", answers.base_url)
        answers.api_key = _ask("Its API key (Enter for none)", answers.api_key, secret=True)
        return {}
    answers.region = _ask("AWS region", answers.region or "us-east-1")
    answers.api_key = _ask("Bedrock API key (Enter to use AWS credentials)", answers.api_key, secret=True)
    if answers.api_key or not (key_id := _ask("AWS access key id (Enter to use this machine's)")):
        return {}
    return {"AWS_ACCESS_KEY_ID": key_id, "AWS_SECRET_ACCESS_KEY": _ask("AWS secret access key", secret=True)}


def _model(answers: Answers) -> dict[str, object] | None:
    if answers.model == "none":
        return None
    region = answers.region or "us-east-1"
    profile = region[:2] if region.startswith(("us-", "eu-")) else "global"
    name = answers.model or f"bedrock:{profile}.{CLAUDE}"
    return _given(name=name, region=name.startswith("bedrock") and region, base_url=answers.base_url)


def _wait_for_chat(credentials: Credentials) -> str:
    api = BotApi(credentials)
    log.info("Open https://t.me/%s and press Start. Waiting for your message.", api.call("getMe")["username"])
    deadline = time.monotonic() + CHAT_WAIT
    while time.monotonic() < deadline:
        # A negative offset gives the newest message, whatever strangers may have sent before.
        for update in api.call("getUpdates", offset=-1, timeout=25, allowed_updates=json.dumps(["message"])):
            if chat := update.get("message", {}).get("chat"):
                log.info(
                    "Cards will go to %s (chat %s).",
                    one_line(chat.get("title") or chat.get("first_name", "")),
                    chat["id"],
                )
                return str(chat["id"])
    raise SettingsError("No message came. Run init again, or give --chat-id.")


def _write_secrets(project: Project, secrets: dict[str, str | None]) -> None:
    """Keeps whatever else is in .env."""
    project.env_file.touch(mode=0o600)
    for name, value in secrets.items():
        if value:
            dotenv.set_key(project.env_file, name, value)
    project.env_file.chmod(0o600)
