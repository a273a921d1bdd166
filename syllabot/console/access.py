"""Nothing but the health check and the sign-in page is served without the token."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass
from pathlib import Path

from fastapi import HTTPException, Request, Response

from syllabot.settings import Settings

_COOKIE = "syllabot_console"


class SignInNeeded(Exception):
    pass


def token_file(settings: Settings) -> Path:
    return settings.home / "console-token"


def console_token(settings: Settings) -> str:
    """The configured token, or else one that is made once and kept in the data folder."""
    if settings.console_token:
        return settings.console_token.get_secret_value()
    file = token_file(settings)
    file.touch(mode=0o600)
    if not (token := file.read_text("utf-8").strip()):
        file.write_text(token := secrets.token_urlsafe(32), "utf-8")
    return token


@dataclass(frozen=True)
class Gate:
    """Checks the console's token, cookie and forms."""

    token: str

    @property
    def form_key(self) -> str:
        """A secret sent with every form. A page on another port gets our cookie sent along, but cannot read this."""
        return self._derived("form")

    def accepts(self, given: str) -> bool:
        return _same(given.strip(), self.token)

    def remember(self, response: Response) -> None:
        response.set_cookie(_COOKIE, self._derived("cookie"), httponly=True, samesite="strict")

    async def admit(self, request: Request) -> None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self.accepts(bearer):
            return
        if not _same(request.cookies.get(_COOKIE, ""), self._derived("cookie")):
            raise SignInNeeded
        if request.method != "GET":
            own_page = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
            if not (own_page and _same(str((await request.form()).get("form_key")), self.form_key)):
                raise HTTPException(
                    403, "That form did not come from this console. Reload the page and try again."
                )

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
