"""The registry: items, and the history of each."""

from sqlalchemy import JSON, Column, Date, Float, ForeignKey, Integer, Table, Text

from housecheck.storage.columns import Instant, metadata

items = Table(
    "items",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("ref", Text, nullable=False, unique=True),
    # One counter over the whole table, so "what changed since I last looked" is a single comparison.
    Column("revision", Integer, nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("location", Text),
    Column("urgency", Float, nullable=False),
    Column("impact", Float, nullable=False),
    Column("scored_by", Text, nullable=False),
    Column("model_quadrant", Text),
    Column("reason", Text, nullable=False),
    Column("hazard", JSON(none_as_null=True)),
    Column("false_alarm", Text),
    Column("status", Text, nullable=False, index=True),
    Column("resolution", Text),
    Column("due", Date),
    Column("deferred_until", Date),
    Column("deferrals", Integer, nullable=False),
    Column("recurrence", JSON(none_as_null=True)),
    Column("continued_in", Text),
    Column("assignee", Text),
    Column("assignee_slack_id", Text),
    Column("reporter", Text),
    Column("reporter_slack_id", Text),
    Column("followers", JSON, nullable=False),
    Column("cost", Float),
    Column("extra", JSON, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("updated_at", Instant, nullable=False),
    Column("closed_at", Instant),
)

item_events = Table(
    "item_events",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("item_id", ForeignKey("items.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Instant, nullable=False),
    Column("by", JSON, nullable=False),
    Column("what", Text, nullable=False),
    Column("note", Text),
)
