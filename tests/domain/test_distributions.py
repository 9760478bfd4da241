import pytest

from models.domain.analytics.distributions import (
    compute_chi_squared_critical_value,
    compute_t_critical_value,
)


@pytest.mark.parametrize(
    ("degrees_of_freedom", "t_value", "chi_squared_value"),
    [(1, 12.706, 6.635), (2, 4.303, 9.210), (5, 2.571, 15.086), (60, 2.000, 88.379)],
)
def test_critical_values_match_tables(degrees_of_freedom, t_value, chi_squared_value):
    assert compute_t_critical_value(degrees_of_freedom) == pytest.approx(t_value, abs=0.001)
    assert compute_chi_squared_critical_value(degrees_of_freedom) == pytest.approx(
        chi_squared_value, rel=0.01
    )
