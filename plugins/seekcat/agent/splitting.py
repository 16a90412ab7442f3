"""Splits long texts for models and for search."""

from collections.abc import Callable

from langchain_text_splitters import RecursiveCharacterTextSplitter

# Best first. The last one cuts between any two characters.
_BREAKS = ["\n\n", "\n", ". ", "。", " ", ""]


def split_text(text: str, max_size: int, size_of: Callable[[str], int] = len) -> list[str]:
    """Split at the most natural breaks that keep each part within `max_size`. Joined, the parts are the text."""
    splitter = RecursiveCharacterTextSplitter(
        _BREAKS,
        keep_separator="end",
        chunk_size=max_size,
        chunk_overlap=0,
        length_function=size_of,
        strip_whitespace=False,
    )
    return splitter.split_text(text)
