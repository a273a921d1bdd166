import pytest

from syllabot.agent.improve.distil import usable_advice
from syllabot.agent.improve.judge import calibrate
from syllabot.agent.staff import hire
from syllabot.run import Run
from syllabot.settings.models import ModelSettings


def test_a_judges_remark_on_the_two_works_is_no_advice():
    said = ["Work 2 explains why ice floats, while Work 1 is vague.", "Work through one example."]
    assert usable_advice(said) == ("Work through one example.",)


@pytest.mark.real
@pytest.mark.timeout(1200)
async def test_the_default_writer_passes_the_judges_calibration():
    staff = hire(ModelSettings())
    try:
        assert await calibrate(Run(), staff.planner)
    finally:
        await staff.aclose()
