"""What tokens cost, by the operator's word or else the genai-prices catalogue."""

from dataclasses import asdict, dataclass

import genai_prices

from syllabot.domain.runs import Cost
from syllabot.models.backend import Usage
from syllabot.settings.models import StatedPrice


def estimate_tokens(text: str) -> int:
    """A little over the true count, for English and Korean alike."""
    return len(text.encode()) * 2 // 7 + 1


@dataclass(frozen=True)
class Listing:
    """A model as the catalogue knows it."""

    provider: str
    model: str
    context_tokens: int


def look_up(name: str) -> Listing | None:
    provider, _, model = name.partition(":")
    if provider == "local" or model.startswith("gpt-oss"):  # open weights cost what their server costs
        return None
    try:
        listed = genai_prices.calc_price(
            genai_prices.Usage(input_tokens=1), model, provider_id=provider
        ).model
    except LookupError:
        return None
    return Listing(provider, model, listed.context_window or 128_000)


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
