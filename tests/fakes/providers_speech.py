"""OpenAI's speech endpoints on the `Providers` server, and sound for tests.

providers.speech.will_hear("Bee.", Fault(503))   # otherwise it hears a lecture on tides
providers.speech.spoken                          # each text that it was asked to say
"""

import asyncio
import base64
import io
import json
import re
from dataclasses import dataclass

import numpy as np
import soundfile
from aiohttp import web

from tests.fakes.providers_wire import Fault, OpenAI
from tests.fakes.web_prose import stories

CHARACTERS_A_SECOND = 150  # ten times a person's pace, to keep the tests' sound short
_MODELS = {
    "transcriptions": ("gpt-transcribe",),
    "speech": ("kokoro",),  # OpenAI's own are withdrawn
    "realtime": ("gpt-realtime-2.1-mini", "gpt-realtime-1.5"),
}
_THINKING_TOKENS = 400  # of a realtime model that is left to reason


def babble(seconds, rate=16_000):
    """Samples that rise and fall in syllables, as speech does."""
    time = np.arange(int(seconds * rate)) / rate
    return (0.4 * np.sin(2 * np.pi * 440 * time) * np.sin(2 * np.pi * 2 * time) ** 4).astype(np.float32)


def sound_file(samples, kind="OGG", subtype=None, rate=16_000):
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", rate, 1, subtype, format=kind) as sound:
        for start in range(0, len(samples), 10 * rate):  # libsndfile's Vorbis overflows the stack on minutes
            sound.write(samples[start : start + 10 * rate])
    return file.getvalue()


def voice_note(seconds=2):
    return sound_file(babble(seconds), "OGG", "OPUS")


@dataclass
class Heard:
    name: str
    seconds: float


class SpeechEndpoints:
    def __init__(self, providers, app):
        self._providers, self._script = providers, []
        self.heard, self.spoken = [], []
        self.reword = lambda text: text
        self.fault = None  # of every attempt to speak
        app.router.add_post("/{provider}/v1/audio/transcriptions", self._transcribe)
        app.router.add_post("/{provider}/v1/audio/speech", self._speak)
        app.router.add_get("/{provider}/v1/realtime", self._realtime)

    def will_hear(self, *actions):
        """Each is words, a `Fault`, None for the usual reply, or an event to wait for before that."""
        self._script += actions

    def reset(self):
        self._script.clear()

    def _refusal(self, request, model, fault=None):
        unknown = model not in _MODELS[request.path.rpartition("/")[2]]
        fault = self._providers.admit(request)[1] or (OpenAI.unknown_model(model) if unknown else fault)
        return self._providers.refuse(OpenAI, fault) if isinstance(fault, Fault) else None

    async def _transcribe(self, request):
        form = await request.post()
        action = self._script.pop(0) if self._script else None
        with form["file"].file as file:
            info = soundfile.info(io.BytesIO(file.read()))
        assert form["file"].filename.endswith(info.format.lower())
        if (refusal := self._refusal(request, form["model"], action)) is not None:
            return refusal
        if isinstance(action, asyncio.Event):
            await action.wait()
        self.heard.append(Heard(form["file"].filename, info.duration))
        lecture = stories("tides", len(self.heard))[-1].text
        text = action if isinstance(action, str) else lecture[: lecture.rfind(".", 0, 450) + 1]
        return web.json_response({"text": text, "usage": {"type": "duration", "seconds": info.duration}})

    def _pcm(self, text):
        self.spoken.append(text)
        return (babble(len(text) / CHARACTERS_A_SECOND, 24_000) * 32767).astype("<i2").tobytes()

    async def _speak(self, request):
        body = await request.json()
        assert body["response_format"] == "pcm" and len(body["input"]) <= 4096
        if (refusal := self._refusal(request, body["model"], self.fault)) is not None:
            return refusal
        return web.Response(body=self._pcm(body["input"]))

    async def _realtime(self, request):
        if (refusal := self._refusal(request, request.query["model"], self.fault)) is not None:
            return refusal
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "session.created", "session": {"type": "realtime"}})
        async for message in socket:
            asked = json.loads(message.data)["response"]
            reasons = request.query["model"].startswith("gpt-realtime-2")
            if "reasoning" in asked and not reasons:
                error = {"type": "invalid_request_error", "message": "Unsupported option for this model."}
                await socket.send_json({"type": "error", "error": error | {"param": "response.reasoning"}})
                continue
            thinks = reasons and asked.get("reasoning") != {"effort": "minimal"}
            text_tokens = _THINKING_TOKENS * thinks
            text = re.sub(r"</?data>", "", asked["input"][0]["content"][0]["text"]).strip()
            pcm, sound_tokens = self._pcm(text), len(text) * 20 // 15
            text_tokens += len(text) // 4
            for start in range(0, len(pcm), 4800):
                delta = base64.b64encode(pcm[start : start + 4800]).decode()
                await socket.send_json({"type": "response.output_audio.delta", "delta": delta})
            said = {"type": "response.output_audio_transcript.done", "transcript": self.reword(text)}
            await socket.send_json(said)
            usage = {
                "input_tokens": 80 + len(text) // 4,
                "output_tokens": sound_tokens + text_tokens,
                "output_token_details": {"audio_tokens": sound_tokens, "text_tokens": text_tokens},
            }
            status = "completed" if usage["output_tokens"] <= asked["max_output_tokens"] else "incomplete"
            await socket.send_json({"type": "response.done", "response": {"status": status, "usage": usage}})
        return socket
