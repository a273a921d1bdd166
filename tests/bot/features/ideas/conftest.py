import pytest

from tests.fakes.trends import FakeTrends


@pytest.fixture
def web():
    with FakeTrends() as running:
        yield running
