"""How to reach the store, the channels and the model."""

import os
import re
import socket
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote

from seekcat.domain import lazy_re
from seekcat.domain.redaction import conceal
from seekcat.errors import SettingsError
from seekcat.settings.project import Project

_SECRET_VARIABLE = lazy_re.compile(r"(TOKEN|SECRET|PASSWORD|_KEY|_KEY_ID|TOKEN_BEDROCK)$")
_SHORTEST_SECRET = 8  # A shorter value under such a name is more likely a switch, such as "false".
_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
# Not urlsplit, because people paste a password as it is, whatever characters it has.
_SMTP_URL = re.compile(
    r"(?P<scheme>smtps?|smtp\+plain)://(?:(?P<login>.*?)@)??(?P<host>[\w.-]+|\[[\da-f:.]+\])"
    r"(?::(?P<port>\d{1,5}))?/?(?:\?(?P<query>\w+=[^@]*|(?:[^@]*&)?from=.*))?",
    re.IGNORECASE,
)
_ESCAPED_SYMBOL = re.compile(
    r"%(?:2[\da-f]|3[a-f]|40|5[b-f]|60|7[b-e])|%[c-f][\da-f](?:%[89ab][\da-f])+", re.IGNORECASE
)


@dataclass(frozen=True, repr=False)
class SmtpServer:
    scheme: str
    """smtp uses STARTTLS, smtps uses TLS from the start, and smtp+plain uses neither."""
    host: str
    port: int
    user: str | None
    password: str | None
    sender: str | None
    other_password: str | None = None
    """The less likely reading of a password with a %, which may or may not be percent-encoded."""

    def __post_init__(self) -> None:
        conceal(self.password, self.other_password)

    @property
    def passwords(self) -> list[str]:
        if self.other_password:
            return [self.password or "", self.other_password]
        return [self.password or ""]

    @property
    def sender_address(self) -> str:
        """Whom mail is from. A relay that wants no login gets this machine's name, as it does from cron."""
        return self.sender or self.user or f"seekcat@{socket.getfqdn()}"

    @property
    def problem(self) -> str | None:
        """Say why no mail can be sent, whatever the server would answer."""
        if "@" in self.sender_address:
            return None
        return (
            "The mail login is no address, so a sender must be named. End SEEKCAT_SMTP_URL with "
            "?from=you@example.org, or set from_email in the Connection. It must be one that the provider has verified."
        )

    @classmethod
    def from_url(cls, url: str) -> "SmtpServer":
        parts = _SMTP_URL.fullmatch(url.strip())
        if not parts or int(parts["port"] or 0) > 65_535:
            # Worded so that redaction, which hides whatever looks like a password in an address, leaves it whole.
            raise SettingsError(
                "SEEKCAT_SMTP_URL must look like smtp://LOGIN@HOST:587?from=you@example.org, where LOGIN is "
                "USER:PASSWORD. For port 465, start it with smtps:// instead."
            )
        scheme = parts["scheme"].lower()
        port = int(parts["port"] or _SMTP_PORTS[scheme])
        user, _, written = (parts["login"] or "").partition(":")
        password, other_password = _readings(written)
        query = parse_qs((parts["query"] or "").replace("+", "%2B"))  # In an e-mail address, a plus is no space.
        sender = query["from"][0] if "from" in query else None
        return cls(scheme, parts["host"].strip("[]"), port, unquote(user) or None, password, sender, other_password)


def _readings(written: str) -> tuple[str | None, str | None]:
    """Give what a password in an address most likely means, and what else it could."""
    decoded = unquote(written)
    if decoded == written or "\ufffd" in decoded:
        return written or None, None
    if "%" in _ESCAPED_SYMBOL.sub("", written):  # No encoder leaves a % bare, or escapes a letter.
        return written, decoded
    return decoded, written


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
        if self.telegram_token:
            _bot_id, _, secret_part = self.telegram_token.partition(":")
            conceal(self.telegram_token, secret_part)
        for name, value in self.bedrock.items():
            if name.startswith("aws_"):
                conceal(value)

    @classmethod
    def from_environment(cls, project: Project) -> "Credentials":
        """Read the environment and the project's .env, and have every secret there hidden from now on."""
        project.load_env_file()
        for name, value in os.environ.items():
            if _SECRET_VARIABLE.search(name) and len(value) >= _SHORTEST_SECRET:
                conceal(value)
        smtp_url = _variable("SEEKCAT_SMTP_URL")
        return cls(
            database_url=project.database_url(),
            telegram_token=_variable("TELEGRAM_BOT_TOKEN"),
            telegram_chat=_variable("TELEGRAM_CHAT_ID"),
            telegram_api=_variable("TELEGRAM_API_URL") or cls.telegram_api,
            smtp=SmtpServer.from_url(smtp_url) if smtp_url else None,
        )


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None
