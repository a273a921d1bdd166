"""OpenAI's speech models, and those of any server with the same audio endpoints."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any

from syllabot.domain.errors import Declined, ModelError
from syllabot.domain.voice import Piece
from syllabot.models.backend import TransientError
from syllabot.models.openai_chat import OpenAIBackend
from syllabot.models.speech.metered import Misread, Said, SoundUsage
from syllabot.outbound import tls_context
from syllabot.prompts import render

if TYPE_CHECKING:
    from openai.types.realtime import RealtimeResponse

_WORD = re.compile(r"[^\s.,;:!?…\"“”()—-]+")
_PLAIN_WORD = re.compile(r"(?:[^\W\d_]|'){2,}|[ai]|[가-힣]")


class OpenAISpeech(OpenAIBackend):
    """It shares the chat backend's client and its reading of errors."""

    calls_at_once = 4
    deadline_seconds = 90.0
    _takes_effort = True  # until it refuses one, as the realtime models that never reason may

    async def is_fetched(self, language: str) -> bool:
        return True

    async def prepare(self, language: str) -> None:
        await self.warm()

    def speaks(self, language: str) -> bool:
        return True

    async def hear(self, piece: Piece, language: str) -> str:
        # No language is named: people answer in another than their lessons', and these models can tell.
        name = "sound.ogg" if piece.data.startswith(b"OggS") else "sound.flac"
        client = await self._connected()
        with self._translated_errors():
            heard = await client.audio.transcriptions.create(model=self._model, file=(name, piece.data))
            return heard.text

    async def say(self, text: str, language: str, most_tokens: int) -> Said:
        client = await self._connected()
        with self._translated_errors(), self._translated_handshake():
            if "realtime" in self._model:
                return await self._read_out(text, language, most_tokens)
            reply = await client.audio.speech.create(
                model=self._model, voice="alloy", input=text, response_format="pcm"
            )
            return Said(reply.content)

    async def _read_out(self, text: str, language: str, most_tokens: int) -> Said:
        """A realtime model is a talker and no reader, so what it says is compared with the text."""
        prompt = render("voice/read_aloud", text=text, language=language)
        pcm, said = bytearray(), ""
        # Reasoning is billed as output, for which the limit leaves little room beside the speech.
        effort: Any = {"reasoning": {"effort": "minimal"}} if self._takes_effort else {}
        client = await self._connected()
        # The SDK's HTTP client finds the system's certificates, but its sockets know only Python's.
        options: Any = {"ssl": tls_context()} if client.base_url.scheme == "https" else {}
        async with client.realtime.connect(
            model=self._model, websocket_connection_options={"max_size": None} | options
        ) as connection:
            await connection.response.create(
                response={
                    "conversation": "none",
                    "instructions": prompt.system,
                    "input": [
                        {
                            "type": "message",
                            "role": "user",
                            "content": [{"type": "input_text", "text": prompt.user}],
                        }
                    ],
                    "output_modalities": ["audio"],
                    "audio": {"output": {"voice": "marin", "format": {"type": "audio/pcm", "rate": 24000}}},
                    "max_output_tokens": min(most_tokens, 4096),
                }
                | effort
            )
            async for event in connection:
                if event.type == "response.output_audio.delta":
                    pcm += base64.b64decode(event.delta)
                elif event.type == "response.output_audio_transcript.done":
                    said += f" {event.transcript}"
                elif event.type == "error":
                    if effort and "reasoning" in event.error.to_json().lower():
                        self._takes_effort = False
                        raise TransientError("it does not take a setting for its reasoning.")
                    raise self._failure(event.error.to_dict())
                elif event.type == "response.done":
                    usage = self._usage_of(event.response)
                    if event.response.status != "completed" or not is_faithful(said, prompt.user):
                        raise Misread(usage)
                    return Said(bytes(pcm), usage)
        raise TransientError("it hung up before it had finished.")

    def _usage_of(self, response: "RealtimeResponse") -> SoundUsage | None:
        """Raises if the response failed."""
        if details := response.status_details:
            if details.reason == "content_filter":
                raise Declined
            if details.error:
                raise self._failure(details.error.to_dict())
        if not (usage := response.usage) or not usage.output_token_details:
            return None
        sound = usage.output_token_details.audio_tokens or 0
        return SoundUsage(usage.input_tokens or 0, usage.output_tokens or 0, output_audio_tokens=sound)

    def _failure(self, error: dict[str, object]) -> ModelError:
        """An error event has no status, so it gets the one that its code would have over HTTP."""
        statuses = {"invalid_api_key": 401, "model_not_found": 404, "rate_limit_exceeded": 429}
        usual = 400 if error.get("type") == "invalid_request_error" else 500
        return self._refusal(statuses.get(str(error.get("code")), usual), {}, error)

    @contextmanager
    def _translated_handshake(self) -> Iterator[None]:
        from websockets import InvalidStatus

        try:
            yield
        except InvalidStatus as error:
            body = bytes(error.response.body).decode(errors="replace")
            raise self._refusal(error.response.status_code, {}, body) from None


def is_faithful(said: str, text: str) -> bool:
    """Whether `said` has the text's words and no others, though it may spell out a number, symbol or letter."""
    wanted, heard = (
        _WORD.findall(re.sub("</?data>", " ", words).casefold().replace("’", "'")) for words in (text, said)
    )
    for _, start, end, said_start, said_end in SequenceMatcher(None, wanted, heard, False).get_opcodes():
        before, after = "".join(wanted[start:end]), "".join(heard[said_start:said_end])
        is_prose = all(_PLAIN_WORD.fullmatch(word) for word in wanted[start:end])
        is_spelled_out = not is_prose and 0 < len(after) <= 12 * len(before) and not re.search(r"\d", after)
        if before != after and not is_spelled_out:
            return False
    return True
