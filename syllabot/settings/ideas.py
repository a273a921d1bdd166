from typing import Annotated

from pydantic import Field, SecretStr, StringConstraints

from syllabot.settings.base import CommaList, Section


class IdeaSettings(Section):
    reddit_client_id: str | None = Field(None, validation_alias="REDDIT_CLIENT_ID")
    reddit_client_secret: SecretStr | None = Field(None, validation_alias="REDDIT_CLIENT_SECRET")
    youtube_api_key: SecretStr | None = Field(None, validation_alias="YOUTUBE_API_KEY")
    youtube_channels: CommaList[Annotated[str, StringConstraints(pattern=r"^UC[\w-]{22}$")]] = ()
    hacker_news_url: str = "https://hn.algolia.com"
    github_url: str = "https://api.github.com"
    reddit_url: str = "https://oauth.reddit.com"
    reddit_login_url: str = "https://www.reddit.com"
    youtube_url: str = "https://www.youtube.com"
    youtube_api_url: str = "https://www.googleapis.com"
