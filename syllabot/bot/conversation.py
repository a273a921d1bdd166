"""The one conversation behind every channel: find who is speaking, and hand their words to a feature."""

import logging
import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from difflib import get_close_matches

from syllabot.bot.failures import explain
from syllabot.bot.features.link import announce_link
from syllabot.bot.groups import room_for
from syllabot.bot.incoming import Chat, Incoming
from syllabot.bot.language import _, speaking
from syllabot.bot.replies import Reply, reply
from syllabot.bot.routes import NotAnAnswer, all_routes
from syllabot.bot.turn import Turn
from syllabot.domain.errors import SyllabotError
from syllabot.domain.people import Platform
from syllabot.storage.codes import code_in, is_live
from syllabot.storage.learners import Learner
from syllabot.storage.outbox import Outgoing
from syllabot.tutor.context import Tutor
from syllabot.tutor.people.access import admit, guest_behind
from syllabot.tutor.people.linking import link, link_issuer, withdraw_code
from syllabot.tutor.people.preferences import expect

log = logging.getLogger(__name__)

_COMMAND = re.compile(r"/([^\W\d]+)(?:@\w+)?(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_NEVER_MIND = re.compile(
    r"/?cancel|(?:never ?mind|no,? thanks|취소(?:해 ?줘|할게요?)?|그만|됐어요?)[.!]*", re.IGNORECASE
)
# What other bots call these. By spelling alone, /stop would be taken for /start.
_ALSO_CALLED = {
    "stop": "pause",
    "quiz": "review",
    "stats": "progress",
    "streak": "progress",
    "delete": "forget",
}


def _is_about_own_data(incoming: Incoming) -> bool:
    """All that a guest, met only in a group, may do in private."""
    if incoming.action is not None:
        return incoming.action.partition(":")[0] in ("forget", "unforget")
    typed = _COMMAND.fullmatch(incoming.text.strip())
    return typed is not None and typed[1].lower() in ("export", "forget")


class Conversation:
    def __init__(self, tutor: Tutor) -> None:
        self.tutor = tutor
        self.routes = all_routes()
        # This hour's strangers. Each hears one line, so that none can use up the bot's sending rate.
        self._turned_away: dict[datetime, set[tuple[Platform, str]]] = {}

    async def handle(self, incoming: Incoming, chat: Chat) -> None:
        """Answer one message or tap. Whatever goes wrong is told to the sender, not raised."""
        with ExitStack() as language:
            language.enter_context(speaking(incoming.sender.language))
            try:
                incoming = await self._down_to_its_code(incoming)
                learner = await (self._room_behind if incoming.in_group else self._person_behind)(
                    incoming, chat
                )
                if learner:
                    language.enter_context(speaking(learner.language))
                    turn, action = Turn(self.tutor, learner, incoming, chat), incoming.action
                    await (self._words(turn) if action is None else self._tap(turn, action))
            except Exception as error:
                if not isinstance(error, SyllabotError):
                    log.exception("A message from %s could not be handled", incoming.sender.platform)
                with suppress(Exception):
                    await chat.say(reply(explain(error)))

    async def render(self, outgoing: Outgoing) -> Reply | None:
        """Put an outbox notice into its learner's words."""
        async with self.tutor.db.read() as session:
            learner = await session.get(Learner, outgoing.learner_id)
        if learner is None:
            return None
        with speaking(learner.language):
            return await self.routes.notices[outgoing.notice](self.tutor, learner, **outgoing.arguments)

    async def _down_to_its_code(self, incoming: Incoming) -> Incoming:
        """People pass on the whole message that held a code. As a question, it would go to a search service."""
        code = code_in(incoming.text)
        if not code or incoming.in_group or _COMMAND.fullmatch(incoming.text.strip()):
            return incoming
        async with self.tutor.db.read() as session:
            return (
                replace(incoming, text=code) if await is_live(session, code, self.tutor.now()) else incoming
            )

    async def _person_behind(self, incoming: Incoming, chat: Chat) -> Learner | None:
        code = code_in(incoming.text)
        learner = await admit(self.tutor, incoming.sender, incoming.address, code)
        if learner is None and _is_about_own_data(incoming):
            learner = await guest_behind(self.tutor, incoming.sender)
        if learner is None:
            await self._meet_stranger(incoming, chat, code)
        return learner

    async def _room_behind(self, incoming: Incoming, chat: Chat) -> Learner | None:
        if (code := code_in(incoming.text)) and await withdraw_code(self.tutor, code):
            await chat.whisper(
                _("Others could use that code, so I cancelled it. Link in direct messages only.")
            )
            return None
        typed = _COMMAND.fullmatch(incoming.text.strip())
        command = self.routes.commands.get(typed[1].lower()) if typed else None
        if typed and command is None:
            return None  # most likely meant for another bot
        return await room_for(self.tutor, incoming, chat, command)

    async def _meet_stranger(self, incoming: Incoming, chat: Chat, code: str | None) -> None:
        sender, hour = incoming.sender, self.tutor.now().replace(minute=0, second=0, microsecond=0)
        if code and isinstance(linked := await link(self.tutor, sender, code), Learner):
            await announce_link(Turn(self.tutor, linked, incoming, chat), linked)
        elif code:
            await chat.say(reply(_("That code is wrong, used or out of date. Please ask for a new one.")))
        elif (sender.platform, sender.user_id) not in self._turned_away.get(hour, ()):
            self._turned_away = {hour: self._turned_away.get(hour, set())}
            self._turned_away[hour].add((sender.platform, sender.user_id))
            refusal = _("Sorry, this tutor is private. If you have an invitation, send its code.")
            rights = _("/export gives you what I hold from your study group, and /forget erases it.")
            await chat.say(reply(refusal, rights if await guest_behind(self.tutor, sender) else None))

    async def _words(self, turn: Turn) -> None:
        text = await self._meant(turn.incoming)
        awaited, turn.learner.awaiting = turn.learner.awaiting, None
        if awaited:
            await expect(self.tutor, turn.learner.id, None)
        until = turn.learner.awaiting_until
        if until and until < self.tutor.now():
            awaited = None
        if awaited and _NEVER_MIND.fullmatch(text):
            await turn.say(_("All right, never mind that."))
            return
        if command := _COMMAND.fullmatch(text):
            if awaited == "zone" and not turn.learner.zone_chosen:
                await expect(self.tutor, turn.learner.id, awaited)  # or their lessons would stay on UTC
            await self._command(turn, command[1].lower(), command[2] or "")
            return
        for claims in () if turn.incoming.in_group else self.routes.claimants:
            if await claims(turn):
                return
        if awaited in self.routes.awaited:
            with suppress(NotAnAnswer):
                await self.routes.awaited[awaited](turn, text)
                return
            await expect(self.tutor, turn.learner.id, awaited, until, turn.learner.awaiting_about)
        if text and self.routes.on_question:
            await self.routes.on_question(turn, text)
        else:
            await turn.say(_("I can't read that. /help shows what I can do."))

    async def _meant(self, incoming: Incoming) -> str:
        """A code on its own stands for the command that takes it."""
        text = incoming.text.strip()
        if incoming.in_group or (code := code_in(text)) != text.upper():
            return text
        return f"/link {code}" if await link_issuer(self.tutor, text.upper()) else "/start"

    async def _tap(self, turn: Turn, action: str) -> None:
        verb, *parts = action.split(":")
        tap = self.routes.taps.get(verb)
        arguments = tap.arguments(parts) if tap else None
        if tap is None or arguments is None or (turn.incoming.in_group and not tap.in_groups):
            await turn.refuse_tap()
        else:
            await tap.handle(turn, *arguments)

    async def _command(self, turn: Turn, name: str, argument: str) -> None:
        command = self.routes.commands.get(name)
        if command and (command.in_private or turn.incoming.in_group):
            await (command.handle(turn, argument) if command.takes else command.handle(turn))
        elif command:
            await turn.say(_("That one is for groups. Add me to a group, and send it there."))
        elif similar := get_close_matches(
            _ALSO_CALLED.get(name, name), [n for n, c in self.routes.commands.items() if c.in_private], n=1
        ):
            await turn.say(
                _("I don't know /{typed}. Did you mean /{known}?").format(typed=name, known=similar[0])
            )
        else:
            await turn.say(_("I don't know /{typed}. /help shows what I can do.").format(typed=name))
