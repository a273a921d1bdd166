import pytest

from syllabot.agent.staff import hire
from syllabot.run import Run
from syllabot.settings.models import ModelSettings
from tests.standins.providers import VERIFIER, WRITER


@pytest.fixture
async def hire_with(providers):
    hired = []

    def hire_with(**changes):
        hired.append(hire(ModelSettings(**providers.settings() | changes)))
        return hired[-1]

    yield hire_with
    for staff in hired:
        await staff.aclose()


@pytest.fixture
def staff(hire_with):
    return hire_with()


@pytest.fixture
def small_staff(hire_with):
    return hire_with(small_models=f"{WRITER},{VERIFIER}")


@pytest.fixture
def run():
    return Run()
