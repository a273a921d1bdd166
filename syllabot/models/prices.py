"""What tokens cost, by the operator's word or else the genai-prices catalogue."""

from dataclasses import asdict, dataclass
from typing import Any

import genai_prices

from syllabot.domain.runs import Cost
from syllabot.models.backend import Usage
from syllabot.settings.models import StatedPrice


def estimate_tokens(text: str) -> int:
    """An estimate of the text's tokens, a little over the true count for English and Korean alike."""
    return len(text.encode()) * 2 // 7 + 1


@dataclass(frozen=True)
class Listing:
    """A model as the catalogue knows it."""

    provider: str
    model: str
    context_tokens: int


def look_up(name: str, base_url: str | None = None) -> Listing | None:
    """The provider's own model, or else one of the host at `base_url`, such as OpenRouter."""
    provider, _, model = name.partition(":")
    if provider == "local":
        return None
    # Open weights cost what their server costs.
    own = None if model.startswith("gpt-oss") else _listing(model, provider_id=provider)
    return own or (_listing(model, provider_api_url=base_url) if base_url else None)


def _listing(model: str, **provider: Any) -> Listing | None:
    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), model, **provider)
    except LookupError:
        return None
    return Listing(found.provider.id, model, found.model.context_window or 128_000)


def cost_of(usage: Usage, price: StatedPrice | Listing | None) -> Cost:
    match price:
        case StatedPrice():
            return Cost(usd=(usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6)
        case Listing():
            tokens = genai_prices.Usage(**asdict(usage))
            return Cost(
                usd=float(
                    genai_prices.calc_price(tokens, price.model, provider_id=price.provider).total_price
                )
            )
    return Cost(unpriced_tokens=usage.input_tokens + usage.output_tokens)
