from pydantic import Field, SecretStr

from syllabot.settings.base import Section


class IdeaSettings(Section):
    github_token: SecretStr | None = Field(None, validation_alias="GITHUB_TOKEN")
