"""One sitting at the terminal: it reads lines, and does for its one learner what the service does for all."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable

from rich.console import Console

from syllabot.bot.channels.sender import OutboxSender
from syllabot.bot.channels.terminal.keyboard import Prompt, piped_lines
from syllabot.bot.channels.terminal.screen import Screen
from syllabot.bot.channels.turns import stop
from syllabot.bot.conversation import Conversation
from syllabot.bot.incoming import Incoming
from syllabot.bot.language import _, speaking
from syllabot.bot.replies import Reply
from syllabot.domain.errors import SyllabotError
from syllabot.domain.people import Address, Platform, Sender
from syllabot.storage.learners import learner_behind
from syllabot.tutor.context import Tutor
from syllabot.tutor.tick import reopen_interrupted, tick

log = logging.getLogger(__name__)

_TICK_SECONDS = 15
_QUIT = ("/quit", "/exit")


class Session:
    """Also the terminal's `Chat`."""

    def __init__(self, tutor: Tutor, sender: Sender, address: Address) -> None:
        self._tutor, self._sender, self._address = tutor, sender, address
        self._conversation = Conversation(tutor)
        self._screen = Screen(Console(highlight=False), tutor.settings.home / "files")
        self._outbox = OutboxSender(self._conversation, self._screen)
        self._prompt = Prompt(self._screen) if sys.stdin.isatty() and sys.stdout.isatty() else None

    async def run(self, jobs_finished: Callable[[], Awaitable[None]]) -> None:
        await reopen_interrupted(self._tutor, Platform.TERMINAL)
        with speaking((await self._standing())[0]):
            if self._prompt:
                with self._prompt.showing():
                    await self._beside_chores(self._converse(self._prompt))
            else:
                await self._beside_chores(self._follow_script(jobs_finished))

    async def say(self, reply: Reply) -> str:
        return await self._screen.send(self._address, reply, "")

    async def edit(self, message_id: str, reply: Reply) -> None:
        await self._screen.edit(self._address, message_id, reply)
        self._show_draft("")

    async def draft(self, message_id: str, reply: Reply) -> None:
        self._show_draft(reply.text)

    async def delete(self, message_id: str) -> None:
        await self._screen.delete(self._address, message_id)
        self._show_draft("")

    async def whisper(self, text: str) -> None:
        self._screen.note(text)

    async def sender_is_admin(self) -> bool:
        return False

    async def _beside_chores(self, talk: Awaitable[None]) -> None:
        chores = [asyncio.create_task(work) for work in (self._outbox.run(), self._tick(), self._warm())]
        try:
            await talk
        finally:
            await stop(chores)

    async def _converse(self, prompt: Prompt) -> None:
        self._screen.note(_("A number or a letter presses a button. Ctrl-D leaves."))
        await self._conversation.handle(Incoming(self._sender, self._address, "/start"), self)
        turns: set[asyncio.Task[None]] = set()
        async for line in prompt.lines():
            if line.strip().lower() in _QUIT:
                break
            if line.strip():
                turns.add(turn := asyncio.create_task(self._enter(line.strip())))
                turn.add_done_callback(turns.discard)
        await stop(turns)

    async def _follow_script(self, jobs_finished: Callable[[], Awaitable[None]]) -> None:
        async def settle() -> None:
            await tick(self._tutor, (Platform.TERMINAL,))
            await jobs_finished()
            await self._outbox.drain()
            if keys := self._screen.keys():
                self._screen.console.print(keys, soft_wrap=True, end="\n\n")

        await self._conversation.handle(Incoming(self._sender, self._address, "/start"), self)
        await settle()
        async for line in piped_lines():
            if line.strip().lower() in _QUIT:
                break
            if line.strip():
                await self._enter(line.strip())
                await settle()

    async def _enter(self, line: str) -> None:
        language, was_asked = await self._standing()
        # After a question such as "At what hour?", 8 is an answer and not an older message's button.
        key = self._screen.keypad.find(line, latest_only=was_asked)
        self._screen.note(f"› {key.button.label if key else line}", "bold green")
        with speaking(language):
            if key:
                tap = Incoming(
                    self._sender, self._address, action=key.button.action, message_id=key.message_id
                )
                await self._conversation.handle(tap, self)
            elif line.isdigit() and not was_asked:
                self._screen.note(_("No button has that number."))
            else:
                await self._conversation.handle(Incoming(self._sender, self._address, line), self)

    async def _standing(self) -> tuple[str, bool]:
        """The learner's language, and whether they have been asked to type something."""
        async with self._tutor.db.read() as session:
            learner = await learner_behind(session, self._sender.platform, self._sender.user_id)
        return (learner.language, learner.awaiting is not None) if learner else (self._sender.language, False)

    async def _tick(self) -> None:
        while True:
            try:
                await tick(self._tutor, (Platform.TERMINAL,))
            except Exception:
                log.exception("The tick failed, and will try again")
            await asyncio.sleep(_TICK_SECONDS)

    async def _warm(self) -> None:
        try:
            await self._tutor.staff.warm()
        except SyllabotError as error:
            self._screen.note(str(error), "red")

    def _show_draft(self, text: str) -> None:
        if self._prompt:
            self._prompt.draft = text
