"""What the model is shown: the facts and a trimmed description, never a page or an address."""

import json
from pathlib import Path

import yaml
from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate

from seekcat.agent.batches import NoteBatch
from seekcat.domain.animals import Animal
from seekcat.domain.redaction import redact
from seekcat.domain.text import clip
from seekcat.errors import SettingsError

# Whether a cat suits a home is often told last, so wishes get more of the text.
SHORT_DESCRIPTION, LONG_DESCRIPTION = 500, 2_000
_FACTS = ("name", "sex", "breed", "age", "birthday", "color", "fee", "reserved")
_TAGS = ("good_with_cats", "good_with_dogs", "good_with_children")


def messages_for(batch: NoteBatch, path: Path) -> list[BaseMessage]:
    cats = "\n".join(
        describe(cat.animal, LONG_DESCRIPTION if batch.wishes else SHORT_DESCRIPTION) for cat in batch.cats.values()
    )
    try:
        turns = [turn for item in yaml.safe_load(path.read_bytes()) for turn in item.items()]
        template = ChatPromptTemplate(turns)
        if "cats" not in template.input_variables:
            raise ValueError("it never uses {cats}")
        return template.format_messages(cats=cats, language=batch.language, wishes=batch.wishes or "none given")
    except (OSError, yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise SettingsError(
            f'{path} is not a usable prompt ({error}). It must be a list of "system:", "human:" and "ai:" '
            "texts, which may use {cats}, {language} and {wishes}."
        ) from None


def describe(animal: Animal, length: int, **more: object) -> str:
    stated = {name: value for name in _FACTS + _TAGS if (value := getattr(animal, name)) is not None}
    facts = {name: clip(value, 100) if isinstance(value, str) else value for name, value in stated.items()}
    about = {"description": clip(redact(animal.description), length)} if animal.description and length else {}
    return json.dumps({"cat_id": animal.id} | facts | about | more, ensure_ascii=False)
