"""Makes a brief without Airflow, and even without a settings file."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from seekcat.briefs.request import BriefRequest
from seekcat.domain.text import count
from seekcat.errors import SettingsError
from seekcat.logs import log
from seekcat.net.browser import find_chromium
from seekcat.settings import Model, Settings, load_settings, validate
from seekcat.settings.credentials import Credentials
from seekcat.settings.project import Project
from seekcat.watch import Run, Watch


def write_brief(request: BriefRequest, output: Path, model: str | None, base_url: str | None) -> bool:
    """Write the PDF to `output`, and return whether nothing failed."""
    if not _is_writable(output):
        raise SettingsError(f"{output} cannot be written. Give -o a file in a folder that you may write to.")
    with _open_watch(Project.at(Path.cwd()), model, base_url) as watch:
        find_chromium()
        from seekcat.briefs.builder import BriefBuilder  # Takes seconds, so mistakes are reported first.

        builder = BriefBuilder(watch, Run(f"brief__{datetime.now(UTC).isoformat()}"), request)
        brief = builder.build()
    try:
        output.write_bytes(brief.pdf)
    except OSError as error:
        raise SettingsError(f"{output} cannot be written: {error.strerror}.") from None
    for failure in brief.failures:
        log.error("%s", failure)
    log.info("Wrote %s, from %s. %s", output, count(brief.pages_read, "page"), builder.cost())
    return not brief.failures


def _is_writable(path: Path) -> bool:
    if path.is_dir() or not path.parent.is_dir():
        return False
    if path.exists():
        return os.access(path, os.W_OK)
    return os.access(path.parent, os.W_OK)


@contextmanager
def _open_watch(project: Project, model: str | None, base_url: str | None) -> Iterator[Watch]:
    credentials = Credentials.from_environment(project)
    with ExitStack() as stack:
        if project.settings_file.exists() or os.environ.get("SEEKCAT_CONFIG"):
            settings = load_settings(project.settings_file)
        else:  # Then this is no project's folder, and gets no store.
            settings = Settings.model_construct(shelters=[])
            folder = stack.enter_context(TemporaryDirectory())
            credentials = replace(credentials, database_url=f"sqlite:///{folder}/seekcat.db")
        if model == "none":
            settings = settings.model_copy(update={"model": None})
        elif model:
            chosen = validate(Model, {"name": model, "base_url": base_url}, "--model")
            settings = settings.model_copy(update={"model": chosen})
        watch = Watch.open(project, credentials, settings)
        with closing(watch.store):
            yield watch
