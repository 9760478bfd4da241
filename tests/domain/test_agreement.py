import pytest

from models.domain.analytics.agreement import Agreement, compute_agreement
from models.domain.analytics.confidence_intervals import compute_wilson_interval


@pytest.mark.parametrize(
    ("cells", "agreed_count", "kappa"),
    [
        ((20, 5, 10, 15), 35, 0.4),
        ((30, 0, 0, 20), 50, 1),
        ((0, 25, 25, 0), 0, -1),
        ((45, 5, 0, 0), 45, 0),
        ((50, 0, 0, 0), 50, None),
    ],
)
def test_agreement_rate_and_kappa(cells, agreed_count, kappa):
    rating_pairs = [(True, True), (True, False), (False, True), (False, False)]
    agreement = compute_agreement(dict(zip(rating_pairs, cells, strict=True)))
    assert agreement == Agreement(50, compute_wilson_interval(agreed_count, 50), kappa)


def test_agreement_is_undefined_without_items():
    assert compute_agreement({}) == Agreement(0, None, None)
