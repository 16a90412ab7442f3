"""From web addresses to a PDF summary. This module is light: the others need the `brief` extra."""

from importlib.util import find_spec

DAG_ID = "seekcat_brief"
_EXTRA_MODULES = ("font_source_sans_pro", "markdown_it", "playwright", "pylopdf_fonts_zh_cn", "trafilatura")


def is_installed() -> bool:
    return all(find_spec(name) for name in _EXTRA_MODULES)
