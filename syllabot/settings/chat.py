from pydantic import Field

from syllabot.settings.base import ApiKey, Section, WebAddress


class ChatSettings(Section):
    telegram_bot_token: ApiKey | None = Field(None, validation_alias="TELEGRAM_BOT_TOKEN")
    telegram_api_url: WebAddress = "https://api.telegram.org"
    telegram_messages_per_second: int = Field(30, ge=1)
    telegram_chat_messages_per_second: float = Field(1, gt=0)
    telegram_webhook_url: WebAddress | None = None
    telegram_webhook_host: str = "127.0.0.1"
    telegram_webhook_port: int = Field(8443, ge=1, le=65535)
    discord_bot_token: ApiKey | None = Field(None, validation_alias="DISCORD_BOT_TOKEN")
