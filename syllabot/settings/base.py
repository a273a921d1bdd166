from typing import Annotated, TypeVar

from pydantic import BeforeValidator, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Item = TypeVar("Item")
# Local model servers take placeholder keys such as "none", which must not be cut out of ordinary text.
_SHORTEST_SECRET = 8


def _split_at_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaList = Annotated[tuple[Item, ...], NoDecode, BeforeValidator(_split_at_commas)]


class Section(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SYLLABOT_",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
        defer_build=True,
    )

    def redact(self, text: str) -> str:
        """`text` without any token or key, for logs, traces and messages."""
        for _, value in self:
            if isinstance(value, SecretStr) and len(secret := value.get_secret_value()) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[secret]")
        return text
