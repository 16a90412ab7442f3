"""Answers free text, with the model where there is one, and from the best passage where there is not."""

from dataclasses import dataclass

from seekcat.agent.meter import Meter
from seekcat.bot.assistant.grounding import Evidence, Listener
from seekcat.bot.knowledge.embeddings import embedder_for
from seekcat.bot.knowledge.library import Library
from seekcat.domain.text import clip
from seekcat.errors import ModelError
from seekcat.locales import Translate
from seekcat.logs import log
from seekcat.store.catalog import Sighting
from seekcat.store.conversations import Serialised
from seekcat.watch import Run, Watch

MAX_QUESTION = 1_000


@dataclass(frozen=True)
class Answer:
    text: str
    checkpoint: Serialised | None = None
    """The conversation, with this turn in it."""
    handed_over: str | None = None


class Assistant:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.library = Library(watch, embedder_for(watch))

    def answer(self, person: str, t: Translate, question: str, about: Sighting | None, listener: Listener) -> Answer:
        if len(question) > MAX_QUESTION:
            return Answer(t("That is too long for me. Please ask in under {number} characters.", number=MAX_QUESTION))
        try:
            answer = self._by_model(person, t, question, about, listener)
        except ModelError as error:
            log.warning("Answering without the model. %s", error)
            answer = None
        return answer or Answer(self._by_passage(t, question, about))

    def _by_model(
        self, person: str, t: Translate, question: str, about: Sighting | None, listener: Listener
    ) -> Answer | None:
        model = self.watch.settings.model
        options = self.watch.settings.assistant
        if model is None:
            return None
        limits = model.model_copy(
            update={"deadline": options.deadline, "daily_tokens": options.daily_tokens_per_person}
        )
        meter = Meter(self.watch, Run("chat"), limits, purpose=f"chat:{person}")
        meter.check_budget()
        from seekcat.bot.assistant.conversation import converse

        text, evidence, checkpoint = converse(meter, self.library, person, question, about, listener)
        listener.on_step(meter.report())
        if not (text and evidence.supports(text)):
            listener.on_step("The model's answer is not backed by what it looked up, and is dropped.")
            return None
        return Answer(clip(text, 3_000) + _sources(t, text, evidence), checkpoint, evidence.handed_over)

    def _by_passage(self, t: Translate, question: str, about: Sighting | None) -> str:
        parts = []
        if about and about.animal.description:
            source = t("Source: {source}", source=t("the shelter's listing"))
            parts.append(f"{about.animal.name}: {clip(about.animal.description, 1_500)}\n\n{source}")
        for passage in self.library.search(question)[:1]:
            parts.append(f"{passage.text}\n\n{t('Source: {source}', source=passage.source)}")
        return "\n\n".join(parts) or t(
            "The shelter's documents do not say. To ask a person, send /human and your question."
        )


def _sources(t: Translate, text: str, evidence: Evidence) -> str:
    """Give the line that names an answer's sources, unless the answer does."""
    listing = t("the shelter's listing")
    sources = list(evidence.documents)
    if evidence.used_listing:
        sources.append(listing)
    if not (sources or evidence.handed_over):
        sources = evidence.recalled_documents() or [listing]
    if not sources or any(source in text for source in sources):
        return ""
    return "\n\n" + t("Source: {source}", source=", ".join(sources))
