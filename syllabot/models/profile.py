"""What a chat model can do, which decides how large a job it is given."""

from dataclasses import dataclass

from syllabot.models.prices import Listing
from syllabot.settings.models import ModelSettings

EMBEDDED_WRITER = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDED_VERIFIER = "local:MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


@dataclass(frozen=True)
class Profile:
    context_tokens: int
    small_jobs: bool = False  # give it the smallest jobs, and few of them
    languages: frozenset[str] | None = None  # None for any

    def writes(self, language: str) -> bool:
        return self.languages is None or language.replace("_", "-").partition("-")[0] in self.languages


def choose_profile(name: str, listing: Listing | None, settings: ModelSettings) -> Profile:
    return Profile(
        context_tokens=listing.context_tokens if listing else settings.context_tokens,
        small_jobs=name.startswith("local:") or name in settings.small_models,
        languages=frozenset({"en"}) if "smollm2" in name.lower() else None,
    )
