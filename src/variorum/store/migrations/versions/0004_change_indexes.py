"""Indexes from a change to what it did, and from a message to the revisions that a model wrote."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("messages", "revisions", "moves", "roll_backs"):
        op.create_index(f"ix_{table}_change_id", table, ["change_id"])
    by_model = sa.text("(model IS NOT NULL OR source = 'GENERATE' OR source = 'REGENERATE')")
    op.create_index(
        "ix_revisions_by_model",
        "revisions",
        ["message_id", "number"],
        sqlite_where=by_model,
        postgresql_where=by_model,
    )
