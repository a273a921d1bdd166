"""Settings of the service: logs, workers, retention, the console and telemetry."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr

from syllabot.settings.base import Section, WebAddress


class OperationSettings(Section):
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    log_format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"
    jobs_at_once: int | None = Field(None, ge=1)
    worker_timeout_seconds: float = Field(60, gt=0, le=3600)
    backup_days: int = Field(30, ge=1, le=36500)
    trace_days: int = Field(90, ge=2, le=36500)
    console: bool = False  # also served by `syllabot run`
    console_host: str = "127.0.0.1"
    console_port: int = Field(8765, ge=0, le=65535)
    console_token: SecretStr | None = Field(None, min_length=16)
    otel_endpoint: WebAddress | None = None
    otel_headers: SecretStr | None = None
    otel_text: bool = False

    @property
    def worker_timeout(self) -> timedelta:
        return timedelta(seconds=self.worker_timeout_seconds)
