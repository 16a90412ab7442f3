"""Keeps tokens, passwords and keys out of logs, errors and prompts."""

import re

_IN_ADDRESS = re.compile(
    r"(?i)((?:[?&;]|%26|%3F)[\w-]{0,20}(?:key|token|password|secret)(?:=|%3D))[^&\s\"'<>)]+"
    r"|(://[^/\s:@]*:)[^/\s]+(?=@)"
)
# Masking a shorter value would garble ordinary words, and thereby give it away.
_SHORTEST = 5
_secrets: set[str] = set()


def conceal(*values: str | None) -> None:
    _secrets.update(value for value in values if value and len(value) >= _SHORTEST)


def concealed() -> list[str]:
    return sorted(_secrets, key=len, reverse=True)


def redact(text: str) -> str:
    for secret in concealed():
        text = text.replace(secret, "***")
    return _IN_ADDRESS.sub(lambda found: f"{found[1] or found[2]}***", text)
