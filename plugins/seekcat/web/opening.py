"""The pages' own Watch, kept between requests."""

import time
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from airflow.configuration import conf
from fastapi import Depends

from seekcat.operators.connections import ConnectionIds, with_connections
from seekcat.settings import Settings, load_settings
from seekcat.settings.credentials import Credentials
from seekcat.settings.project import Project
from seekcat.store import Store
from seekcat.watch import Watch

_store = lru_cache(maxsize=1)(Store)


def open_watch() -> Watch:
    project = Project.at(Path(conf.get_mandatory_value("core", "dags_folder")).parent)
    changed = project.settings_file.stat().st_mtime_ns if project.settings_file.exists() else 0
    return _watch(project, changed, int(time.time() / 60))  # Each minute, for a changed Connection.


@lru_cache(maxsize=1)
def _settings(project: Project, changed: int) -> Settings:
    return load_settings(project.settings_file)


@lru_cache(maxsize=1)
def _watch(project: Project, changed: int, minute: int) -> Watch:
    settings = _settings(project, changed)
    credentials = with_connections(Credentials.from_environment(project), ConnectionIds(), sending=False)
    watch = Watch(project, settings, credentials, _store(credentials.database_url))
    watch.register_shelters()
    return watch


OpenWatch = Annotated[Watch, Depends(open_watch)]
