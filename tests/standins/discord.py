"""Just enough of Discord on loopback for the real client to log in and hold a gateway connection.

Dialogues run on simcord, which has no sockets. This is for what needs them: start-up, outages and tokens.
"""

import json

import discord
import yarl
from aiohttp import web

TOKEN = "stand-in.discord.token-that-no-log-may-hold"
APPLICATION_ID = "4343"

_USER = {"id": APPLICATION_ID, "username": "thebot", "discriminator": "0", "avatar": None, "bot": True}
_APPLICATION = {
    "id": APPLICATION_ID,
    "name": "Syllabot",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": _USER,
    "verify_key": "",
    "flags": 0,
}
_HELLO, _IDENTIFY, _HEARTBEAT, _HEARTBEAT_ACK, _DISPATCH = 10, 2, 1, 11, 0


def aim_at(url, assign=setattr):
    """Point discord.py at a stand-in. A test passes `monkeypatch.setattr`."""
    assign(discord.http.Route, "BASE", f"{url}/api")
    assign(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{url}/gateway").with_scheme("ws"))


class DiscordStandIn:
    def __init__(self):
        self.down = False
        self.refused, self.identified, self.commands = 0, [], []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", "/api/{path:.+}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _api(self, request):
        if self.down:
            self.refused += 1
            return _json({"message": "Service Unavailable"}, 503)
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if request.method == "PUT":
            self.commands = await request.json()
            return _json([])
        return _json(
            {"users/@me": _USER, "oauth2/applications/@me": _APPLICATION}[request.match_info["path"]]
        )

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = frame.json()
            if sent["op"] == _HEARTBEAT:
                await socket.send_json({"op": _HEARTBEAT_ACK})
            elif sent["op"] == _IDENTIFY:
                self.identified.append(sent["d"])
                ready = {
                    "user": _USER,
                    "guilds": [],
                    "session_id": "1",
                    "resume_gateway_url": str(request.url),
                }
                await socket.send_json({"op": _DISPATCH, "s": 1, "t": "READY", "d": ready})
        return socket


def _json(value, status=200):
    # discord.py reads a reply as JSON only if its type has no charset.
    return web.Response(body=json.dumps(value).encode(), status=status, content_type="application/json")
