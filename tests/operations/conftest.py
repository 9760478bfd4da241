import pytest

pytest.register_assert_rewrite("tests.operations.support")


@pytest.fixture
def backend():
    """Default to SQLite. Tests that also need PostgreSQL parametrize `backend`."""
    return "sqlite"
