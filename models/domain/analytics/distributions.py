"""The critical values that the confidence intervals and tests need."""

from functools import cache
from math import cos, pi, sin, sqrt, tan
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_Z_ONE_PERCENT = NormalDist().inv_cdf(0.99)


@cache
def compute_t_critical_value(degrees_of_freedom: int) -> float:
    """Return the two-sided critical value of Student's t at ALPHA."""
    low, high = 0.0, pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        if _compute_central_t_probability(angle, degrees_of_freedom) < 1 - ALPHA:
            low = angle
        else:
            high = angle
    return sqrt(degrees_of_freedom) * tan(high)


def _compute_central_t_probability(angle: float, degrees_of_freedom: int) -> float:
    """Return P(|T| < sqrt(degrees_of_freedom) * tan(angle)), by its finite series."""
    is_odd = degrees_of_freedom % 2
    term, total = cos(angle) ** is_odd, 0.0
    for power in range(is_odd, degrees_of_freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if is_odd else sin(angle) * total


def compute_chi_squared_critical_value(degrees_of_freedom: int) -> float:
    """Return the upper 1% point of chi-squared, by the Wilson-Hilferty approximation."""
    variance = 2 / (9 * degrees_of_freedom)
    return degrees_of_freedom * (1 - variance + _Z_ONE_PERCENT * sqrt(variance)) ** 3
