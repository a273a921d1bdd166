from pydantic import Field, SecretStr

from syllabot.settings.base import CommaList, Section


class SourceSettings(Section):
    offline: bool = False
    sources: CommaList[str] = ()  # the operator's feeds, files and folders, open to every learner
    tavily_api_key: SecretStr | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_base_url: str | None = Field(None, validation_alias="TAVILY_BASE_URL")
