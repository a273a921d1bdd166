from syllabot.bot.channels.channel import Channel, Closed
from syllabot.bot.channels.discord.interaction import InteractionChannel
from syllabot.bot.channels.replying import Replying
from syllabot.bot.replies import Reply, reply
from syllabot.domain.accounts import Address


class DiscordChat(Replying):
    def __init__(self, channel: Channel, address: Address, *, is_admin: bool = False) -> None:
        super().__init__(channel, address)
        self._is_admin = is_admin
        self.refusal: Closed | None = None

    async def say(self, reply: Reply) -> str:
        try:
            return await super().say(reply)
        except Closed as refusal:
            self.refusal = refusal
            raise

    async def send_private(self, text: str) -> None:
        if isinstance(self._channel, InteractionChannel):
            await self._channel.send_private(text)
        else:
            await self.say(reply(text, silent=True))  # Discord has no private reply to a message

    async def sender_is_admin(self) -> bool:
        return self._is_admin
