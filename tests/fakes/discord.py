"""Just enough of Discord on loopback for the real client to log in and hold a gateway connection.

Dialogues run on simcord, which has no sockets. This is for what needs them: start-up, outages, tokens, timing.
"""

import asyncio
import json
from itertools import count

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
    """Point discord.py at a fake. A test passes `monkeypatch.setattr`."""
    assign(discord.http.Route, "BASE", f"{url}/api")
    assign(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{url}/gateway").with_scheme("ws"))


class FakeDiscord:
    def __init__(self):
        self.down = False
        self.refused, self.identified, self.commands = 0, [], []
        self._ids, self._responses, self._socket = count(10**15), {}, None

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_post("/api/interactions/{id}/{token}/callback", self._callback)
        app.router.add_route("*", "/api/{path:.+}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def tap(self, user_id, custom_id):
        """Press a button in a direct message, and return the bot's first response."""
        number, user = str(next(self._ids)), _USER | {"id": str(user_id), "bot": False}
        interaction = {
            "id": number,
            "token": number,
            "type": 3,
            "version": 1,
            "application_id": APPLICATION_ID,
            "attachment_size_limit": 10 * 2**20,
            "user": user,
            "channel": {"id": user["id"], "type": 1, "recipients": [user]},
            "message": {"id": number, "type": 0, "content": "", "author": _USER},
            "data": {"custom_id": custom_id, "component_type": 2},
        }
        self._responses[number] = response = asyncio.get_running_loop().create_future()
        await self._socket.send_json({"op": _DISPATCH, "s": 2, "t": "INTERACTION_CREATE", "d": interaction})
        return await asyncio.wait_for(response, 60)

    async def _callback(self, request):
        number = request.match_info["id"]
        self._responses.pop(number).set_result(await request.json())
        return _json({"interaction": {"id": number, "type": 3}})

    async def _api(self, request):
        if self.down:
            self.refused += 1
            return _json({"message": "Service Unavailable"}, 503)
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if request.method == "PUT":
            self.commands = await request.json()
            return _json([])
        if request.match_info["path"].startswith("channels/"):
            await request.release()
            return _json({"id": str(next(self._ids)), "type": 0, "content": "", "author": _USER})
        return _json(
            {"users/@me": _USER, "oauth2/applications/@me": _APPLICATION}[request.match_info["path"]]
        )

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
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
