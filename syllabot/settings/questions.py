"""Settings of learners' questions and library search."""

from pydantic import Field

from syllabot.settings.base import Section


class AnswerSettings(Section):
    questions_per_day: int = Field(10, ge=0)
    questions_per_minute: int = Field(20, ge=1)
    embedder: str = Field(
        "local:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", pattern=r"^(none|local:\S+)$"
    )
