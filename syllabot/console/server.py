"""Serving the console beside other work in the same event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn

from syllabot.console.access import console_token
from syllabot.console.app import console_app
from syllabot.domain.errors import SyllabotError
from syllabot.tutor.context import Tutor


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The command handles signals, since it has more than this server to stop."""
        return nullcontext()


@asynccontextmanager
async def serving_console(tutor: Tutor) -> AsyncIterator[str]:
    """Yields the console's address."""
    host, port = tutor.settings.console_host, tutor.settings.console_port
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise SyllabotError(
            f"The console cannot listen on {host}:{port} ({error.strerror}). "
            "If Syllabot serves it there already, open that; otherwise set SYLLABOT_CONSOLE_PORT."
        ) from None
    app = console_app(tutor, console_token(tutor.settings))
    # No access log: the link that signs in holds the token.
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    with listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield address
        finally:
            server.should_exit = True
            await serving
