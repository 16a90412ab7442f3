"""Keeps the index in step with include/knowledge/ and the pages named in the settings."""

import hashlib
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from seekcat.bot.knowledge import documents, glossary
from seekcat.bot.knowledge.documents import Passage
from seekcat.bot.knowledge.index import Embedder, Index, pieces
from seekcat.domain.redaction import redact
from seekcat.errors import SeekcatError
from seekcat.logs import log
from seekcat.net.client import MAX_BYTES, Client, Page
from seekcat.store import passages
from seekcat.watch import Watch

PAGES_EVERY = 3_600
MAX_PASSAGES = 3_000


class Library:
    def __init__(self, watch: Watch, embedder: Embedder | None) -> None:
        self._watch, self._embedder = watch, embedder
        self._lock = threading.Lock()
        self._pages: dict[str, Page] = {}
        self._pages_at = -float("inf")
        self._state: object = None
        self._index: Index | None = None

    def search(self, question: str) -> list[Passage]:
        index, question = self.refresh(), glossary.expand(question)
        usable = index.has_vectors and self._embedder and self._embedder.understands(question)
        vectors = self._embed([question]) if usable else None
        return index.search(question, vectors[0] if vectors else None)

    def refresh(self) -> Index:
        """While one thread indexes, the others use what there is."""
        if self._lock.acquire(blocking=self._index is None):
            try:
                self._fetch_pages()
                folder = self._watch.project.settings_file.parent / "knowledge"
                files = sorted(
                    path
                    for path in folder.rglob("[!.]*")
                    if path.suffix.lower() in documents.SUFFIXES and path.is_file()
                )
                state = ([(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files], dict(self._pages))
                if state != self._state:
                    found = list(self._passages(folder, files))
                    if found[MAX_PASSAGES:]:
                        log.warning("The knowledge base has over %d passages. The rest are left out.", MAX_PASSAGES)
                    self._index, self._state = Index(found[:MAX_PASSAGES], self._vectors(found[:MAX_PASSAGES])), state
            finally:
                self._lock.release()
        assert self._index
        return self._index

    def _fetch_pages(self) -> None:
        if (now := self._watch.clock.now()) - self._pages_at < PAGES_EVERY:
            return
        self._pages_at = now
        for url in self._watch.settings.assistant.pages:
            try:
                with Client(urlsplit(url).hostname or "", timeout=10) as client:
                    self._pages[url] = client.page(url)
            except SeekcatError as error:
                log.warning("The knowledge page %s cannot be read: %s.", url, error)

    def _passages(self, folder: Path, files: list[Path]) -> Iterator[Passage]:
        origins: list[Path | str] = [*files, *self._pages]
        for origin in origins:
            try:
                if isinstance(origin, Path):
                    yield from documents.passages(str(origin.relative_to(folder)), _as_page(origin))
                else:
                    yield from documents.passages(redact(origin), self._pages[origin])
            except (SeekcatError, OSError) as error:
                log.warning("%s is left out of the knowledge base: %s.", origin, error)

    def _vectors(self, found: list[Passage]) -> dict[str, list[float]] | None:
        """Only new texts are embedded."""
        if not (self._embedder and found):
            return None
        texts = (piece for passage in found for piece in pieces(passage))
        digests = {text: hashlib.sha256(f"{self._embedder.name} {text}".encode()).hexdigest() for text in texts}
        with self._watch.store.reading() as db:
            known = passages.known_vectors(db)
        if new := [text for text, digest in digests.items() if digest not in known]:
            if not (fresh := self._embed(new)):
                return None
            known |= zip(map(digests.__getitem__, new), fresh, strict=True)
            with self._watch.store.writing() as db:
                passages.replace_vectors(db, {digest: known[digest] for digest in digests.values()})
        return {text: known[digest] for text, digest in digests.items()}

    def _embed(self, texts: list[str]) -> list[list[float]] | None:
        assert self._embedder
        try:
            return self._embedder.embed(texts)
        except Exception as error:  # Each provider has its own.
            log.warning("Searching by keywords alone, because %s failed: %s", self._embedder.name, error)
            return None


def _as_page(path: Path) -> Page:
    if path.stat().st_size > MAX_BYTES:
        raise SeekcatError(f"it is larger than {MAX_BYTES // 10**6} MB")
    return Page("", documents.SUFFIXES[path.suffix.lower()], path.read_bytes())
