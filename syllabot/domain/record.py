"""The base class of the values that are stored as JSON or passed between layers."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value that survives a round trip through JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)
