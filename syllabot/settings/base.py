"""What all settings share: how they are read, the checked types, and redacting secrets."""

import re
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

from pydantic import AfterValidator, BeforeValidator, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Item = TypeVar("Item")
# Local model servers take placeholder keys such as "none", which must not be cut out of ordinary text.
_SHORTEST_SECRET = 8
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@")


def _split_at_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _api_key(key: SecretStr) -> SecretStr:
    # An HTTP library would refuse anything else with an error that quotes the key.
    if not re.fullmatch(r"[!-~]+", text := key.get_secret_value().strip()):
        raise ValueError("a key holds no spaces, curly quotes or accents; copy it again")
    return SecretStr(text)


def _web_address(text: str) -> str:
    if not (address := text.strip().rstrip("/")).lower().startswith(("http://", "https://")):
        raise ValueError("an address starts with http:// or https://")
    HttpUrl(address.replace("{language}", "en"))
    return address


CommaList = Annotated[tuple[Item, ...], NoDecode, BeforeValidator(_split_at_commas)]
ApiKey = Annotated[SecretStr, AfterValidator(_api_key)]
WebAddress = Annotated[str, AfterValidator(_web_address)]  # with no slash at its end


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
