"""What a run leaves behind: its outcome, and a step for everything it did."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field, JsonValue

from syllabot.domain.record import Record


class RunStatus(StrEnum):
    RUNNING = "running"
    OK = "ok"
    PARTIAL = "partial"
    INSUFFICIENT = "insufficient"
    POLICY_BLOCKED = "policy_blocked"
    OVER_QUOTA = "over_quota"
    OVER_BUDGET = "over_budget"
    CANCELLED = "cancelled"
    FAILED = "failed"

    @property
    def succeeded(self) -> bool:
        return self in (RunStatus.OK, RunStatus.PARTIAL)


class DataSource(StrEnum):
    REAL_API = "real_api"
    CACHE = "cache"
    LOCAL = "local"
    LLM_INFERENCE = "llm_inference"
    FALLBACK = "fallback"


class Cost(Record):
    """What counts against the caps: dollars, or tokens where a model has no known price."""

    usd: float = 0.0
    unpriced_tokens: int = 0

    def __bool__(self) -> bool:
        return bool(self.usd or self.unpriced_tokens)


class Step(Record, frozen=False):
    """One entry of a trace. Whoever does the work fills it in as facts become known."""

    step: str
    tool: str
    data_source: DataSource
    fetched_at: datetime
    ok: bool = True
    endpoint: str | None = None
    items_returned: int | None = None
    fallback_reason: str | None = None
    decision: bool = False  # taken at a fork, as opposed to the fixed path
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Cost = Cost()
    detail: dict[str, JsonValue] = Field(default_factory=dict)
    # A paid reply under the hash of its request, so that a resumed run never buys it again.
    request_key: str | None = None
    reply: str | None = None
