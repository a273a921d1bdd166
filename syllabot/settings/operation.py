from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from syllabot.settings.base import Section


class OperationSettings(Section):
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    log_format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"
    jobs_at_once: int | None = Field(None, ge=1)
    worker_timeout_seconds: float = Field(60, gt=0)
    backup_days: int = Field(30, ge=1)
