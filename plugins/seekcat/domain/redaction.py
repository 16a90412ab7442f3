"""Keeps tokens, passwords and keys out of logs, errors and prompts."""

import re

_IN_ADDRESS = re.compile(
    r"(?i)((?:[?&;]|%26|%3F)[\w-]{0,20}(?:key|token|password|secret)(?:=|%3D))[^&\s\"'<>)]+"  # ?authkey=SECRET
    r"|(://[^/\s:@]*:)[^/\s]+(?=@)"  # ://user:SECRET@
)
# Masking a shorter value would garble ordinary words, and thereby give it away.
_SHORTEST = 5
_secrets: set[str] = set()


def conceal(*values: str | None) -> None:
    """Have `redact` hide these secrets from now on."""
    for value in values:
        if value and len(value) >= _SHORTEST:
            _secrets.add(value)


def concealed() -> list[str]:
    """List the known secrets, longest first, as one may be part of another."""
    return sorted(_secrets, key=len, reverse=True)


def redact(text: str) -> str:
    """Hide the known secrets, and any key or password in a web address."""
    for secret in concealed():
        text = text.replace(secret, "***")
    return _IN_ADDRESS.sub(r"\1\2***", text)
