import pytest


@pytest.fixture
def database_url():
    """None stands for the default, SQLite in the data folder."""
    return
