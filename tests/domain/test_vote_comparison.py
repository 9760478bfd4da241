from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.verdicts.vote_source import SIDE_A, SIDE_B, InMemoryVoteSource
from models.domain.analytics.traffic_mix import select_covariates
from models.domain.analytics.vote_comparison import VoteComparison
from models.domain.analytics.vote_counts import RATER_BUCKET_COUNT
from models.domain.dimensions import Dimension
from models.domain.enums import Verdict
from models.domain.identity import ANONYMOUS_RATER_HASH
from tests.domain.independent_votes import compare_rates

LOCALE, MODEL = Dimension.LOCALE, Dimension.MODEL


def add_votes(source, side, helpful, votes, *segment, rater_hash=ANONYMOUS_RATER_HASH):
    source.add_votes(side, [(index < helpful, segment, rater_hash) for index in range(votes)])


def create_source(dimensions, a_rows, b_rows):
    """Return anonymous votes from rows of (helpful, votes, *dimension values)."""
    source = InMemoryVoteSource(dimensions)
    for side, rows in ((SIDE_A, a_rows), (SIDE_B, b_rows)):
        for row in rows:
            add_votes(source, side, *row)
    return source


def compare_votes(source):
    return VoteComparison(source, source.dimensions)


def create_locale_mix(scale):
    return create_source(
        [LOCALE],
        [(640 * scale, 800 * scale, "en"), (100 * scale, 200 * scale, None)],
        [(170 * scale, 200 * scale, "en"), (440 * scale, 800 * scale, None)],
    )


@pytest.mark.parametrize(("a", "b"), [((135, 300), (125, 300)), ((135, 300), (60, 300))])
def test_one_vote_per_rater_gives_binomial_result(a, b):
    comparison = compare_votes(create_source([], [a], [b]))
    expected = compare_rates(*comparison.totals)
    assert comparison.difference == comparison.adjusted_difference == expected.difference
    assert comparison.verdict is comparison.unadjusted_verdict is expected.verdict
    assert comparison.votes_needed == expected.votes_needed
    assert not comparison.is_changed_by_mix
    assert not comparison.is_changed_by_raters


@pytest.mark.parametrize("b_rows", [[], [(3, 5, "en")]])
def test_side_without_votes_has_no_difference(b_rows):
    comparison = compare_votes(create_source([LOCALE], [], b_rows))
    assert comparison.difference is comparison.adjusted_difference is None
    assert comparison.verdict is comparison.unadjusted_verdict is Verdict.INCONCLUSIVE
    assert comparison.votes_needed is None
    assert comparison.confounders == ()


def test_one_active_rater_does_not_decide_verdict():
    source = create_source([], [(400, 500)], [(400, 500)])
    add_votes(source, SIDE_B, 0, 60, rater_hash=7)
    comparison = compare_votes(source)
    assert comparison.unadjusted_verdict is Verdict.A_BETTER
    assert comparison.verdict is Verdict.INCONCLUSIVE
    assert comparison.is_changed_by_raters
    assert not comparison.is_changed_by_mix
    assert comparison.votes_needed is None


def test_same_single_rater_on_both_sides_gives_binomial_result():
    source = InMemoryVoteSource()
    add_votes(source, SIDE_A, 135, 300, rater_hash=7)
    add_votes(source, SIDE_B, 60, 300, rater_hash=7)
    comparison = compare_votes(source)
    assert comparison.verdict is Verdict.A_BETTER
    assert comparison.difference == compare_rates(135, 165, 60, 240).difference


@pytest.mark.parametrize("b_rater_hash", [8, 7 + RATER_BUCKET_COUNT, ANONYMOUS_RATER_HASH])
def test_side_with_one_rater_of_its_own_is_inconclusive(b_rater_hash):
    source = InMemoryVoteSource()
    add_votes(source, SIDE_A, 290, 300, rater_hash=7)
    add_votes(source, SIDE_B, 10, 300, rater_hash=b_rater_hash)
    comparison = compare_votes(source)
    assert comparison.verdict is Verdict.INCONCLUSIVE
    assert (comparison.difference.low, comparison.difference.high) == (-1, 1)
    assert comparison.votes_needed is None
    assert comparison.is_changed_by_raters


@pytest.mark.parametrize(
    ("second_rater_b_helpful", "verdict"), [(2, Verdict.A_BETTER), (50, Verdict.INCONCLUSIVE)]
)
def test_two_raters_on_both_sides_decide_verdict_only_if_they_agree(
    second_rater_b_helpful, verdict
):
    source = InMemoryVoteSource()
    add_votes(source, SIDE_A, 96, 242, rater_hash=1)
    add_votes(source, SIDE_B, 10, 245, rater_hash=1)
    add_votes(source, SIDE_A, 29, 58, rater_hash=2)
    add_votes(source, SIDE_B, second_rater_b_helpful, 55, rater_hash=2)
    comparison = compare_votes(source)
    assert comparison.unadjusted_verdict is Verdict.A_BETTER
    assert comparison.verdict is verdict


def test_votes_needed_from_same_raters_reaches_significance():
    def compare_at_scale(scale):
        source = InMemoryVoteSource()
        for rater_hash in range(1, 21):
            add_votes(
                source, SIDE_A, (4 + rater_hash % 3) * scale, 10 * scale, rater_hash=rater_hash
            )
            add_votes(
                source, SIDE_B, (5 + rater_hash % 3) * scale, 10 * scale, rater_hash=rater_hash
            )
        return compare_votes(source)

    first_significant_scale = next(
        scale for scale in count(1) if compare_at_scale(scale).verdict is Verdict.B_BETTER
    )
    total_votes = 200 + compare_at_scale(1).votes_needed
    assert 200 * (first_significant_scale - 1) < total_votes <= 200 * first_significant_scale


def test_verdict_follows_adjusted_difference():
    comparison = compare_votes(create_locale_mix(1))
    assert comparison.confounders == (LOCALE,)
    assert comparison.unadjusted_confounders == ()
    assert comparison.difference.value == pytest.approx(-0.13)
    assert comparison.adjusted_difference.value == pytest.approx(0.05)
    assert comparison.unadjusted_verdict is Verdict.A_BETTER
    assert comparison.verdict is Verdict.INCONCLUSIVE
    assert comparison.is_changed_by_mix
    assert not comparison.is_changed_by_raters
    assert 1000 < comparison.votes_needed <= 2000
    assert compare_votes(create_locale_mix(2)).verdict is Verdict.INCONCLUSIVE
    assert compare_votes(create_locale_mix(3)).verdict is Verdict.B_BETTER


def test_segments_have_their_own_differences():
    source = create_locale_mix(1)
    add_votes(source, SIDE_A, 1, 2, "fr")
    segments = compare_votes(source).compare_segments(LOCALE)
    assert [(segment.value, segment.counts) for segment in segments] == [
        (None, (100, 100, 440, 360)),
        ("en", (640, 160, 170, 30)),
        ("fr", (1, 1, 0, 0)),
    ]
    assert segments[1].difference == compare_rates(640, 160, 170, 30).difference
    assert segments[2].difference is None


def test_equal_mix_is_not_adjusted():
    comparison = compare_votes(
        create_source(
            [LOCALE], [(80, 100, "en"), (25, 50, "de")], [(90, 100, "en"), (30, 50, "de")]
        )
    )
    assert comparison.confounders == ()
    assert comparison.adjusted_difference == comparison.difference


def test_several_confounders_are_adjusted_jointly():
    segments = [("en", "large"), ("en", "small"), ("de", "large"), ("de", "small")]

    def create_rows(sizes):
        return [
            (size * tenths // 10, size, *segment)
            for size, tenths, segment in zip(sizes, (9, 7, 6, 2), segments, strict=True)
        ]

    comparison = compare_votes(
        create_source(
            [LOCALE, MODEL], create_rows((600, 150, 150, 100)), create_rows((100, 150, 150, 600))
        )
    )
    assert comparison.confounders == (LOCALE, MODEL)
    assert comparison.adjusted_difference.value == pytest.approx(0)
    assert comparison.votes_needed is None


def test_confounder_without_shared_value_is_listed_and_others_are_adjusted():
    comparison = compare_votes(
        create_source(
            [MODEL, LOCALE],
            [(240, 400, "old", "en"), (30, 100, "old", "de")],
            [(90, 100, "new", "en"), (240, 400, "new", "de")],
        )
    )
    assert comparison.confounders == (MODEL, LOCALE)
    assert comparison.unadjusted_confounders == (MODEL,)
    assert comparison.adjusted_difference.value == pytest.approx(0.3)
    assert comparison.verdict is Verdict.B_BETTER


@pytest.mark.parametrize(("a_overlap", "b_overlap"), [(0, 1), (0, 9), (4, 5)])
def test_few_votes_with_a_shared_value_do_not_hide_a_regression(a_overlap, b_overlap):
    comparison = compare_votes(
        create_source(
            [MODEL],
            [(900, 1000, "old"), (a_overlap, a_overlap, "new")],
            [(b_overlap, b_overlap, "old"), (300, 1000, "new")],
        )
    )
    assert comparison.confounders == comparison.unadjusted_confounders == (MODEL,)
    assert comparison.adjusted_difference == comparison.difference
    assert comparison.verdict is Verdict.A_BETTER


@pytest.mark.parametrize(("vote_count", "overlap"), [(1000, 10), (100, 3)])
def test_overlap_that_reaches_either_minimum_is_adjusted(vote_count, overlap):
    comparison = compare_votes(
        create_source(
            [MODEL],
            [(vote_count, vote_count, "old")],
            [(overlap, overlap, "old"), (0, vote_count, "new")],
        )
    )
    assert (comparison.confounders, comparison.unadjusted_confounders) == ((MODEL,), ())
    assert comparison.verdict is Verdict.INCONCLUSIVE


def test_traffic_dimension_is_adjusted_at_any_overlap():
    comparison = compare_votes(
        create_source([LOCALE], [(900, 1000, "en")], [(1, 1, "en"), (300, 1000, "de")])
    )
    assert (comparison.confounders, comparison.unadjusted_confounders) == ((LOCALE,), ())
    assert comparison.verdict is Verdict.INCONCLUSIVE


def test_confounder_without_shared_combination_is_not_adjusted():
    comparison = compare_votes(
        create_source(
            [MODEL, LOCALE],
            [(200, 400, "old", "en"), (50, 100, "new", "de")],
            [(80, 100, "old", "de"), (320, 400, "new", "fr")],
        )
    )
    assert comparison.unadjusted_confounders == (LOCALE,)
    assert comparison.adjusted_difference.value == pytest.approx(0.3)


def test_segments_on_one_side_only_are_not_compared_with_each_other():
    comparison = compare_votes(
        create_source(
            [LOCALE], [(350, 500, "en"), (450, 500, "fr")], [(350, 500, "en"), (100, 500, "de")]
        )
    )
    assert comparison.adjusted_difference.value == 0
    assert comparison.is_changed_by_mix


def test_small_segments_are_pooled():
    def create_rows(prefix, row_count):
        return [(1, 2, f"{prefix}{index}") for index in range(row_count)]

    a_rows = [(80, 100, "en"), *create_rows("a", 50)]
    equal_mix = create_source([LOCALE], a_rows, [(80, 100, "en"), *create_rows("b", 50)])
    assert compare_votes(equal_mix).confounders == ()
    changed_mix = create_source([LOCALE], a_rows, [(80, 100, "en"), *create_rows("b", 200)])
    assert compare_votes(changed_mix).confounders == (LOCALE,)
    assert compare_votes(changed_mix).adjusted_difference.value == 0


def test_covariates_exclude_treatment():
    assert set(Dimension) - set(select_covariates([LOCALE])) == {LOCALE}
    assert set(Dimension) - set(select_covariates([])) == {MODEL, Dimension.PROMPT_FINGERPRINT}


vote_batches = st.tuples(
    st.sampled_from([SIDE_A, SIDE_B]),
    st.integers(0, 40),
    st.integers(1, 40),
    st.sampled_from(["en", "de", None]),
    st.sampled_from([ANONYMOUS_RATER_HASH, 1, 2, 3, -4, 1 + RATER_BUCKET_COUNT]),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(vote_batches, min_size=2, max_size=12))
def test_verdict_matches_adjusted_interval_and_is_symmetric(batches):
    source, swapped_source = InMemoryVoteSource([LOCALE]), InMemoryVoteSource([LOCALE])
    for side, helpful, votes, locale, rater_hash in batches:
        add_votes(source, side, helpful, votes, locale, rater_hash=rater_hash)
        add_votes(swapped_source, 1 - side, helpful, votes, locale, rater_hash=rater_hash)
    comparison, swapped = compare_votes(source), compare_votes(swapped_source)
    assert comparison.confounders == swapped.confounders
    assert comparison.votes_needed is None or comparison.votes_needed > 0
    if (difference := comparison.adjusted_difference) is not None:
        assert -1 <= difference.low <= difference.value <= difference.high <= 1
        assert (comparison.verdict is Verdict.B_BETTER) == (difference.low > 0)
        assert (comparison.verdict is Verdict.A_BETTER) == (difference.high < 0)
        assert swapped.adjusted_difference.low == pytest.approx(-difference.high)
