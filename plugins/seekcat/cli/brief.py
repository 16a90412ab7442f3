"""The options of `seekcat brief`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from seekcat import briefs
from seekcat.errors import SettingsError


def brief(
    urls: Annotated[list[str], Argument(metavar="URL")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Where to write the PDF.")],
    focus: Annotated[str, Option(help="What you most want to know.")] = "",
    language: Annotated[str, Option(help="A code or a name, such as zh or Spanish.")] = "en",
    follow: Annotated[bool, Option(help="Also read a few linked pages of the same site.")] = True,
    quick: Annotated[bool, Option("--quick", help="A summary of each page, with no polishing.")] = False,
    model: Annotated[str | None, Option(help="provider:model, or none. Default: the settings' model.")] = None,
    base_url: Annotated[str | None, Option(help="With --model, for an OpenAI-compatible endpoint.")] = None,
) -> None:
    """Summarise web pages in a PDF. Exits with 0 only if nothing failed."""
    if not briefs.is_installed():
        raise SettingsError("Briefs are an extra. Install it with: pip install 'seekcat[brief]'")
    if base_url and not model:
        raise SettingsError("--base-url goes with --model. Add that, or set model.base_url in the settings.")
    from seekcat.briefs.request import BriefRequest
    from seekcat.briefs.standalone import write_brief
    from seekcat.settings import validate

    given = {"urls": urls, "focus": focus, "language": language, "follow": follow, "quick": quick}
    request = validate(BriefRequest, given, "")
    succeeded = write_brief(request, output, model, base_url)
    if not succeeded:
        raise typer.Exit(1)
