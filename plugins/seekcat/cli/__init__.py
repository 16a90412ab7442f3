"""The `seekcat` command. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import os
import sys

from seekcat.cli import terminal
from seekcat.cli.commands import app
from seekcat.errors import SeekcatError


def main() -> None:
    gc.set_threshold(50_000)  # The default spends a sixth of a run looking for cycles that are not there.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them opens every installed package.
    atexit.register(gc.freeze)  # Saves a last collection on the way out.
    terminal.attach()
    try:
        app(prog_name="seekcat")
    except SeekcatError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
