"""The basic settings: where data is kept, who may use the bot, and what it may spend."""

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from syllabot.platforms import CHAT_PLATFORMS
from syllabot.settings.base import CommaList, Section

AccountName = Annotated[
    str, StringConstraints(to_lower=True, pattern=rf"^(?i)({'|'.join(CHAT_PLATFORMS)}):\d+$")
]


class TutorSettings(Section):
    home: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: platformdirs.user_data_path("syllabot")
    )
    database_url: SecretStr | None = None
    owners: CommaList[AccountName] = ()
    open_to_all: bool = False
    daily_budget_usd: float = Field(2.0, ge=0)
    learner_budget_usd: float = Field(0.25, ge=0)
    daily_budget_tokens: int = Field(4_000_000, ge=0)
    learner_budget_tokens: int = Field(500_000, ge=0)

    @property
    def database(self) -> str:
        return (
            self.database_url.get_secret_value()
            if self.database_url
            else f"sqlite:///{self.home / 'syllabot.db'}"
        )
