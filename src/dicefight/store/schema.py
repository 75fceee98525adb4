"""The tables. A change here needs a migration beside it."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Index, Integer, MetaData, String, Table, Text

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)
MAYBE_JSON = JSON(none_as_null=True)

# Times are seconds since 1970, UTC.
fights = Table(
    "fights",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("rules", String(40), nullable=False),
    Column("title", Text, nullable=False),
    Column("status", String(12), nullable=False),
    Column("setup", JSON, nullable=False),
    Column("record", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("due_at", Double),  # when the service next has to act unasked
    Index(None, "due_at"),
)

# Append-only, and numbered from 1 within each fight.
entries = Table(
    "entries",
    metadata,
    Column("fight_id", ForeignKey("fights.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("seat", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("key", Integer),
    Column("throws", JSON, nullable=False),
    Column("events", JSON, nullable=False),
    Column("position", MAYBE_JSON),
)

tickets = Table(
    "tickets",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("fight_id", ForeignKey("fights.id"), nullable=False),
    Column("player", Integer, nullable=False),
    Index(None, "fight_id"),
)
