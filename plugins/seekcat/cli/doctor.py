"""`seekcat doctor`: tries every setting and connection for real, and sends nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

from croniter import croniter

import seekcat
from seekcat import logs
from seekcat.agent.trial import try_model
from seekcat.cli.trying import read_now
from seekcat.delivery.channels import smtp
from seekcat.delivery.channels.photos import Photos
from seekcat.delivery.channels.telegram_api import BotApi
from seekcat.delivery.channels.via_apprise import ViaApprise
from seekcat.delivery.rendering import Renderer, fields
from seekcat.domain.messages import Card, Notice
from seekcat.domain.text import count, some
from seekcat.errors import SeekcatError
from seekcat.launcher.demo import cats
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.crawl import crawl
from seekcat.settings import Shelter
from seekcat.settings.project import Project
from seekcat.store import reports
from seekcat.watch import Watch

Finding = tuple[bool, str]


def examine(project: Project) -> bool:
    log.info(
        "Seekcat %s from %s, with Airflow %s",
        seekcat.__version__,
        Path(seekcat.__file__).parent,
        version("apache-airflow"),
    )
    problems = 0
    for good, text in _findings(Watch.open(project)):
        log.info("%s %s", "✓" if good else "✗", text)
        problems += not good
    log.info("%s.", count(problems, "problem") if problems else "All is well")
    return not problems


def _findings(watch: Watch) -> Iterator[Finding]:
    yield True, f"Settings: {watch.project.settings_file}"
    yield _try("Store", partial(_store, watch))
    yield _try("Secrets", partial(_env_file, watch.project))
    yield _try("Templates", partial(_templates, watch.project))
    yield _try("Schedule", partial(_pace, watch))
    options, jobs = watch.settings.fetch, ((shelter.host, shelter) for shelter in watch.settings.shelters)
    yield from crawl(jobs, _shelter, delay=options.host_delay, timeout=options.timeout)
    yield (subscribers := _try("Subscribers", lambda: some([one.name for one in watch.subscribers]) or "none"))
    if subscribers[0]:
        yield from _channels(watch)
    if model := watch.settings.model:
        for choice in (model, *model.fallbacks):
            with logs.silenced():
                good, text = _try("Model", partial(try_model, watch, model, choice))
            yield good, f"{text} ({choice.name} wrote this through its tool)" if good else text
    else:
        yield True, "Model: none, so cards go out without a note"


def _try(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return True, f"{subject}: {check()}"
    except SeekcatError as error:
        return False, f"{subject}: {error}"


def _store(watch: Watch) -> str:
    with watch.store.writing() as db:  # To see that the store can be written to.
        failed = reports.deliveries(db, None, state="failed")
    if failed:
        reasons = some([*dict.fromkeys(f"{message.subscriber}: {message.error}" for message in failed)], 3, " ")
        raise SeekcatError(f"{count(len(failed), 'message')} stopped. {reasons} Once mended, run `seekcat retry`.")
    return watch.store.name


def _env_file(project: Project) -> str:
    if not project.env_file.exists():
        return "from the environment"
    if project.env_file.stat().st_mode & 0o077:
        raise SeekcatError(f"others can read {project.env_file}. Run: chmod 600 {project.env_file}")
    return str(project.env_file)


def _templates(project: Project) -> str:
    card, notice = fields(Card("new", cats.cat(0), "Shelter", "")), fields(Notice("summary", "Title"))
    samples = {
        "card.html.j2": card,
        "notice.html.j2": notice,
        "mail.html.j2": {"subject": "", "messages": [notice, card]},
    }
    for name, values in samples.items():
        Renderer(project).render_file(project.template(name), values)
    return "they render"


def _pace(watch: Watch) -> str:
    settings = watch.settings
    ticks = croniter(settings.schedule, settings.local_time(watch.clock.now()))
    gap = min(b - a for a, b in pairwise(ticks.get_next(datetime).timestamp() for _ in range(100)))
    [(host, number)] = Counter(shelter.host for shelter in settings.shelters).most_common(1)
    if (needed := number * settings.fetch.host_delay) > gap:
        raise SeekcatError(
            f"the {number} shelters on {host} take {needed:g} s at fetch.host_delay, but runs are {gap:g} s "
            "apart. Check less often, or lower the delay with the host's consent."
        )
    return settings.schedule


def _shelter(client: Client, shelter: Shelter) -> Finding:
    def read() -> str:
        listing = read_now(client, shelter)
        return f"{shelter.label}: {len(listing.animals)} listed, {listing.unreadable} unreadable"

    return _try("Shelter", read)


def _channels(watch: Watch) -> Iterator[Finding]:
    if chats := {one.name: one.telegram for one in watch.subscribers if one.telegram}:
        api = BotApi(watch.credentials)
        yield (bot := _try("Telegram", lambda: f"@{api.call('getMe')['username']}"))
        for name, chat in chats.items() if bot[0] else ():
            yield _try(f"Telegram chat of {name}", partial(_chat, api, chat))
    if any(one.email for one in watch.subscribers):
        yield _try("E-mail", partial(_mail_server, watch))
    for variable in sorted({name for one in watch.subscribers for name in one.apprise}):
        yield _try(f"Apprise {variable}", partial(_apprise, watch, variable))


def _apprise(watch: Watch, variable: str) -> str:
    return f"an address for {ViaApprise(variable, Renderer(watch.project), Photos()).service().service_name}"


def _chat(api: BotApi, chat: str) -> str:
    return str(api.call("getChat", chat_id=chat)["type"])


def _mail_server(watch: Watch) -> str:
    with smtp.connect(watch.credentials.smtp):
        return "the server accepts us"
