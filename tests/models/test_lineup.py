import asyncio
from contextlib import aclosing

import psutil
import pytest
from pydantic import BaseModel, Field

from syllabot.domain.errors import BadInput, ModelError
from syllabot.models import embedded_chat, hub
from syllabot.models.lineup import (
    ANTHROPIC_MODELS,
    EMBEDDED_VERIFIER,
    EMBEDDED_WRITER,
    OPENAI_MODELS,
    choose_models,
    open_chat_model,
)
from syllabot.prompts import Prompt
from syllabot.run import Run
from syllabot.settings import load_settings

(LUNA, TERRA), (HAIKU, SONNET) = OPENAI_MODELS, ANTHROPIC_MODELS
OPENAI, ANTHROPIC = "OPENAI_API_KEY=sk-a\n", "ANTHROPIC_API_KEY=sk-b\n"
OLLAMA = "OPENAI_BASE_URL=http://127.0.0.1:11434/v1\n"


@pytest.fixture
def settings_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)

    def read(text):
        (tmp_path / ".env").write_text(text, encoding="utf-8")
        return load_settings()

    return read


@pytest.mark.parametrize(
    ("env", "lineup"),
    [
        ("", (EMBEDDED_WRITER, EMBEDDED_WRITER, EMBEDDED_VERIFIER)),
        (OPENAI + ANTHROPIC, (LUNA, HAIKU, HAIKU)),
        (OPENAI, (LUNA, TERRA, TERRA)),
        (ANTHROPIC, (HAIKU, SONNET, SONNET)),
        (f"{OPENAI}SYLLABOT_VERIFIER={LUNA}", (TERRA, LUNA, LUNA)),
        (f"{OPENAI}{ANTHROPIC}SYLLABOT_WRITER={HAIKU}", (HAIKU, LUNA, LUNA)),
        (
            f"{OLLAMA}{OPENAI}SYLLABOT_WRITER=OpenAI: qwen3:8b",
            ("openai:qwen3:8b",) * 2 + (EMBEDDED_VERIFIER,),
        ),
        (f"{OLLAMA}{ANTHROPIC}SYLLABOT_WRITER=openai:qwen3", ("openai:qwen3", HAIKU, HAIKU)),
    ],
)
def test_the_keys_decide_who_writes_plans_and_verifies(settings_from, env, lineup):
    assert choose_models(settings_from(env)) == lineup


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        (f"{OPENAI}SYLLABOT_WRITER={LUNA}\nSYLLABOT_VERIFIER={LUNA}-2026-09-01", "blind spots"),
        (OLLAMA, "SYLLABOT_WRITER=openai:MODEL"),
        (f"SYLLABOT_WRITER={HAIKU}", "ANTHROPIC_API_KEY"),
        ("SYLLABOT_WRITER=gpt-6-luna", "openai:MODEL"),
        ("SYLLABOT_PRICES=openai:qwen3=cheap", "0.15/0.60"),
        ("OPENAI_BASE_URL=localhost:11434", "http://"),
        ("OPENAI_API_KEY=“sk-secret”", "copy it again"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(settings_from, env, advice):
    with pytest.raises(BadInput, match=advice) as raised:
        settings = settings_from(env)
        open_chat_model(choose_models(settings).writer, settings)
    assert "sk-" not in str(raised.value)


def test_the_embedded_writer_is_shared_and_knows_its_one_language(settings_from):
    model = open_chat_model(EMBEDDED_WRITER, settings_from(""))
    assert model is open_chat_model(EMBEDDED_WRITER, settings_from(""))
    assert (model.profile.small_jobs, model.profile.writes("en-GB"), model.profile.writes("ko")) == (
        True,
        True,
        False,
    )


async def test_a_missing_runtime_names_the_extra(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda _: None)
    with pytest.raises(ModelError, match=r"syllabot\[local\]"):
        await hub.download("any/model", ["config.json"])


class Fruits(BaseModel):
    names: tuple[str, ...] = Field(min_length=2, max_length=2)


@pytest.mark.real
async def test_a_real_embedded_model_obeys_schemas_and_outlives_an_interruption_and_a_kill(settings_from):
    model = open_chat_model("local:HuggingFaceTB/SmolLM2-135M-Instruct", settings_from(""))
    fruits = Prompt("fruits", "Reply in JSON.", "Name two fruits.")
    async with aclosing(model):
        story = model.stream(Run(), Prompt("story", "Be long.", "Tell a story."), max_tokens=2000)
        async with aclosing(story):
            assert await anext(story)
            await asyncio.wait_for(model.warm(), 0.5)  # it does not wait for the story to end
        first, second = await asyncio.gather(*(model.ask(Run(), fruits, Fruits, max_tokens=40) for _ in "12"))
        assert first == second
        (engine,) = (child for child in psutil.Process().children() if "135M" in child.cmdline()[-1])
        engine.kill()
        assert await model.ask(run := Run(), fruits, Fruits, max_tokens=40) == first
        assert run.steps[-1].cost.unpriced_tokens > 0


@pytest.mark.real
async def test_a_real_embedded_model_is_replaced_before_its_cache_outgrows_memory(settings_from, monkeypatch):
    monkeypatch.setattr(embedded_chat, "MOST_CACHED_BLOCKS", 2)
    model = open_chat_model("local:HuggingFaceTB/SmolLM2-135M-Instruct", settings_from(""))
    engines = []
    async with aclosing(model):
        for _ in range(3):
            await model.ask(
                run := Run(), Prompt("fruits", "Reply in JSON.", "Name two fruits."), Fruits, max_tokens=40
            )
            assert all(step.ok for step in run.steps)
            engines += [child for child in psutil.Process().children() if "135M" in child.cmdline()[-1]]
    assert len(engines) == 3 and engines[0] == engines[1] != engines[2]
