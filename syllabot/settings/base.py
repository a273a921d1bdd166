from typing import Annotated, TypeVar

from pydantic import BeforeValidator, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Item = TypeVar("Item")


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

    def secrets(self) -> list[str]:
        """Every token and key that is set, so that logs and traces can leave them out."""
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
