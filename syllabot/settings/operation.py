from typing import Annotated, Literal

from pydantic import BeforeValidator

from syllabot.settings.base import Section


class OperationSettings(Section):
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
