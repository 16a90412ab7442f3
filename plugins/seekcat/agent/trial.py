"""One real tool call about a made-up cat, for `seekcat doctor`."""

from seekcat.agent.batches import Cat, NoteBatch
from seekcat.agent.meter import Meter
from seekcat.agent.notes import Note
from seekcat.domain.animals import Animal
from seekcat.errors import ModelError
from seekcat.settings import Model, ModelChoice
from seekcat.watch import Run, Watch


def try_model(watch: Watch, model: Model, choice: ModelChoice) -> str:
    """Returns the note that the model wrote."""
    from seekcat.agent.writer import Writer

    alone = model.model_copy(
        update={name: getattr(choice, name) for name in ModelChoice.model_fields} | {"fallbacks": []}
    )
    cat = Cat(Animal("trial", "1", "Pebble", age="2 years", description="Purrs at once, and likes boxes."))
    notes: list[Note | None] = []
    Writer(Meter(watch, Run("doctor"), alone), lambda _, note: notes.append(note)).write(
        NoteBatch("en", "", {"1": cat})
    )
    if not notes:
        raise ModelError(f"{choice.name} answers, but did not call its tool. Choose a model that supports tools.")
    return notes[0].text if notes[0] else "a note with a false quote"
