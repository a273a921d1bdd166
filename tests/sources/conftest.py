import pytest

from syllabot.settings.sources import SourceSettings
from syllabot.sources.catalog import Catalog


@pytest.fixture
async def open_catalog(web):
    """Catalogs whose services are all the stand-in."""
    catalogs = []

    def open_one(**changes):
        catalogs.append(Catalog(SourceSettings(**{**web.settings(), **changes})))
        return catalogs[-1]

    yield open_one
    for catalog in catalogs:
        await catalog.aclose()


@pytest.fixture
def catalog(open_catalog):
    return open_catalog()
