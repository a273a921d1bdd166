import pytest

from tests.standins.trends import TrendsStandIn


@pytest.fixture
def web():
    with TrendsStandIn() as running:
        yield running
