from pydantic import Field

from syllabot.settings.base import Section


class AnswerSettings(Section):
    questions_per_day: int = Field(10, ge=0)
