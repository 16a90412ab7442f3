"""How to reach the store, the channels and the model."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from seekcat.domain.redaction import conceal
from seekcat.errors import SettingsError
from seekcat.settings.project import Project

_SECRET_VARIABLE = re.compile(r"(TOKEN|SECRET|PASSWORD|_KEY|_KEY_ID|TOKEN_BEDROCK)$")
_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


@dataclass(frozen=True, repr=False)
class SmtpServer:
    scheme: str
    """smtp uses STARTTLS, smtps uses TLS from the start, and smtp+plain uses neither."""
    host: str
    port: int
    user: str | None
    password: str | None
    sender: str | None

    def __post_init__(self) -> None:
        conceal(self.password)

    @classmethod
    def from_url(cls, url: str) -> "SmtpServer":
        try:
            parts = urlsplit(url)
            port = parts.port or _SMTP_PORTS[parts.scheme]
            if not parts.hostname or parts.scheme not in _SMTP_PORTS:
                raise ValueError
        except (KeyError, ValueError):
            raise SettingsError(
                "SEEKCAT_SMTP_URL must look like smtp://user:password@host:587?from=you@example.org, or "
                "smtps:// for port 465. Percent-encode any / ? # in the password."
            ) from None
        user, password = (unquote(part) if part else None for part in (parts.username, parts.password))
        sender = parse_qs(parts.query.replace("+", "%2B")).get("from", [None])[0]
        return cls(parts.scheme, parts.hostname, port, user, password, sender)


@dataclass(frozen=True, repr=False)
class Credentials:
    database_url: str
    telegram_token: str | None = None
    telegram_chat: str | None = None
    telegram_api: str = "https://api.telegram.org"
    smtp: SmtpServer | None = None
    bedrock: dict[str, str] = field(default_factory=dict)
    """Arguments for langchain-aws. Without them it uses AWS's own variables and files."""

    def __post_init__(self) -> None:
        conceal(self.telegram_token, (self.telegram_token or "").partition(":")[2])
        conceal(*(value for name, value in self.bedrock.items() if name.startswith("aws_")))

    @classmethod
    def from_environment(cls, project: Project) -> "Credentials":
        project.load_env_file()
        conceal(*(value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name) and len(value) > 7))

        def variable(name: str) -> str | None:
            return os.environ.get(name, "").strip() or None

        smtp_url = variable("SEEKCAT_SMTP_URL")
        return cls(
            database_url=variable("SEEKCAT_DATABASE_URL") or f"sqlite:///{project.home / 'seekcat.db'}",
            telegram_token=variable("TELEGRAM_BOT_TOKEN"),
            telegram_chat=variable("TELEGRAM_CHAT_ID"),
            telegram_api=variable("TELEGRAM_API_URL") or cls.telegram_api,
            smtp=SmtpServer.from_url(smtp_url) if smtp_url else None,
        )
