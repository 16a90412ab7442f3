"""The store's tables. Times are seconds since the epoch. A change here needs a migration."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    event,
    text,
)

from seekcat.domain.animals import Animal, Profile
from seekcat.domain.coverage import Coverage
from seekcat.domain.messages import Card, Message
from seekcat.domain.stays import HistoryState

metadata = MetaData()
Id = BigInteger().with_variant(Integer(), "sqlite")


class Json(TypeDecorator[Any]):
    """A typed value, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind
        self._decode: Callable[[str], Any] = msgspec.json.Decoder(kind).decode

    def process_bind_param(self, value: Any, dialect: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: Any) -> Any:
        return None if value is None else self._decode(value)


class SharedJson(Json):
    """For a value that many rows in a run hold alike, as a card is for all its readers. They share one object."""

    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self._decode = lru_cache(maxsize=256)(self._decode)


def _table(name: str, *parts: Any, **options: Any) -> Table:
    # The prefix lets the store share a database with something else.
    return Table(f"seekcat_{name}", metadata, *parts, **options)


def _partial(name: str, *columns: str, where: str) -> Index:
    index = Index(f"seekcat_{name}", *columns, sqlite_where=text(where))

    @event.listens_for(index, "before_create")
    def tell_postgresql(*_: Any, **__: Any) -> None:
        """Not sooner, because naming its dialect imports it."""
        index.dialect_options["postgresql"]["where"] = text(where)

    return index


def _reference(name: str, table: str, *, primary_key: bool = False, nullable: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(f"seekcat_{table}.id"), primary_key=primary_key, nullable=nullable)


clock = _table(
    "clock",
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("latest", Double, nullable=False),  # The latest time that any writer has seen.
)

marks = _table(
    "marks",
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Shelters, and what was fetched from them.

shelters = _table(
    "shelters",
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False),  # A digest of the address.
    Column("name", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("settings", Json(dict[str, Any])),
    Column("in_file", Json(dict[str, Any])),  # Its entry in the settings file, as it was last synced.
    Column("former_names", Json(list[str])),
    Column("hold", Text),  # "paused" or "removed".
    Column("removed_at", Double),  # Since when it is no longer watched.
    Column("page_id", Id),  # The newest page, and when it was fetched.
    Column("page_at", Double),
    Column("conditions", Json(dict[str, Any])),  # What tells the next fetch whether that page has changed.
    Column("conditions_version", Text),  # The parser version that they were kept under.
    Column("rest_until", Double, nullable=False, server_default="0"),
    Column("history", Json(HistoryState)),
    Column("checkpoint_at", Double),
    Column("judged_under", Text),  # The fingerprint of the settings whose first listing has been judged.
    Column("summary_due", Boolean, nullable=False, server_default=text("false")),
)

checks = _table(
    "checks",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("run", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("page_id", Id),  # Outlives the page, which is pruned first.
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
    _reference("shelter_id", "shelters"),
    Column("digest", Text, nullable=False),
    Column("superseded_at", Double),
    Column("parser_version", Text),  # With the next two: the cached result of parsing.
    Column("listing_id", Id),
    Column("error", Text),
    UniqueConstraint("shelter_id", "digest"),
    Index("seekcat_pages_by_age", "superseded_at"),
    sqlite_autoincrement=True,  # Checks still hold the ids of pruned pages.
)

# Apart from `pages`, whose rows are rewritten.
bodies = _table(
    "bodies",
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("packed", LargeBinary, nullable=False),
    Column("base_id", Id),  # The page that it is packed against, if any.
    Column("drifts", Integer, nullable=False, server_default="0"),  # Counts the pages that were far from their base.
    _partial("bodies_by_base", "base_id", where="base_id IS NOT NULL"),
)

readings = _table(
    "readings",
    _reference("shelter_id", "shelters", primary_key=True),
    Column("parser_version", Text, nullable=False),
    Column("packed", LargeBinary, nullable=False),
)

listings = _table(
    "listings",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("digest", Text, nullable=False),
    Column("entry_ids", LargeBinary, nullable=False),
    Column("unreadable", Integer, nullable=False),
    Column("trusted_ids", Boolean, nullable=False),
    Column("coverage", Json(Coverage)),
    UniqueConstraint("shelter_id", "digest"),
    sqlite_autoincrement=True,
)

# Cats.

cats = _table(
    "cats",
    Column("id", Id, primary_key=True),
    Column("ref", Text, nullable=False, unique=True),  # Its name in buttons and addresses.
)

entries = _table(
    "entries",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("digest", BigInteger, nullable=False),
    Column("source_id", Text, nullable=False),  # The id that the shelter gives.
    Column("facts", Json(Animal), nullable=False),
    _reference("cat_id", "cats", nullable=True),  # A decision, which stands when the history is derived again.
    UniqueConstraint("shelter_id", "digest"),
    Index("seekcat_entries_by_source_id", "shelter_id", "source_id"),
    sqlite_autoincrement=True,
)

# What each shelter says of each of its cats now, or said last. Without a rowid, SQLite would give each long row a page.
shelter_cats = _table(
    "shelter_cats",
    _reference("cat_id", "cats", primary_key=True),
    _reference("shelter_id", "shelters", primary_key=True),
    _reference("entry_id", "entries"),
    Column("matching_key", Text, nullable=False),
    Column("search", Text, nullable=False),
    Column("intake_date", Text),
    Column("profile", Json(Profile)),  # Null until it has been read.
    Column("profile_reads", Integer, nullable=False, server_default="0"),
    Column("profile_due_at", Double),
    Column("match_at", Double),  # When it is next to be judged by the filters: at once, or at some age.
    Column("is_held", Boolean, nullable=False, server_default=text("false")),  # Cards have waited for the profile.
    Column("judged_facts", Json(Animal)),  # As they were last judged, if they have changed since.
    _partial("shelter_cats_by_intake", "intake_date", where="intake_date IS NOT NULL"),
    _partial("shelter_cats_to_read", "profile_due_at", where="profile_due_at IS NOT NULL"),
    _partial("shelter_cats_to_match", "match_at", where="match_at IS NOT NULL"),
    Index("seekcat_shelter_cats_by_key", "matching_key"),
    Index("seekcat_shelter_cats_by_entry", "entry_id"),
)

changes = _table(
    "changes",
    Column("id", Id, primary_key=True),
    _reference("cat_id", "cats"),
    Column("at", Double, nullable=False),
    Column("fact", Text, nullable=False),
    Column("before", Text),
    Column("after", Text),
    Index("seekcat_changes_by_cat", "cat_id"),
)

stays = _table(
    "stays",
    _reference("shelter_id", "shelters", primary_key=True),
    _reference("cat_id", "cats", primary_key=True),
    Column("arrived_at", Double, primary_key=True),
    Column("counted_from", Double, nullable=False),
    Column("missing_since", Double),
    Column("unobserved_when_missed", Double, nullable=False),
    Column("gone_at", Double),
    Column("todo", Text),  # "judge" until it is decided whether this stay is news.
    Index("seekcat_stays_by_cat", "cat_id"),
    Index("seekcat_stays_by_time", "arrived_at"),
    _partial("stays_by_departure", "gone_at", where="gone_at IS NOT NULL"),
    _partial("stays_todo", "shelter_id", where="todo IS NOT NULL"),
    sqlite_with_rowid=False,
)

checkpoints = _table(
    "checkpoints",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("at", Double, nullable=False),
    Column("is_base", Boolean, nullable=False),  # The checks before it are pruned.
    Column("packed", LargeBinary, nullable=False),
    Index("seekcat_checkpoints_by_shelter", "shelter_id", "at"),
    _partial("checkpoints_by_age", "at", where="NOT is_base"),
)

# Stays can be derived again. These are decisions, and stand.
arrivals = _table(
    "arrivals",
    _reference("cat_id", "cats", primary_key=True),
    _reference("shelter_id", "shelters", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("run", Text),  # Null when the arrival is silent, and empty once the cat is long gone.
    Column("todo", Text),  # "match" until its cards are queued.
    _partial("arrivals_by_run", "run", where="run IS NOT NULL"),
    _partial("arrivals_by_time", "at", where="run IS NOT NULL"),
    _partial("arrivals_todo", "todo", where="todo IS NOT NULL"),
    sqlite_with_rowid=False,
)

imported_ids = _table(
    "imported_ids",
    _reference("shelter_id", "shelters", primary_key=True),
    Column("id", Text, primary_key=True),
)

# People, and what they are sent.

subscribers = _table(
    "subscribers",
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("settings", Json(dict[str, Any])),
    Column("removed_at", Double),
    Column("last_digest_at", Double),
    Column("matched_under", Text),  # The fingerprint of their filters, as of their last catch-up.
    Column("counted", LargeBinary),  # The cats that fitted when they had a summary or a catch-up.
    Column("left_at", Double),  # By their own wish. `removed_at` is the operator's doing.
    Column("origin", Text, nullable=False, server_default="file"),  # Or "sheet", "command", "page" or "bot".
    Column("in_file", Json(dict[str, Any])),  # Their entry as the file last gave it, to tell what it has changed.
    Column("in_sheet", Json(dict[str, Any])),  # The same, for the last import.
    Column("household", Id),  # Partners who share a search have the same.
    Column("choosing_until", Double),  # A newcomer's catch-up waits for their filters.
)

addresses = _table(
    "addresses",
    Column("id", Id, primary_key=True),
    _reference("subscriber_id", "subscribers"),
    Column("channel", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("removed_at", Double),
    UniqueConstraint("subscriber_id", "channel"),
)

stops = _table(
    "stops",
    Column("digest", Text, primary_key=True),  # Of the channel and the address.
    Column("how", Text, nullable=False),
)

join_requests = _table(
    "join_requests",
    Column("address", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("username", Text),
    Column("language", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("declined", Boolean, nullable=False),
)

invitations = _table(
    "invitations",
    Column("digest", Text, primary_key=True),  # Of the link's code.
    Column("expires_at", Double, nullable=False),
    Column("places", Integer, nullable=False),
    _reference("partner_id", "subscribers", nullable=True),
    _reference("subscriber_id", "subscribers", nullable=True),
)

# What Telegram has said of a group or a channel.
telegram_chats = _table(
    "telegram_chats",
    Column("address", Text, primary_key=True),
    Column("chat_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
)

# Who has been told of which cat, on whatever channel. This is what prevents a repeat.
announcements = _table(
    "announcements",
    _reference("cat_id", "cats", primary_key=True),
    _reference("subscriber_id", "subscribers", primary_key=True),
    Column("number", Integer, nullable=False),  # Of the latest arrival that they were told of.
    sqlite_with_rowid=False,
)

incidents = _table(
    "incidents",
    Column("subject", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("told", Boolean, nullable=False),
    Column("over", Boolean, nullable=False),
    Column("alert", Text),  # The topic of the message that told of it.
)

outbox = _table(
    "outbox",
    Column("id", Id, primary_key=True),
    Column("topic", Text, nullable=False),  # For a card: the cat and the number of its announcement.
    _reference("address_id", "addresses"),
    Column("inbox", Text, nullable=False),
    Column("kind", Text, nullable=False),
    _reference("cat_id", "cats", nullable=True),
    _reference("shelter_id", "shelters", nullable=True),
    Column("content", SharedJson(Message), nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("writer", Text),  # "agent" or "template". Null until the agent has had its one chance.
    Column("state", Text, nullable=False, server_default="pending"),  # Or "sent", "failed", "closed", "digested".
    Column("bundle", Text),  # An e-mail's Message-ID.
    Column("claimed_until", Double, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("strikes", Integer, nullable=False, server_default="0"),  # Refusals by an address that takes others.
    Column("error", Text),  # Of the last attempt, or else why it is closed.
    Column("may_reopen", Boolean),  # It is closed only while its cat or its reader is away.
    Column("run", Text),
    Column("sent_at", Double),
    Column("message_id", Text),
    Column("stale", Boolean),  # The cat has changed since the card was written.
    Column("shown", SharedJson(Card)),  # The card after its latest edit.
    UniqueConstraint("topic", "address_id"),
    UniqueConstraint("topic", "inbox"),
    Index("seekcat_outbox_by_state", "state", "id"),
    Index("seekcat_outbox_by_address", "state", "address_id", "kind", "cat_id", "claimed_until"),
    _partial("outbox_by_run", "run", where="run IS NOT NULL"),
    _partial("outbox_by_message", "message_id", where="message_id IS NOT NULL"),
    _partial("outbox_stale", "stale", where="stale IS NOT NULL"),
    _partial("outbox_to_reopen", "cat_id", where="may_reopen IS NOT NULL"),
    Index("seekcat_outbox_by_cat", "cat_id"),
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

# The bot and the briefs.

pauses = _table("pauses", Column("chat", Text, primary_key=True))

saved_cats = _table(
    "saved_cats",
    Column("person", Text, primary_key=True),
    Column("chat", Text, nullable=False),
    _reference("cat_id", "cats", primary_key=True),
    Column("told_gone", Boolean, nullable=False),
)

# What the bot has asked a person to type, or to confirm.
prompts = _table(
    "prompts",
    Column("person", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
    Column("subject", Json(dict[str, Any]), nullable=False),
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
