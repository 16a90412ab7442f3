"""The store's tables. Times are seconds since the epoch. A change here needs a migration."""

from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)

from seekcat.domain.animals import Animal, Profile
from seekcat.domain.messages import Card, Message, Notice
from seekcat.domain.stays import Progress

metadata = MetaData()
Id = BigInteger().with_variant(Integer(), "sqlite")


class Json(TypeDecorator[Any]):
    """A typed value, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: Any) -> Any:
        return None if value is None else msgspec.json.decode(value, type=self.kind)


def _table(name: str, *parts: Any, **options: Any) -> Table:
    # The prefix lets the store share a database with something else.
    return Table(f"seekcat_{name}", metadata, *parts, **options)


def _partial(name: str, *columns: str, where: str) -> Index:
    return Index(f"seekcat_{name}", *columns, sqlite_where=text(where), postgresql_where=text(where))


shelters = _table(
    "shelters",
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("retired_at", Double),  # Since when it is no longer in the settings.
    Column("page_id", Id),  # The newest page, and when it was fetched.
    Column("page_at", Double),
    Column("conditions", Json(dict[str, str])),  # Headers that ask "has that page changed?"
    Column("conditions_recipe", Text),
    Column("fetch_failures", Integer, nullable=False, server_default="0"),
    Column("rest_until", Double, nullable=False, server_default="0"),
    Column("progress", Json(Progress)),
    Column("settled_under", Text),  # The fingerprint of the settings whose first listing has been judged.
)

checks = _table(
    "checks",
    Column("id", Id, primary_key=True),
    Column("shelter_id", Id, nullable=False),
    Column("run", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("page_id", Id),  # Outlives the page, which is pruned.
    Column("listing_id", Id),
    Column("error", Text),
    Column("todo", Text),  # "parse", then "diff", then null.
    Index("seekcat_checks_by_shelter", "shelter_id", "at"),
    Index("seekcat_checks_by_run", "run"),
    _partial("checks_todo", "todo", where="todo IS NOT NULL"),
)

pages = _table(
    "pages",
    Column("id", Id, primary_key=True),
    Column("shelter_id", Id, nullable=False),
    Column("digest", Text, nullable=False),
    Column("superseded_at", Double),
    Column("recipe", Text),  # With the next two: the cached result of parsing.
    Column("listing_id", Id),
    Column("error", Text),
    Column("gist", Text),  # Pages that differ only outside their cards share one.
    UniqueConstraint("shelter_id", "digest"),
    Index("seekcat_pages_by_gist", "gist"),
    Index("seekcat_pages_by_age", "superseded_at"),
    sqlite_autoincrement=True,  # Checks still hold the ids of pruned pages.
)

# Apart from `pages`, whose rows are rewritten.
bodies = _table(
    "bodies",
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("packed", LargeBinary, nullable=False),
)

listings = _table(
    "listings",
    Column("id", Id, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("packed", LargeBinary, nullable=False),
)

animals = _table(
    "animals",
    Column("key", Text, primary_key=True),
    Column("ref", Text, nullable=False),
    Column("search", Text, nullable=False),
    Column("facts", Json(Animal), nullable=False),
    Column("profile", Json(Profile)),
    Index("seekcat_animals_by_ref", "ref"),
)

changes = _table(
    "changes",
    Column("id", Id, primary_key=True),
    Column("animal", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("fact", Text, nullable=False),
    Column("before", Text),
    Column("after", Text),
    Index("seekcat_changes_by_animal", "animal"),
)

stays = _table(
    "stays",
    Column("shelter_id", Id, primary_key=True),
    Column("animal", Text, primary_key=True),
    Column("arrived_at", Double, primary_key=True),
    Column("counted_from", Double, nullable=False),
    Column("missing_since", Double),
    Column("blind_then", Double, nullable=False),
    Column("gone", Boolean, nullable=False),
    Column("gone_at", Double),
    Column("todo", Text),  # "judge" until it is decided whether this stay is news.
    Index("seekcat_stays_by_animal", "animal"),
    Index("seekcat_stays_by_time", "arrived_at"),
    _partial("stays_by_departure", "gone_at", where="gone_at IS NOT NULL"),
    _partial("stays_todo", "shelter_id", where="todo IS NOT NULL"),
    sqlite_with_rowid=False,
)

# Stays can be derived again. These are decisions, and stand.
arrivals = _table(
    "arrivals",
    Column("animal", Text, primary_key=True),
    Column("shelter_id", Id, primary_key=True),
    Column("telling", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("run", Text),  # Null when the arrival is not news.
    Column("todo", Text),  # "match" until its cards are queued; "release" when a reservation has ended.
    _partial("arrivals_by_run", "run", where="run IS NOT NULL"),
    _partial("arrivals_by_time", "at", where="run IS NOT NULL"),
    _partial("arrivals_todo", "todo", where="todo IS NOT NULL"),
    sqlite_with_rowid=False,
)

imported_ids = _table(
    "imported_ids",
    Column("shelter_id", Id, primary_key=True),
    Column("id", Text, primary_key=True),
)

events = _table(
    "events",
    Column("id", Id, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("shelter_id", Id),
    Column("notice", Json(Notice)),
    sqlite_autoincrement=True,  # The id of a handled event lives on in the outbox.
)

troubles = _table(
    "troubles",
    Column("subject", Text, primary_key=True),
    Column("failures", Integer, nullable=False),
    Column("cause", Text, nullable=False),
    Column("told", Boolean, nullable=False),
)

outbox = _table(
    "outbox",
    Column("id", Id, primary_key=True),
    Column("topic", Text, nullable=False),  # For a card: the animal and the nth telling.
    Column("subscriber", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("animal", Text),
    Column("content", Json(Message), nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("writer", Text),  # "agent" or "template". Null until the agent has had its one chance.
    Column("state", Text, nullable=False, server_default="pending"),  # Or "sent", "failed" or "digested".
    Column("bundle", Text),  # An e-mail's Message-ID.
    Column("claimed_until", Double, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("trouble", Text),  # The subject whose recovery makes a failed message worth another try.
    Column("run", Text),
    Column("sent_at", Double),
    Column("message_id", Text),
    Column("stale", Boolean),  # The animal has changed since the card was written.
    Column("shown", Json(Card)),  # The card after its latest edit.
    UniqueConstraint("topic", "subscriber", "channel"),
    UniqueConstraint("topic", "channel", "address"),
    Index("seekcat_outbox_by_state", "state", "id"),
    Index("seekcat_outbox_by_run", "run"),
    Index("seekcat_outbox_by_message", "message_id"),
    _partial("outbox_stale", "stale", where="stale IS NOT NULL"),
    Index("seekcat_outbox_by_animal", "animal"),
    Index("seekcat_outbox_by_kind", "kind", "queued_at"),
    sqlite_autoincrement=True,
)

paces = _table(
    "paces",
    Column("key", Text, primary_key=True),
    Column("free_at", Double, nullable=False),
)

forwardings = _table(
    "forwardings",
    Column("channel", Text, primary_key=True),
    Column("address", Text, primary_key=True),
    Column("moved_to", Text, nullable=False),
)

model_calls = _table(
    "model_calls",
    Column("id", Id, primary_key=True),
    Column("at", Double, nullable=False),
    Column("run", Text, nullable=False),
    Column("purpose", Text, nullable=False),  # "cards", "brief", or "chat:" and a person. Each has its own budget.
    Column("model", Text, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("dollars", Double),
    Index("seekcat_model_calls_by_time", "at"),
)

pauses = _table("pauses", Column("chat", Text, primary_key=True))

saved_cats = _table(
    "saved_cats",
    Column("person", Text, primary_key=True),
    Column("chat", Text, nullable=False),
    Column("animal", Text, primary_key=True),
    Column("told_gone", Boolean, nullable=False),
)

bot_updates = _table(
    "bot_updates",
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("chat", Text),  # Null once it is finished. The id stays for a while, to spot a repeat.
    Column("update", Json(dict[str, Any])),
    Column("replies", Json(list[dict[str, Any]])),  # Null until it is applied; then those still to send.
    _partial("bot_updates_open", "chat", where="chat IS NOT NULL"),
)

conversations = _table(
    "conversations",
    Column("person", Text, primary_key=True),
    Column("encoding", Text, nullable=False),
    Column("checkpoint", LargeBinary, nullable=False),
)

handovers = _table(
    "handovers",
    Column("id", Id, primary_key=True),
    Column("person", Text, nullable=False),
    Column("address", Text, nullable=False),
    sqlite_autoincrement=True,  # A late reply must not reach whoever asked next.
)

vectors = _table(
    "vectors",
    Column("digest", Text, primary_key=True),  # Of the embedding model and the passage.
    Column("vector", Json(list[float]), nullable=False),
)

briefs = _table(
    "briefs",
    Column("brief", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
