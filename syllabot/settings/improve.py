from pydantic import Field

from syllabot.settings.base import CommaList, Section
from syllabot.settings.models import ModelName


class ImproveSettings(Section):
    judges: CommaList[ModelName] = ()
    # A day's allowance for self-improvement, within the overall caps. Zero switches it off.
    improve_budget_usd: float = Field(0.05, ge=0)
    improve_budget_tokens: int = Field(100_000, ge=0)
