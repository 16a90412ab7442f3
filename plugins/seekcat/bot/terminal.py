"""`seekcat ask`: the bot's assistant, in the terminal."""

import sys

from seekcat.bot.assistant import Assistant
from seekcat.bot.assistant.listener import Listener
from seekcat.locales import translator
from seekcat.logs import printable
from seekcat.store import conversations
from seekcat.watch import Watch

PERSON = "terminal"


def ask(watch: Watch, question: str, *, trace: bool, fresh: bool) -> None:
    if fresh:
        with watch.store.writing() as db:
            conversations.forget(db, PERSON)
    streamed: list[str] = []

    def show(text: str) -> None:
        streamed.append(text)
        print(printable(text), end="", flush=True)

    def show_step(step: str) -> None:
        if trace:
            print("\n" * bool(streamed) + printable(step), file=sys.stderr, flush=True)

    answer = Assistant(watch).answer(PERSON, translator("en"), question, None, Listener(show, show_step))
    said = next(
        (tail for start in range(len(streamed)) if answer.text.startswith(tail := "".join(streamed[start:]).strip())),
        "",
    )
    show(answer.text[len(said) :].lstrip(" ") + "\n")
    if answer.handed_over:
        show("(In the terminal you are the operator, so nobody else was asked.)\n")
    if answer.checkpoint:
        with watch.store.writing() as db:
            conversations.save(db, PERSON, answer.checkpoint)
