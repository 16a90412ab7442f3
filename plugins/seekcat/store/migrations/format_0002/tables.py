"""The tables that format 0002 adds or changes, as they were then. `store.tables` moves on, and this must not."""

from typing import Any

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
    UniqueConstraint,
    text,
)

metadata = MetaData()
Id = BigInteger().with_variant(Integer(), "sqlite")


def _table(name: str, *parts: Any, **options: Any) -> Table:
    return Table(f"seekcat_{name}", metadata, *parts, **options)


def _partial(name: str, *columns: str, where: str) -> Index:
    return Index(f"seekcat_{name}", *columns, sqlite_where=text(where), postgresql_where=text(where))


def _reference(name: str, table: str, *, primary_key: bool = False, nullable: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(f"seekcat_{table}.id"), primary_key=primary_key, nullable=nullable)


clock = _table(
    "clock",
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("latest", Double, nullable=False),
)

marks = _table(
    "marks",
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

shelters = _table(
    "shelters",
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("settings", Text),
    Column("in_file", Text),
    Column("former_names", Text),
    Column("hold", Text),
    Column("removed_at", Double),
    Column("page_id", Id),
    Column("page_at", Double),
    Column("conditions", Text),
    Column("conditions_version", Text),
    Column("rest_until", Double, nullable=False, server_default="0"),
    Column("history", Text),
    Column("checkpoint_at", Double),
    Column("judged_under", Text),
    Column("summary_due", Boolean, nullable=False, server_default=text("false")),
)

checks = _table(
    "checks",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("run", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("page_id", Id),
    Column("listing_id", Id),
    Column("error", Text),
    Column("todo", Text),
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
    Column("parser_version", Text),
    Column("listing_id", Id),
    Column("error", Text),
    UniqueConstraint("shelter_id", "digest"),
    Index("seekcat_pages_by_age", "superseded_at"),
    sqlite_autoincrement=True,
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
    Column("coverage", Text),
    UniqueConstraint("shelter_id", "digest"),
    sqlite_autoincrement=True,
)

cats = _table(
    "cats",
    Column("id", Id, primary_key=True),
    Column("ref", Text, nullable=False, unique=True),
)

entries = _table(
    "entries",
    Column("id", Id, primary_key=True),
    _reference("shelter_id", "shelters"),
    Column("digest", BigInteger, nullable=False),
    Column("source_id", Text, nullable=False),
    Column("facts", Text, nullable=False),
    _reference("cat_id", "cats", nullable=True),
    UniqueConstraint("shelter_id", "digest"),
    Index("seekcat_entries_by_source_id", "shelter_id", "source_id"),
    sqlite_autoincrement=True,
)

shelter_cats = _table(
    "shelter_cats",
    _reference("cat_id", "cats", primary_key=True),
    _reference("shelter_id", "shelters", primary_key=True),
    _reference("entry_id", "entries"),
    Column("matching_key", Text, nullable=False),
    Column("search", Text, nullable=False),
    Column("intake_date", Text),
    Column("profile", Text),
    Column("profile_reads", Integer, nullable=False, server_default="0"),
    Column("profile_due_at", Double),
    Column("match_at", Double),
    Column("is_held", Boolean, nullable=False, server_default=text("false")),
    Column("judged_facts", Text),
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
    Column("todo", Text),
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
    Column("is_base", Boolean, nullable=False),
    Column("packed", LargeBinary, nullable=False),
    Index("seekcat_checkpoints_by_shelter", "shelter_id", "at"),
    _partial("checkpoints_by_age", "at", where="NOT is_base"),
)

arrivals = _table(
    "arrivals",
    _reference("cat_id", "cats", primary_key=True),
    _reference("shelter_id", "shelters", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("run", Text),
    Column("todo", Text),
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

subscribers = _table(
    "subscribers",
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("settings", Text),
    Column("removed_at", Double),
    Column("last_digest_at", Double),
    Column("matched_under", Text),
    Column("counted", LargeBinary),
    Column("left_at", Double),
    Column("origin", Text, nullable=False, server_default="file"),
    Column("in_file", Text),
    Column("in_sheet", Text),
    Column("household", Id),
    Column("choosing_until", Double),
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
    Column("digest", Text, primary_key=True),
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
    Column("digest", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
    Column("places", Integer, nullable=False),
    _reference("partner_id", "subscribers", nullable=True),
    _reference("subscriber_id", "subscribers", nullable=True),
)

telegram_chats = _table(
    "telegram_chats",
    Column("address", Text, primary_key=True),
    Column("chat_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
)

announcements = _table(
    "announcements",
    _reference("cat_id", "cats", primary_key=True),
    _reference("subscriber_id", "subscribers", primary_key=True),
    Column("number", Integer, nullable=False),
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
    Column("alert", Text),
)

outbox = _table(
    "outbox",
    Column("id", Id, primary_key=True),
    Column("topic", Text, nullable=False),
    _reference("address_id", "addresses"),
    Column("inbox", Text, nullable=False),
    Column("kind", Text, nullable=False),
    _reference("cat_id", "cats", nullable=True),
    _reference("shelter_id", "shelters", nullable=True),
    Column("content", Text, nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("writer", Text),
    Column("state", Text, nullable=False, server_default="pending"),
    Column("bundle", Text),
    Column("claimed_until", Double, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("strikes", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("may_reopen", Boolean),
    Column("run", Text),
    Column("sent_at", Double),
    Column("message_id", Text),
    Column("stale", Boolean),
    Column("shown", Text),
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

saved_cats = _table(
    "saved_cats",
    Column("person", Text, primary_key=True),
    Column("chat", Text, nullable=False),
    _reference("cat_id", "cats", primary_key=True),
    Column("told_gone", Boolean, nullable=False),
)

prompts = _table(
    "prompts",
    Column("person", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
    Column("subject", Text, nullable=False),
)
