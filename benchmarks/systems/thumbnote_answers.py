"""Thumbnote on a database with five recorded answers for each feedback record."""

import gc
from collections import Counter
from contextlib import closing
from itertools import batched

from benchmarks.data.answer_rows import generate_days
from benchmarks.data.generator import get_utc_today
from benchmarks.options import log_progress
from benchmarks.systems.thumbnote import PRIVATE_KEY, PUBLIC_KEY, Thumbnote
from models.domain.enums import CreatorType
from models.domain.metadata import parse_metadata
from models.services.auth.authorization import save_project
from models.services.projects import provisioning
from models.services.rollups.aggregates import AggregateDelta
from models.services.rollups.answers import compute_answer_contributions
from models.services.rollups.contributions import compute_contributions
from models.services.rollups.metadata_dictionary import MetadataDictionary
from models.storage.database import Database
from models.storage.migrate import migrate_database
from models.storage.table_gateway import ANSWERS, FEEDBACK, PROJECTS
from models.storage.transaction import Transaction
from models.tables import Answer, Feedback, Project

DAYS_PER_TRANSACTION = 7


class ThumbnoteWithAnswers(Thumbnote):
    """`expected_counts` has the categories `records KEY` and `answers KEY`, without AGENT votes."""

    def get_seed_name(self) -> str:
        return f"{super().get_seed_name()}-answers"

    def seed_sqlite(self, size: int) -> None:
        """Insert the rows and their aggregates directly, a week at a time."""
        with closing(Database(self.url)) as database:
            migrate_database(database)
            with database.write() as tx:
                provisioning.ensure_default_project(tx, PUBLIC_KEY, PRIVATE_KEY)
                stored = provisioning.find_project(tx, None)
                project = PROJECTS.copy(stored)
                project.has_answers = True
                save_project(tx, stored, project)
            days = generate_days(self.options.shape, project.id, size, get_utc_today())
            gc.disable()  # The rows form no cycles, and collecting them would double the time.
            try:
                for week in batched(days, DAYS_PER_TRANSACTION, strict=False):
                    answers = [answer for day_answers, _ in week for answer in day_answers]
                    records = [record for _, day_records in week for record in day_records]
                    with database.write() as tx:
                        _insert_with_aggregates(tx, project, answers, records)
                    self._add_expected_counts(answers, records)
                    log_progress(
                        f"{self.expected_counts['answers plan'].total():,} answers written"
                    )
            finally:
                gc.enable()

    def _add_expected_counts(self, answers: list[Answer], records: list[Feedback]) -> None:
        people_records = [record for record in records if record.creator_type != CreatorType.AGENT]
        for kind, rows in (("answers", answers), ("records", people_records)):
            for metadata_json, count in Counter(row.metadata_json for row in rows).items():
                for key, value in parse_metadata(metadata_json).items():
                    self.expected_counts[f"{kind} {key}"][value] += count


def _insert_with_aggregates(
    tx: Transaction, project: Project, answers: list[Answer], records: list[Feedback]
) -> None:
    ANSWERS.insert(tx, *answers)
    FEEDBACK.insert(tx, *records)
    dictionary = MetadataDictionary(tx, project.id, adds_entries=True)
    delta = AggregateDelta(project.id, dictionary)
    for contribution in compute_contributions(tx, project, records):
        delta.add_contribution(contribution)
    delta.write_changes(tx)  # The answers' contributions read the rating counts.
    delta = AggregateDelta(project.id, dictionary)
    for answer_contribution in compute_answer_contributions(tx, project, answers).values():
        delta.add_answer(answer_contribution)
    delta.write_changes(tx)
