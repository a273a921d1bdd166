"""Settings of the models that run on this machine."""

from pydantic import Field

from syllabot.settings.base import Section


class EmbeddedSettings(Section):
    embedded_idle_minutes: float = Field(10, gt=0)  # after which the writer gives its memory back
    embedded_threads: int | None = Field(None, ge=1)  # by default, one for each physical core
