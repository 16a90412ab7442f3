"""Keeps tokens, passwords and keys out of logs, errors and prompts."""

from seekcat.domain import lazy_re

_SECRET_NAME = (
    r"(?:[\w-]{0,20}(?:key|token|password|passwd|passcode|pwd|secret|signature|credential|access_?code)"
    r"|(?:[\w-]{0,20}[_-])?(?:pass|pw|pin|auth|access|sig|jwt))"
)
_SECRET_PARAMETER = lazy_re.compile(rf"(?i)[?&]({_SECRET_NAME}=[^&#]+)")
_IN_ADDRESS = lazy_re.compile(
    rf"(?i)((?:[?&;]|%26|%3F){_SECRET_NAME}(?:=|%3D))[^&\s\"'<>)]+"  # ?authkey=SECRET
    r"|(://[^/\s:@]*:)[^/\s]+(?=@)"  # ://user:SECRET@
    r"|(https?://)[^/\s:@?#]+(?=@)"  # https://SECRET@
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
    return _IN_ADDRESS.sub(r"\1\2\3***", text)


def secret_parameters(url: str) -> list[str]:
    """List the keys and passwords in an address's query, each as name=value."""
    return _SECRET_PARAMETER.findall(url)
