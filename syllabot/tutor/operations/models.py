"""Asking the providers whether the configured models can be used and for how long."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import date, timedelta

from syllabot.domain.errors import ModelError
from syllabot.models.selection import choose_models, open_chat_model
from syllabot.settings import Settings

RETIREMENT_NOTICE = timedelta(days=30)


@dataclass(frozen=True)
class ModelHealth:
    name: str
    error: ModelError | None = None
    retires_on: date | None = None

    def retires_soon(self, today: date) -> bool:
        return self.retires_on is not None and self.retires_on - today <= RETIREMENT_NOTICE


async def hosted_models_health(settings: Settings, *, prove: bool = False) -> list[ModelHealth]:
    """Ask about each hosted model. It is free unless `prove` adds a real request, whose outcome then decides."""
    names = [name for name in dict.fromkeys(choose_models(settings)) if not name.startswith("local:")]
    return await asyncio.gather(*(_health(name, settings, prove) for name in names))


async def _health(name: str, settings: Settings, prove: bool) -> ModelHealth:
    async with aclosing(open_chat_model(name, settings)) as model:
        try:
            if not prove:
                return ModelHealth(name, retires_on=await model.retirement())
            await model.prove()
        except ModelError as error:
            return ModelHealth(name, error)
        with suppress(ModelError):
            return ModelHealth(name, retires_on=await model.retirement())
        return ModelHealth(name)
