"""What we send, and what the fake answers, against the providers' own descriptions and recordings."""

import json
from enum import IntEnum
from typing import Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field, TypeAdapter

from syllabot.domain.errors import ModelError
from syllabot.models.schema import wire_schema
from syllabot.prompts import Prompt
from syllabot.run import Run
from tests.fakes.providers import VERIFIER, WRITER, Recorded
from tests.fakes.providers_wire import Anthropic, OpenAI, Outcome
from tests.shared_data import SHARED, needs_shared

PROMPT = Prompt("quiz", "Write a quiz.", "Tides.")
OUTCOME = Outcome("model", 10, 2, "complete")
SHEET = {"items": [{"title": "Tides", "options": ["a", "b"], "level": 1, "kind": None}]}


class Grade(IntEnum):
    """For developers."""

    LOW = 1
    HIGH = 2


class Item(BaseModel):
    """For developers."""

    title: str = Field(description="For the model", max_length=80)
    options: tuple[str, str]
    level: Grade = Grade.LOW
    kind: Literal["why", "how"] | None = None


class Sheet(BaseModel):
    items: list[Item]


def events(wire):
    stream = wire.opening(OUTCOME) + wire.piece(OUTCOME, "Hi") + wire.closing(OUTCOME)
    return [json.loads(line[6:]) for line in stream.decode().splitlines() if line.startswith("data: {")]


async def requests_of(server, model):
    server.always(SHEET)
    await model.ask(Run(), PROMPT, Sheet, max_tokens=99)
    _ = [item async for item in model.ask_partially(Run(), PROMPT, Sheet, max_tokens=99)]
    return [call.body for call in server.calls]


def test_a_schema_keeps_its_rules_and_loses_what_only_developers_read():
    schema = wire_schema(Sheet)
    jsonschema.validate(SHEET, schema)
    item = schema["properties"]["items"]["items"]
    assert item["required"] == ["title", "options", "level", "kind"]
    assert item["properties"]["title"] == {"type": "string", "description": "For the model", "maxLength": 80}
    assert item["properties"]["level"] == {"enum": [1, 2], "type": "integer"}
    assert not any(word in json.dumps(schema) for word in ("developers", "$ref", "default", "prefixItems"))


@needs_shared
async def test_openai_traffic_follows_the_published_specification(server, open_model):
    components = json.loads((SHARED / "specs/openai-openapi.json").read_bytes())["components"]

    def check(name, value):
        schema = {"$ref": f"#/components/schemas/{name}", "components": components}
        jsonschema.Draft202012Validator(schema).validate(value)

    for body in await requests_of(server, open_model(WRITER)):
        check("CreateChatCompletionRequest", body)
    check("CreateChatCompletionResponse", OpenAI.whole(OUTCOME, "Hi"))
    check("CreateChatCompletionStreamResponse", events(OpenAI)[-2])


async def test_anthropic_traffic_follows_the_sdk_types(server, open_model):
    from anthropic import types

    known = types.message_create_params.MessageCreateParamsStreaming.__annotations__
    for body in await requests_of(server, open_model(VERIFIER)):
        assert set(body) <= set(known)
        TypeAdapter(types.OutputConfigParam).validate_python(body["output_config"], extra="forbid")
        TypeAdapter(types.ThinkingConfigParam).validate_python(body["thinking"], extra="forbid")
    types.Message.model_validate(Anthropic.whole(OUTCOME, "Hi"))
    TypeAdapter(list[types.RawMessageStreamEvent]).validate_python(events(Anthropic))


def recorded(name):
    response = json.loads((SHARED / f"data/api_replies/{name}.json").read_bytes())["response"]
    body = response["body"] if isinstance(response["body"], str) else json.dumps(response["body"])
    return Recorded(body, response["content_type"], response["status"])


@needs_shared
@pytest.mark.parametrize(
    ("name", "recording", "begins", "tokens"),
    [
        (VERIFIER, "anthropic_stream_text", "Hello", (10, 4)),
        (VERIFIER, "anthropic_stream_thinking", "1. **Pouch**", (46, 133)),
        (WRITER, "openai_chat_stream_text", "The capital of the UK is London.", (78, 9)),
    ],
)
async def test_recorded_streams_are_read(server, open_model, name, recording, begins, tokens):
    server.script(recorded(recording))
    run = Run()
    text = "".join([piece async for piece in open_model(name).stream(run, PROMPT, max_tokens=99)])
    assert text.startswith(begins)
    assert [(step.input_tokens, step.output_tokens) for step in run.steps] == [tokens]


@needs_shared
@pytest.mark.parametrize(
    ("name", "recording", "tokens"),
    [(VERIFIER, "anthropic_message", 20), (WRITER, "openai_chat_completion", 24)],
)
async def test_recorded_prose_is_metered_and_repaired(server, open_model, name, recording, tokens):
    server.script(recorded(recording), SHEET)
    await open_model(name).ask(run := Run(), PROMPT, Sheet, max_tokens=99)
    assert (run.steps[0].ok, run.steps[0].input_tokens) == (False, tokens)


@needs_shared
async def test_a_recorded_error_reaches_the_operator_in_the_providers_words(server, open_model):
    server.script(recorded("anthropic_error_400"))
    with pytest.raises(ModelError, match="does not support effort level"):
        await open_model(VERIFIER).ask(Run(), PROMPT, Sheet, max_tokens=99)
