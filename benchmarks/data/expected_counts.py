"""Counts of the generated submissions, computed independently of the server."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Self

import orjson

from benchmarks.data.data_shapes import DataShape
from benchmarks.data.generator import Json, get_utc_today

SENTIMENT_OF_RATING = {"UP": "LIKE", "DOWN": "DISLIKE"}


@dataclass
class ExpectedCounts:
    """Counts by category and value, such as `expected_counts["model"]["small"]`."""

    shape: DataShape
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def __post_init__(self) -> None:
        self._frequent_sentences = frozenset(self.shape.text_generator.frequent_sentences)

    def __getitem__(self, category: str) -> Counter[str]:
        return self.counts[category]

    @property
    def record_count(self) -> int:
        return self["sentiment"].total()

    @property
    def days(self) -> list[date]:
        return sorted(map(date.fromisoformat, self["day"]))

    def add(self, submission: Json) -> None:
        if partial := submission.get("partial"):
            self["partial"][partial["sentiment"]] += 1
            if (
                partial["sentiment"] == "DISLIKE"
                and partial["focusSection"] in self._frequent_sentences
            ):
                self["hotspot"][partial["focusSection"]] += 1
        elif record := submission.get("vote") or submission.get("feedback"):
            sentiment = record.get("sentiment") or SENTIMENT_OF_RATING[record["rating"]]
            self["sentiment"][sentiment] += 1
            self[sentiment][record["context"]["capability"]] += 1
            self["day"][record.get("createdAt", get_utc_today().isoformat())[:10]] += 1
            self["reason"].update(record.get("reasons", ()))
            self["rater"][record[self.shape.rater_field]] += 1
            for name, value in record["context"].items():
                self[name][value] += 1

    def get_most_common(self, category: str) -> str:
        return max(self[category], key=self[category].__getitem__)

    def get_least_common(self, category: str) -> str:
        return min(self[category], key=self[category].__getitem__)

    def save(self, directory: Path) -> None:
        (directory / "expected_counts.json").write_bytes(orjson.dumps(self.counts))

    @classmethod
    def load(cls, shape: DataShape, directory: Path) -> Self:
        expected_counts = cls(shape)
        for category, counts in orjson.loads(
            (directory / "expected_counts.json").read_bytes()
        ).items():
            expected_counts[category].update(counts)
        return expected_counts
