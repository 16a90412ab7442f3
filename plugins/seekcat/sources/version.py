"""Names the code that decides a parse. An upgrade from git may leave the version number as it was."""

import hashlib
from functools import cache
from pathlib import Path

from seekcat.domain import lazy_re
from seekcat.settings import Shelter

_PACKAGE = Path(__file__).parent.parent
# Good for code as ruff formats it, which a test holds it to. Python's own tokenizer would add 0.3 s to each run.
_REMARK = lazy_re.compile(rb'\n *(?:#.*|"""(?:[^"]++|"(?!"")|(?!))*+"""|(?=\n))| {2}# .*')


def parser_version(shelter: Shelter) -> str:
    """Names the parser's code and the shelter's settings. A page is read again when either has changed."""
    return f"{_code_hash()}/{shelter.fingerprint}"


def parser_files() -> list[Path]:
    return sorted([*_PACKAGE.glob("sources/*.py"), *_PACKAGE.glob("domain/*.py"), _PACKAGE / "net/controls.py"])


def without_remarks(code: bytes) -> bytes:
    """Drops comments, docstrings and empty lines."""
    return _REMARK.sub(b"", b"\n" + code)


@cache
def _code_hash() -> str:
    return hashlib.sha256(without_remarks(b"\n".join(map(Path.read_bytes, parser_files())))).hexdigest()[:12]
