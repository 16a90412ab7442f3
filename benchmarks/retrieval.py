"""How often the right passage is found: python -m benchmarks.retrieval FOLDER_OF_FAQS"""

import shutil
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks import measuring
from benchmarks.watchers import write_settings
from seekcat.bot.knowledge.embeddings import LocalEmbedder
from seekcat.bot.knowledge.library import Library
from seekcat.settings.project import Project
from seekcat.watch import Watch


def score(search, file):
    questions = yaml.safe_load(file.read_text())
    found = {question: " ".join(passage.text for passage in search(question)).lower() for question in questions}
    right = [any(mark.lower() in found[question] for mark in marks) for question, marks in questions.items() if marks]
    declined = [not found[question] for question, marks in questions.items() if not marks]
    return f"{sum(right)} of {len(right)}", f"{sum(declined)} of {len(declined)}"


def main(faqs):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(faqs, Path(folder, "include/knowledge"), copy_function=shutil.copyfile)
        write_settings(Path(folder), ["https://shelter.example"])
        measuring.header("Retrieval", "Questions", "Right passage in the top three", "Unanswerable, and declined")
        for name, embedder in (("keywords and embeddings", LocalEmbedder()), ("keywords alone", None)):
            search = Library(Watch.open(Project.at(folder)), embedder).search
            for file in sorted(Path(__file__).parent.glob("questions/*.yaml")):
                measuring.row(name, file.stem, *score(search, file))


if __name__ == "__main__":
    main(sys.argv[1])
