"""Every command and its options."""

import gc
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from seekcat.cli import subscribers, terminal
from seekcat.cli.adding import add
from seekcat.cli.brief import brief
from seekcat.domain.text import count
from seekcat.errors import SettingsError
from seekcat.logs import log

if TYPE_CHECKING:
    from seekcat.settings.project import Project
    from seekcat.watch import Watch

app = typer.Typer(
    help="Watches animal shelters and tells adopters about each new cat.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _project() -> "Project":
    from seekcat.settings.project import Project

    return Project.at(Path.cwd())


def _watch() -> "Watch":
    from seekcat.watch import Watch

    return Watch.open(_project())


@app.command()
def init(
    url: Annotated[str | None, Option(help="The shelter's listing. Given this, init asks nothing.")] = None,
    name: Annotated[str | None, Option(help="What to call the shelter.")] = None,
    telegram_token: Annotated[str | None, Option(help="From @BotFather.")] = None,
    chat_id: Annotated[str | None, Option(help="Without it, init waits for your first message.")] = None,
    email: Annotated[str | None, Option(help="Where to mail the cards.")] = None,
    smtp_url: Annotated[str | None, Option(help="smtp://USER:PASSWORD@HOST:587?from=you@example.org")] = None,
    model: Annotated[str | None, Option(help="provider:model, or none. Default: Claude on Bedrock.")] = None,
    region: Annotated[str | None, Option(help="The AWS region, for Bedrock.")] = None,
    base_url: Annotated[str | None, Option(help="For an OpenAI-compatible endpoint.")] = None,
    api_key: Annotated[str | None, Option(help="The model's API key.")] = None,
    timezone: Annotated[str | None, Option(help="Such as Europe/Berlin. Default: this machine's.")] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing settings file.")] = False,
) -> None:
    """Write the settings file and .env."""
    from seekcat.cli.init import set_up
    from seekcat.cli.init.answers import Answers

    answers = Answers(url, name, telegram_token, chat_id, email, smtp_url, model, region, base_url, api_key, timezone)
    set_up(_project(), answers, force=force)


app.command()(add)
app.add_typer(subscribers.app, name="subscribers")


@app.command()
def up(
    demo: Annotated[bool, Option("--demo", help="Watch a made-up shelter. The default with no settings.")] = False,
    port: Annotated[int, Option(min=1, max=65535)] = 8080,
    model: Annotated[str | None, Option(help="A model for the demo, as provider:model.")] = None,
) -> None:
    """Run Airflow, with its UI on loopback."""
    from seekcat.launcher.up import up

    project = _project()
    demo = demo or (
        project.settings_file == project.root / "include/seekcat.yaml" and not project.settings_file.exists()
    )
    if model and not demo:
        raise SettingsError(f"--model is for the demo. Set `model` in {project.settings_file}.")
    up(project, port, demo=demo, model=model)


@app.command()
def run(
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would be sent, and store nothing.")] = False,
    since: Annotated[str | None, Option(metavar="DATE", help="With --dry-run: play the archive back.")] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show the agent's prompts and replies.")] = False,
) -> None:
    """Check every shelter now, without Airflow. Exits with 0 only if nothing failed."""
    gc.disable()  # Importing makes many objects, and no garbage.
    from seekcat import pipeline
    from seekcat.pipeline import preview
    from seekcat.watch import Run

    gc.freeze()
    gc.enable()
    if since and not dry_run:
        raise SettingsError("--since goes with --dry-run. To repair history, backfill in Airflow.")
    if verbose:
        terminal.unfold()
    watch = _watch()
    this_run = Run(f"cli__{datetime.now(UTC).isoformat()}")
    if since:
        outcomes = preview.preview_since(watch, watch.settings.read_time(since))
    elif dry_run:
        outcomes = preview.preview_now(watch, this_run)
    else:
        outcomes = pipeline.run_all(watch, this_run)
    failed = False
    for outcome in outcomes:
        log.info("%s", outcome.summary)
        if outcome.failure:
            log.error("%s", outcome.failure)
        failed = failed or outcome.flawed or bool(outcome.failure)
    raise typer.Exit(failed)


@app.command("try")
def try_(
    shelter: Annotated[str, Argument(metavar="URL-OR-NAME")],
    as_json: Annotated[bool, Option("--json", help="Print an array of objects.")] = False,
    browser: Annotated[bool, Option("--browser", help="Draw the page with its JavaScript first.")] = False,
    header: Annotated[list[str] | None, Option(metavar="'NAME: VALUE'", help="Send this to the site.")] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show why these cards were taken for the list.")] = False,
) -> None:
    """Show what would be read from an address or a configured shelter. Stores nothing."""
    from seekcat.cli.trying import show

    show(_project(), shelter, as_json=as_json, browser=browser, verbose=verbose, headers=header or ())


@app.command()
def cats(
    words: Annotated[list[str] | None, Argument(help="Find these in the name, id, coat or description.")] = None,
    subscriber: Annotated[
        str | None, Option("--for", metavar="NAME", help="Who matches, and why others do not.")
    ] = None,
    shelter: Annotated[str | None, Option(metavar="NAME")] = None,
    sex: Annotated[Literal["female", "male"] | None, Option(case_sensitive=False)] = None,
    include_gone: Annotated[bool, Option("--all", help="Also those that are no longer listed.")] = False,
    as_json: Annotated[bool, Option("--json")] = False,
    as_csv: Annotated[bool, Option("--csv")] = False,
) -> None:
    """List or export the cats that are known, newest first."""
    from seekcat.cli import cats

    choice = cats.Choice(subscriber, shelter, sex, words or [], include_gone)
    watch = _watch()
    found = cats.rows(watch, choice)
    if as_json:
        cats.print_json(found)
    elif as_csv:
        cats.print_csv(found, choice)
    else:
        cats.print_table(found, choice, watch.clock.now())


@app.command()
def bot(only_if_on: Annotated[bool, Option(hidden=True)] = False) -> None:
    """Run the two-way Telegram bot."""
    from seekcat.bot.polling import Bot
    from seekcat.settings import load_settings

    while only_if_on and not load_settings(_project().settings_file).bot:
        time.sleep(10)
    Bot(_watch()).run()


@app.command()
def ask(
    question: str,
    trace: Annotated[bool, Option("--trace", help="Show each step.")] = False,
    fresh: Annotated[bool, Option("--new", help="Forget the earlier questions first.")] = False,
) -> None:
    """Ask the bot's assistant, in the terminal."""
    from seekcat.bot import terminal

    terminal.ask(_watch(), question, trace=trace, fresh=fresh)


app.command()(brief)


@app.command()
def doctor(
    send: Annotated[bool, Option("--send", help="Also send the operator a test card through each channel.")] = False,
) -> None:
    """Check every setting and connection. Makes one model call."""
    from seekcat.cli.doctor import examine

    raise typer.Exit(not examine(_project(), send=send))


@app.command()
def retry() -> None:
    """Try the refused messages again now, and the chats that had blocked the bot."""
    from seekcat.people import leaving
    from seekcat.store import attempts

    watch = _watch()
    with watch.store.writing() as db:
        log.info("%s will go out with the next run.", count(attempts.retry(db), "message"))
        if blocked := leaving.try_blocked_again(watch.members(db)):
            log.info("%s that had blocked the bot will be tried too.", count(blocked, "chat"))


@app.command()
def import_seen(
    file: Path,
    shelter: Annotated[str | None, Option(help="Whose ids these are, if you watch several.")] = None,
) -> None:
    """Take over a found_cat_ids.txt. Listed cats that it lacks are then announced."""
    from seekcat.cli.import_seen import read_ids, take_over

    ids = read_ids(file)
    watch = _watch()
    watch.sync()
    chosen = watch.shelters_called([shelter] if shelter else [])
    if len(chosen) != 1:
        raise SettingsError(f"You watch {len(chosen)} shelters. Say whose ids these are with --shelter NAME.")
    take_over(watch, next(iter(chosen)), ids)
    log.info("Imported %s. The next run announces the listed cats that are not among them.", count(len(ids), "id"))


@app.command(hidden=True)
def housekeeping() -> None:
    """Prune this Airflow's old runs and logs, daily. For `seekcat up` and Compose."""
    from seekcat.launcher.housekeeping import prune_daily

    prune_daily()
