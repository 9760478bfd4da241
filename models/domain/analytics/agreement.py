"""Measures how well two raters agree on the same items."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from models.domain.analytics.confidence_intervals import Estimate, compute_wilson_interval


@dataclass(frozen=True, slots=True)
class Agreement:
    item_count: int
    # None without items.
    rate: Estimate | None
    # Cohen's kappa. None without items, or if both raters gave every item the same single rating.
    kappa: float | None


def compute_agreement[Rating](confusion_matrix: Mapping[tuple[Rating, Rating], int]) -> Agreement:
    """Return the agreement, given the number of items for each pair of ratings."""
    first_totals, second_totals = Counter[Rating](), Counter[Rating]()
    agreed_count = 0
    for (first_rating, second_rating), count in confusion_matrix.items():
        first_totals[first_rating] += count
        second_totals[second_rating] += count
        if first_rating == second_rating:
            agreed_count += count
    item_count = first_totals.total()
    # The proportions are scaled by item_count squared, so that the test for zero is exact.
    chance_agreement = sum(count * second_totals[rating] for rating, count in first_totals.items())
    denominator = item_count**2 - chance_agreement
    kappa = (agreed_count * item_count - chance_agreement) / denominator if denominator else None
    return Agreement(item_count, compute_wilson_interval(agreed_count, item_count), kappa)
