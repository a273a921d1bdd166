import pytest

from syllabot.models.selection import open_chat_model
from syllabot.settings.models import ModelSettings
from tests.fakes.providers import VERIFIER, WRITER, Providers


@pytest.fixture
async def server():
    async with Providers() as providers:
        yield providers


@pytest.fixture
async def open_model(server):
    opened = []

    def open_model(name, **changes):
        opened.append(open_chat_model(name, ModelSettings(**server.settings() | changes)))
        return opened[-1]

    yield open_model
    for model in opened:
        await model.aclose()


@pytest.fixture(params=[WRITER, VERIFIER])
def model_name(request):
    return request.param


@pytest.fixture
def model(open_model, model_name):
    return open_model(model_name)
