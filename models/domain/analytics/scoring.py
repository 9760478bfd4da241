"""The weighted score of a record and its partials."""

from models.domain.enums import ScoreBand, Sentiment

# Scores are stored as integer ten-thousandths, so that their sums have no rounding error.
SCALE = 10_000
PARENT_WEIGHT = 2

BAND_RANGES = {
    ScoreBand.POSITIVE: range(5000, SCALE + 1),
    ScoreBand.MIXED: range(-1000, 5000),
    ScoreBand.NEGATIVE: range(-SCALE, -1000),
}

_SENTIMENT_VALUES = {Sentiment.LIKE: 1, Sentiment.NEUTRAL: 0, Sentiment.DISLIKE: -1}


def compute_score(
    parent: Sentiment | None, positive: int, negative: int, neutral: int
) -> int | None:
    total, weight = positive - negative, positive + negative + neutral
    if parent is not None:
        total += PARENT_WEIGHT * _SENTIMENT_VALUES[parent]
        weight += PARENT_WEIGHT
    return round(SCALE * total / weight) if weight else None


def unscale_score(scaled_score: int | None) -> float | None:
    """Convert a stored score to the range -1 to 1."""
    return None if scaled_score is None else scaled_score / SCALE


def get_score_band(scaled_score: int) -> ScoreBand:
    return next(band for band, scores in BAND_RANGES.items() if scaled_score in scores)
