"""Who may do what in a group. Taking part there gives nobody access anywhere else."""

from syllabot.bot.incoming import Chat, Incoming
from syllabot.bot.language import _
from syllabot.bot.routes import Command
from syllabot.storage.learners import Learner
from syllabot.tutor.access import with_access
from syllabot.tutor.context import Tutor
from syllabot.tutor.rooms import open_room, place_at


async def room_for(tutor: Tutor, incoming: Incoming, chat: Chat, command: Command | None) -> Learner | None:
    """The room on whose behalf this is handled. Where the sender may not do it, they are told so."""
    if command and not command.in_groups:
        await chat.whisper(_("That one is personal. Send it to me in a direct message."))
        return None
    place = await place_at(tutor, incoming.address)
    manages = command is not None and not command.any_member
    if place and place.studying and not manages:
        return place.room
    person = await with_access(tutor, incoming.sender)
    if person is None or (manages and not await chat.sender_is_admin()):
        await chat.whisper(
            _("That takes an admin of this group who has access to me. They begin with /study.")
        )
        return None
    if place is None or (command and command.opens_room):
        return await open_room(tutor, incoming.address, person)
    return place.room
