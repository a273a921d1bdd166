"""What the OpenAI and Anthropic backends share: a client made on first use, and what HTTP errors mean."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, Protocol, TypeVar
from urllib.parse import urlsplit

from syllabot.domain.errors import ModelError
from syllabot.models.backend import ModelUnavailable, PassingFault

_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_|usage limits", re.IGNORECASE)
_SECONDS = re.compile(r"\d+(\.\d+)?")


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
        if status in (401, 403):
            return ModelUnavailable(f"the key was refused ({status}). Check {self.key_variable}.")
        if status == 402 or _NO_CREDIT.search(str(body)):
            return ModelUnavailable("the account is out of credit. Top it up with the provider.")
        if status in (404, 410):
            return ModelUnavailable(
                f"{self.endpoint} has no such model. It may be misspelt or retired, "
                "or a base URL may be wrong. Correct the setting that names it."
            )
        # An error in the middle of a stream arrives under the stream's own 200.
        if status in (200, 408, 409, 429) or status >= 500:
            wait = _SECONDS.fullmatch(headers.get("retry-after", ""))
            return PassingFault(f"{self.endpoint} is busy or down ({status}).", float(wait[0]) if wait else 0)
        said = str(body).replace(self._key, "[key]") if self._key else str(body)
        return ModelError(f"the request was refused ({status}): {said[:300]}")

    def _unreachable(self, error: Exception) -> PassingFault:
        return PassingFault(f"{self.endpoint} gave no readable reply ({type(error).__name__}).")
