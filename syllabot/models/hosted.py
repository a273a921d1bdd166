"""What the OpenAI and Anthropic backends share: a client made on first use, and what HTTP errors mean."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, Protocol, TypeVar
from urllib.parse import urlsplit

from syllabot.domain.certificates import CERTIFICATE_FIX, lacks_authority
from syllabot.domain.errors import Declined, ModelError
from syllabot.models.backend import ModelUnavailable, RateLimited, TransientError

_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_|usage limits", re.IGNORECASE)
_FLAGGED = re.compile(r"content_filter|invalid_prompt|flagged", re.IGNORECASE)
_NO_COUNTRY = re.compile(r"unsupported_country|location is not supported", re.IGNORECASE)
# Gemini and OpenRouter report these as a bad request.
_WRONG_KEY = re.compile(r"valid API key|API_KEY_INVALID", re.IGNORECASE)
_NO_MODEL = re.compile(r"not a valid model ID", re.IGNORECASE)
_SECONDS = re.compile(r"\d+(\.\d+)?")
_DELAY_IN_BODY = re.compile(r"retryDelay\W+([\d.]+)s")  # Gemini's Retry-After


class SdkClient(Protocol):
    async def close(self) -> None: ...


Client = TypeVar("Client", bound=SdkClient)


class HostedBackend(ABC, Generic[Client]):
    calls_at_once = 128
    deadline_seconds = 120.0
    hides_reasoning = True
    key_variable: str

    def __init__(self, model: str, key: str | None, base_url: str) -> None:
        self._model, self._key, self._base_url = model, key, base_url
        self.endpoint: str | None = urlsplit(base_url).netloc.rpartition("@")[2]
        self._client: Client | None = None
        self._connecting = asyncio.Lock()

    @abstractmethod
    def _connect(self) -> Client:
        """Import the SDK and make its client. This takes up to a second, so it runs in a thread."""

    async def _connected(self) -> Client:
        async with self._connecting:
            self._client = self._client or await asyncio.to_thread(self._connect)
            return self._client

    async def warm(self) -> None:
        await self._connected()

    async def aclose(self) -> None:
        if client := self._client:
            self._client = None
            await client.close()

    def _refusal(self, status: int, headers: Mapping[str, str], body: object) -> ModelError:
        """An error status as one of our errors. Replies about keys are never quoted: they repeat the key."""
        said = str(body).replace(self._key, "[key]") if self._key else str(body)
        wait = _seconds_to_wait(headers, said)
        if status in (400, 403) and _FLAGGED.search(said):
            return Declined()
        if status in (400, 403) and _NO_COUNTRY.search(said):
            return ModelUnavailable(
                f"{self.endpoint} does not serve the country that this machine is in. Choose another provider."
            )
        if status == 401 or (status == 400 and _WRONG_KEY.search(said)):
            return ModelUnavailable(f"the key was refused ({status}). Check {self.key_variable}.")
        # OpenRouter's 402 comes with a wait when only requests in flight stand in the way.
        if (status == 402 and not wait) or _NO_CREDIT.search(said):
            return ModelUnavailable("the account is out of credit. Top it up with the provider.")
        if status == 403:
            return ModelUnavailable(
                f"access was refused (403). Check the permissions of {self.key_variable}, "
                "and that the provider serves this machine's country."
            )
        if status in (404, 410) or (status == 400 and _NO_MODEL.search(said)):
            return ModelUnavailable(
                f"{self.endpoint} has no such model. It may be misspelt or retired, "
                "or a base URL may be wrong. Correct the setting that names it."
            )
        if status in (402, 429):
            return RateLimited(
                f"{self.endpoint} is busy, or the account is at its rate limit ({status}).", wait
            )
        # An error in the middle of a stream arrives under the stream's own 200.
        if status in (200, 408, 409) or status >= 500:
            return TransientError(f"{self.endpoint} is busy or down ({status}).", wait)
        return ModelError(f"the request was refused ({status}): {said[:300]}")

    def _unreachable(self, error: Exception) -> ModelError:
        if lacks_authority(error):
            return ModelUnavailable(f"no CA certificate here vouches for {self.endpoint}. {CERTIFICATE_FIX}")
        return TransientError(f"{self.endpoint} gave no readable reply ({type(error).__name__}).")


def _seconds_to_wait(headers: Mapping[str, str], said: str) -> float:
    delay = _DELAY_IN_BODY.search(said)
    seconds = _SECONDS.fullmatch(headers.get("retry-after") or (delay[1] if delay else ""))
    return float(seconds[0]) if seconds else 0.0
