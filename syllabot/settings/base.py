import re
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

from pydantic import BeforeValidator, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Item = TypeVar("Item")
# Local model servers take placeholder keys such as "none", which must not be cut out of ordinary text.
_SHORTEST_SECRET = 8
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@")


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
        """`text` without any token, key or password, for logs, traces and messages."""
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    @cached_property
    def _secrets(self) -> list[str]:
        whole = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        passwords = [found[1] for secret in whole if (found := _PASSWORD_IN_URL.search(secret))]
        forms = (
            form for secret in whole + passwords for form in (secret, quote(secret, safe=""), unquote(secret))
        )
        return [form for form in dict.fromkeys(forms) if len(form) >= _SHORTEST_SECRET]
