"""Adds the search index, and enqueues every record for the background indexer."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

SQLITE_STATEMENTS = [
    """
    CREATE VIRTUAL TABLE search_ngram_long USING fts5(
        content, content='', columnsize=0, tokenize='trigram case_sensitive 1'
    )
    """,
    """
    CREATE VIRTUAL TABLE search_ngram_short USING fts5(
        content, content='', columnsize=0, tokenize='trigram case_sensitive 1', detail=none
    )
    """,
    """
    CREATE TRIGGER search_document_deleted AFTER DELETE ON search_document BEGIN
        INSERT INTO search_ngram_long (search_ngram_long, rowid, content)
        VALUES ('delete', old.id, old.content || char(10) || replace(old.facets, ' ', ''));
        INSERT INTO search_ngram_short (search_ngram_short, rowid, content)
        VALUES ('delete', old.id, interleave_tabs(old.content) || replace(old.facets, ' ', ''));
    END
    """,
]
# pg_trgm is not used: it needs a privilege, depends on the locale, ignores punctuation and
# cannot find one or two characters. The high COST keeps the planner from calling this per row.
POSTGRESQL_STATEMENTS = [
    """
    CREATE FUNCTION build_search_vector(id bigint, facets text, content text)
    RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 10000 AS $$
    DECLARE
        characters text[] := string_to_array(content || ' ', NULL);
        trigrams text[] := ARRAY(
            SELECT unnest(characters) || unnest(characters[2:]) || unnest(characters[3:])
        );
    BEGIN
        RETURN array_to_tsvector(
            string_to_array(facets, ' ') || ('B' || (id >> 32))
            || characters || array_remove(trigrams, NULL)
        );
    END
    $$
    """,
    # Every search scans the pending list, so it is kept short.
    """
    CREATE INDEX search_ngram ON search_document
    USING gin (build_search_vector(id, facets, content)) WITH (gin_pending_list_limit = 1024)
    """,
]


def build_feedback_foreign_key() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["feedback_id", "project_id"], ["feedback.id", "feedback.project_id"], ondelete="CASCADE"
    )


def upgrade() -> None:
    op.create_table(
        "search_document",
        sa.Column(
            "id",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            primary_key=True,
            autoincrement=False,
        ),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("feedback_id", TEXT, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("facets", TEXT, nullable=False),
        sa.Column("content", TEXT, nullable=False),
        build_feedback_foreign_key(),
    )
    op.create_index(
        "search_document_by_feedback", "search_document", ["feedback_id", "project_id"], unique=True
    )
    op.create_table(
        "pending_document",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("feedback_id", TEXT, nullable=False),
        sa.Column("is_oversized", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "feedback_id"),
        build_feedback_foreign_key(),
        sqlite_with_rowid=False,
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in SQLITE_STATEMENTS if is_sqlite else POSTGRESQL_STATEMENTS:
        op.execute(statement)
    op.execute(
        "INSERT INTO pending_document (project_id, feedback_id, is_oversized)"
        " SELECT project_id, id, false FROM feedback"
    )
