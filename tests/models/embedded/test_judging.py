import pytest

from syllabot.agent.improvement.distil import usable_advice
from syllabot.agent.improvement.judge import calibrate
from syllabot.agent.models import load_models
from syllabot.run import Run
from syllabot.settings.models import ModelSettings


def test_a_judges_remark_on_the_two_works_is_no_advice():
    said = ["Work 2 explains why ice floats, while Work 1 is vague.", "Work through one example."]
    assert usable_advice(said) == ("Work through one example.",)


@pytest.mark.real
@pytest.mark.timeout(1200)
async def test_the_default_writer_passes_the_judges_calibration():
    models = load_models(ModelSettings())
    try:
        assert await calibrate(Run(), models.planner)
    finally:
        await models.aclose()
