import pytest

from syllabot.domain.errors import BadInput, ModelError
from syllabot.models import hub
from syllabot.models.profile import choose_profile
from syllabot.models.selection import (
    ANTHROPIC_MODELS,
    EMBEDDED_VERIFIER,
    EMBEDDED_WRITER,
    OPENAI_MODELS,
    choose_models,
    open_chat_model,
)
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
    ("env", "names"),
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
def test_the_keys_decide_who_writes_plans_and_verifies(settings_from, env, names):
    assert choose_models(settings_from(env)) == names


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


def test_the_embedded_writer_is_shared_and_knows_its_languages(settings_from):
    model = open_chat_model(EMBEDDED_WRITER, settings_from(""))
    assert model is open_chat_model(EMBEDDED_WRITER, settings_from(""))
    assert [model.profile.writes(language) for language in ("en-GB", "es", "ko")] == [True, True, False]


@pytest.mark.parametrize(
    ("name", "small"),
    [
        (EMBEDDED_WRITER, True),
        ("local:HuggingFaceTB/SmolLM2-135M-Instruct", True),
        ("local:Qwen/Qwen2.5-0.5B-Instruct-GGUF", True),
        ("local:ggml-org/gemma-3n-E4B-it-GGUF:Q8_0", True),
        ("local:somebody/mystery-GGUF", True),
        ("local:Qwen/Qwen3-14B-GGUF", False),
        ("local:Qwen/Qwen3-30B-A3B-GGUF", False),
        ("local:~/models/gemma-3-12b-it-q4_0.gguf", False),
        ("local:/models/Mixtral-8x7B/weights.gguf", False),
        ("openai:llama3.2:1b", False),
    ],
)
def test_a_models_size_decides_the_size_of_its_jobs_unless_the_operator_does(settings_from, name, small):
    assert choose_profile(name, None, settings_from("")).small_jobs == small
    assert choose_profile(name, None, settings_from(f"SYLLABOT_SMALL_MODELS={name}")).small_jobs


def test_a_file_with_no_size_in_its_name_is_measured_and_a_larger_model_reads_less(settings_from, tmp_path):
    with (file := tmp_path / "phi-4.gguf").open("wb") as sparse:
        sparse.truncate(9 * 10**9)
    large, default = (choose_profile(n, None, settings_from("")) for n in (f"local:{file}", EMBEDDED_WRITER))
    assert not large.small_jobs and large.tokens_read_in(60) == default.tokens_read_in(12)


async def test_a_missing_runtime_names_the_extra(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda _: None)
    with pytest.raises(ModelError, match=r"\[encoders\]"):
        await hub.download("any/model", ["config.json"])
