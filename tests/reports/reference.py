"""Reference implementation of the report statistics, independent of the aggregates."""

import json
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from sqlalchemy import text

from models.domain.analytics.rater_variance import compute_rate_interval
from models.domain.analytics.vote_counts import compute_rater_bucket

SENTIMENT_VALUES = {"LIKE": 1, "NEUTRAL": 0, "DISLIKE": -1}


def load_rows(tx, table, project_id):
    rows = tx.query(text(f"SELECT * FROM {table} WHERE project_id = {project_id}"))
    return [SimpleNamespace(**row._mapping) for row in rows]


def load_scoped_rows(tx, table, project_id):
    """Return the rows with their local date, metadata and final merged workload id."""
    ((zone,),) = tx.query(text(f"SELECT time_zone FROM project WHERE id = {project_id}"))
    merged_into = {w.id: w.merged_into_id for w in load_rows(tx, "workload", project_id)}
    rows = load_rows(tx, table, project_id)
    for row in rows:
        created = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=row.created_at)
        row.day = created.astimezone(ZoneInfo(zone)).date()
        row.metadata = json.loads(row.metadata_json or "{}")
        while merged_into.get(row.workload_id):
            row.workload_id = merged_into[row.workload_id]
    return rows


def load_records(tx, project_id):
    records = load_scoped_rows(tx, "feedback", project_id)
    partials = load_rows(tx, "partial", project_id)
    for record in records:
        record.partials = [p for p in partials if p.feedback_id == record.id]
        record.creator_type = record.creator_type or "UNKNOWN"
    return records


def load_answers(tx, project_id):
    rated_ids = {
        record.answer_id
        for record in load_records(tx, project_id)
        if record.creator_type != "AGENT" and compute_score(record) is not None
    }
    answers = load_scoped_rows(tx, "answer", project_id)
    for answer in answers:
        answer.is_rated = answer.id in rated_ids
    return answers


SCOPE_PREDICATES = {
    "from_": lambda row, day: row.day >= day,
    "to": lambda row, day: row.day <= day,
    "since": lambda row, timestamp: row.created_at >= timestamp,
    "until": lambda row, timestamp: row.created_at < timestamp,
    "locale": lambda row, locale: f"{row.locale}-".startswith(f"{locale}-"),
    "creator_types": lambda row, types: getattr(row, "creator_type", types[0]) in types,
    "missing": lambda row, dimensions: all(getattr(row, name) is None for name in dimensions),
    "metadata": lambda row, entries: all(row.metadata.get(e.key) == e.value for e in entries),
    "missing_metadata": lambda row, keys: row.metadata.keys().isdisjoint(keys),
}


def filter_by_scope(rows, **scope):
    """Return the records or answers in the scope. Without `creator_types`, all types match."""

    def matches_field(row, name, value):
        predicate = SCOPE_PREDICATES.get(name)
        return predicate(row, value) if predicate else getattr(row, name) == value

    return [row for row in rows if all(matches_field(row, *field) for field in scope.items())]


def compute_score(record):
    """Return the record's score in units of 1/10,000, or None if it is unrated."""
    sentiments = [record.sentiment] * 2 + [partial.sentiment for partial in record.partials]
    rated = [SENTIMENT_VALUES[sentiment] for sentiment in sentiments if sentiment]
    return round(Fraction(10_000 * sum(rated), len(rated))) if rated else None


def list_votes(records):
    """Return the rater, rater bucket and helpfulness of each vote."""
    return [
        (
            record.rater_hash or record.id,
            compute_rater_bucket(record.rater_hash, record.id),
            record.sentiment == "LIKE",
        )
        for record in records
        if record.sentiment in ("LIKE", "DISLIKE")
    ]


def compute_interval(records):
    """Return the bounds that the domain's formula gives for a recount of the raters."""
    votes = list_votes(records)
    counts = Counter((bucket, is_helpful) for _, bucket, is_helpful in votes)
    buckets = [(counts[bucket, True], counts[bucket, False]) for bucket in {b for b, _ in counts}]
    return round_interval(compute_rate_interval(buckets, lambda: len({vote[0] for vote in votes})))


def round_interval(estimate):
    return estimate and (round(estimate.low, 9), round(estimate.high, 9))


def compute_statistics(records, answers=()):
    votes = Counter(record.sentiment for record in records)
    partials = Counter(partial.sentiment for record in records for partial in record.partials)
    scores = [value for value in map(compute_score, records) if value is not None]
    matched_count = sum(record.request_log_id is not None for record in records)
    vote_count = votes["LIKE"] + votes["DISLIKE"]
    return {
        "counts": (len(records), votes["LIKE"], votes["DISLIKE"], votes["NEUTRAL"]),
        "rate": votes["LIKE"] / vote_count if vote_count else None,
        "mean": sum(scores) / (10_000 * len(scores)) if scores else None,
        "partials": (partials.total(), partials["LIKE"], partials["DISLIKE"], partials["NEUTRAL"]),
        "reasons": dict(Counter(r for record in records for r in (record.reasons or "").split())),
        "matched": matched_count / len(records) if records else None,
        "answers": len(answers),
        "rated": sum(answer.is_rated for answer in answers) / len(answers) if answers else None,
        "interval": compute_interval(records),
    }


def convert_statistics(stats):
    """Convert production statistics to the format of `compute_statistics`."""
    partials = stats.partials
    return {
        "counts": (stats.feedback_count, stats.helpful, stats.unhelpful, stats.neutral),
        "rate": stats.helpful_rate and stats.helpful_rate.value,
        "mean": stats.mean_score,
        "partials": (partials.total, partials.positive, partials.negative, partials.neutral),
        "reasons": {item.reason.id: item.count for item in stats.reasons},
        "matched": stats.match_rate,
        "answers": stats.answer_count,
        "rated": stats.rated_share,
        "interval": round_interval(stats.helpful_rate),
    }


def group_rows(rows, get_key):
    groups = defaultdict(list)
    for row in rows:
        groups[get_key(row)].append(row)
    return groups


def compute_keyed_statistics(records, answers, get_key):
    record_groups, answer_groups = group_rows(records, get_key), group_rows(answers, get_key)
    return {
        key: compute_statistics(record_groups[key], answer_groups[key])
        for key in {*record_groups, *answer_groups}
    }


def compute_groups(records, columns, answers=()):
    def get_key(row, names=columns):
        return tuple(getattr(row, name) for name in names)

    if "creator_type" not in columns:
        return compute_keyed_statistics(records, answers, get_key)
    answer_columns = [name for name in columns if name != "creator_type"]
    answer_groups = group_rows(answers, lambda row: get_key(row, answer_columns))
    return {
        key: compute_statistics(members, answer_groups[get_key(members[0], answer_columns)])
        for key, members in group_rows(records, get_key).items()
    }


def compute_series(records, interval, answers=()):
    def get_period_start(day):
        day_offset = {"DAY": 0, "WEEK": day.weekday(), "MONTH": day.day - 1}[interval]
        return day - timedelta(days=day_offset)

    if not (days := [row.day for row in (*records, *answers)]):
        return []
    first, last = min(days), max(days)
    starts = {get_period_start(first + timedelta(days=n)) for n in range((last - first).days + 1)}
    statistics = compute_keyed_statistics(records, answers, lambda row: get_period_start(row.day))
    return [(day, statistics.get(day) or compute_statistics([])) for day in sorted(starts)]


def normalize_passage(passage):
    return "".join(passage.split()).lower()


def count_passages(records, sentiment):
    return Counter(
        normalize_passage(partial.focus_section)
        for record in records
        for partial in record.partials
        if partial.sentiment == sentiment
    )


def assert_top_passages(hotspots, counts, first):
    """Assert that `hotspots` are the `first` most frequent passages, in any tie order."""
    actual = {normalize_passage(hotspot.text): hotspot.count for hotspot in hotspots}
    assert [*actual.values()] == sorted(counts.values(), reverse=True)[:first]
    assert actual == {passage: counts[passage] for passage in actual}


def assert_examples(hotspots, records, sentiment):
    newest_first = sorted(records, key=lambda record: (record.created_at, record.id), reverse=True)
    for hotspot in hotspots:
        passage = normalize_passage(hotspot.text)
        parents = [
            record.id
            for record in newest_first
            for partial in record.partials
            if (partial.sentiment, normalize_passage(partial.focus_section)) == (sentiment, passage)
        ]
        for first in (2, 0, 3, 5, 1):
            assert [example.feedback_id for example in hotspot.list_examples(first)] == parents[
                :first
            ]
