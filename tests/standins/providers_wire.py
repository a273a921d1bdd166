"""The OpenAI and Anthropic wire formats: what a request must look like, and how a reply is sent."""

import json
from dataclasses import dataclass


def tokens(data):
    return -(-len(data if isinstance(data, bytes) else data.encode()) // 4)


@dataclass
class Outcome:
    model: str
    input_tokens: int
    output_tokens: int
    stop: str  # "complete", "cut_short" or "refused"


def _event(data, name=None):
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def _loose_objects(schema):
    if isinstance(schema, list):
        return any(map(_loose_objects, schema))
    if not isinstance(schema, dict):
        return False
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return True
    return any(map(_loose_objects, schema.values()))


class OpenAI:
    name = "openai"

    @staticmethod
    def read(body):
        """The system prompt, the user prompt, the schema, its name and the limit on output."""
        shape = body.get("response_format", {}).get("json_schema", {})
        system, user = (
            "\n".join(message["content"] for message in body["messages"] if message["role"] == role)
            for role in ("system", "user")
        )
        limit = body.get("max_completion_tokens") or body.get("max_tokens")
        return system, user, shape.get("schema"), shape.get("name"), limit

    @staticmethod
    def objection(body):
        if "max_tokens" in body and body["model"].startswith("gpt-"):
            return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if _loose_objects(body.get("response_format")):
            return "Invalid schema: every object must require all its properties and allow no others."
        return None

    @staticmethod
    def error(message, code):
        return {"error": {"message": message, "type": code, "param": None, "code": code}}

    @staticmethod
    def model(name, retires):
        return {"id": name, "object": "model", "created": 1, "owned_by": "system", "shutdown_date": retires}

    @staticmethod
    def _envelope(outcome, kind, choices, usage=False):
        counts = {
            "prompt_tokens": outcome.input_tokens,
            "completion_tokens": outcome.output_tokens,
            "total_tokens": outcome.input_tokens + outcome.output_tokens,
        }
        envelope = {"id": "chatcmpl-1", "object": kind, "created": 1, "model": outcome.model}
        return envelope | {"choices": choices} | ({"usage": counts} if usage else {})

    @staticmethod
    def _choice(outcome, finished, **content):
        finish = "length" if outcome.stop == "cut_short" else "stop"
        return [{"index": 0, "finish_reason": finish if finished else None, **content}]

    @classmethod
    def whole(cls, outcome, text):
        message = {"role": "assistant", "content": None, "refusal": None}
        message["refusal" if outcome.stop == "refused" else "content"] = text
        return cls._envelope(
            outcome, "chat.completion", cls._choice(outcome, True, message=message, logprobs=None), True
        )

    @classmethod
    def _chunk(cls, outcome, delta, finished=False):
        return _event(
            cls._envelope(outcome, "chat.completion.chunk", cls._choice(outcome, finished, delta=delta))
        )

    @classmethod
    def opening(cls, outcome):
        return cls._chunk(outcome, {"role": "assistant", "content": ""})

    @classmethod
    def piece(cls, outcome, text):
        return cls._chunk(outcome, {"refusal" if outcome.stop == "refused" else "content": text})

    @classmethod
    def closing(cls, outcome):
        usage = _event(cls._envelope(outcome, "chat.completion.chunk", [], True))
        return cls._chunk(outcome, {}, True) + usage + b"data: [DONE]\n\n"

    @classmethod
    def overload(cls):
        return _event(cls.error("The server is overloaded.", "server_error"))


class Anthropic:
    name = "anthropic"

    @staticmethod
    def read(body):
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        user = "\n".join(message["content"] for message in body["messages"])
        return body.get("system", ""), user, schema, schema and schema.get("title"), body["max_tokens"]

    @staticmethod
    def objection(body):
        if sampling := {"temperature", "top_p", "top_k"} & set(body):
            return f"{sampling.pop()}: Extra inputs are not permitted"
        if not all(message["content"].strip() for message in body["messages"]):
            return "messages: text content blocks must be non-empty"
        if _loose_objects(body.get("output_config")):
            return "output_config.format.schema: additionalProperties must be false"
        return None

    @staticmethod
    def error(message, code):
        return {"type": "error", "error": {"type": code, "message": message}, "request_id": "req_1"}

    @staticmethod
    def model(name, retires):
        return {
            "id": name,
            "type": "model",
            "display_name": name,
            "created_at": "2026-01-01T00:00:00Z",
            "lifecycle": "deprecated" if retires else "active",
            "retires_at": retires and f"{retires}T00:00:00Z",
        }

    @staticmethod
    def _stop(outcome):
        reason = {"complete": "end_turn", "cut_short": "max_tokens", "refused": "refusal"}[outcome.stop]
        return {"stop_reason": reason, "stop_sequence": None}

    @classmethod
    def whole(cls, outcome, text):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": outcome.model,
            "content": [{"type": "text", "text": text}],
            "usage": {"input_tokens": outcome.input_tokens, "output_tokens": outcome.output_tokens},
        } | cls._stop(outcome)

    @staticmethod
    def _typed(kind, **data):
        return _event({"type": kind, **data}, kind)

    @classmethod
    def opening(cls, outcome):
        usage = {"input_tokens": outcome.input_tokens, "output_tokens": 1}
        message = cls.whole(outcome, "") | {"content": [], "stop_reason": None, "usage": usage}
        block = cls._typed("content_block_start", index=0, content_block={"type": "text", "text": ""})
        return cls._typed("message_start", message=message) + block

    @classmethod
    def piece(cls, outcome, text):
        return cls._typed("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    @classmethod
    def closing(cls, outcome):
        usage = {"output_tokens": outcome.output_tokens}
        delta = cls._typed("message_delta", delta=cls._stop(outcome), usage=usage)
        return cls._typed("content_block_stop", index=0) + delta + cls._typed("message_stop")

    @classmethod
    def overload(cls):
        return _event(cls.error("Overloaded", "overloaded_error"), "error")
