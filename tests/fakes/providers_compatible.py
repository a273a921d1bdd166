"""Servers that speak Chat Completions, each with the habits that its docs and its users report.

`providers.compatible("gemini")` gives the settings that reach one.
"""

from tests.fakes.providers_wire import Fault, OpenAI

_BAD_REQUEST = "invalid_request_error"


class Compatible(OpenAI):
    """A server of one's own, which passes over the parameters that it does not know."""

    @staticmethod
    def objection(body):
        return None

    @staticmethod
    def out_of_room(body):
        return None

    @staticmethod
    def unknown_model(name):
        return Fault(404, f"model '{name}' not found", "not_found_error")


class Ollama(Compatible):
    served = ("qwen3:8b", "gemma3:latest", "gemma3")
    listed = ("qwen3:8b", "gemma3:latest")

    @classmethod
    def read(cls, body):
        return *super().read(body)[:4], body.get("max_tokens", 10**9)  # the newer name is ignored


class LlamaCpp(Compatible):
    """It has one model, answers to any name, and lists the file."""

    listed = ("../models/Qwen3-8B-Q4_K_M.gguf",)


class Azure(OpenAI):
    """Requests name a deployment, here of GPT-6. The listing has base models, deployed or not."""

    served = ("tutor", "checker", "gpt-6-luna")
    listed = ("gpt-6-luna-2026-09-01", "gpt-6.1-terra")

    @staticmethod
    def objection(body):
        return OpenAI.objection(body | {"model": "gpt-6-luna"})

    @staticmethod
    def unknown_model(name):
        return Fault(404, "The API deployment for this resource does not exist.", "DeploymentNotFound")


class Gemini(Compatible):
    """It refuses unknown fields, cannot stop thinking, and counts thoughts only in the total."""

    served = ("gemini-3.8-flash", "gemini-3.5-flash-lite")
    listed = tuple(f"models/{name}" for name in served)
    _FIELDS = "model messages max_tokens reasoning_effort response_format stream stream_options"

    @classmethod
    def objection(cls, body):
        if unknown := set(body) - set(cls._FIELDS.split()):
            return f'Invalid JSON payload received. Unknown name "{unknown.pop()}": Cannot find field.'
        if body.get("reasoning_effort") == "none":
            return "Budget 0 is invalid. This model only works in thinking mode."
        return None

    @staticmethod
    def thinking_tokens(body):
        return 60 if body.get("reasoning_effort") == "low" else 600

    @staticmethod
    def wrong_key(key):
        return Fault(400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT")

    @staticmethod
    def error(fault):
        return [{"error": {"code": fault.status, "message": fault.message, "status": fault.code}}]

    @staticmethod
    def usage(outcome):
        return {
            "prompt_tokens": outcome.input_tokens,
            "completion_tokens": outcome.output_tokens - outcome.thinking_tokens,
            "total_tokens": outcome.input_tokens + outcome.output_tokens,
        }


class OpenRouter(Compatible):
    """Its listing needs no key, and lacks the variants, such as `:nitro`, that a request may name."""

    served = ("openai/gpt-6-luna", "openai/gpt-6-luna:nitro", "anthropic/claude-haiku-5.5")
    listed = ("openai/gpt-6-luna", "anthropic/claude-haiku-5.5")
    lists_to_anyone = True

    @staticmethod
    def unknown_model(name):
        return Fault(400, f"{name} is not a valid model ID", _BAD_REQUEST)

    @staticmethod
    def error(fault):
        return {"error": {"code": fault.status, "message": fault.message}}


COMPATIBLE = {wire.__name__.lower(): wire for wire in (Ollama, LlamaCpp, Azure, Gemini, OpenRouter)}
