"""Study groups: who may set one up, and what it studies."""

from datetime import time
from typing import NamedTuple

from sqlalchemy import func, select

from syllabot.domain import limits
from syllabot.domain.errors import TooManyRooms
from syllabot.domain.people import Address, Role
from syllabot.storage.courses import Enrolment, enrolments_of
from syllabot.storage.learners import Learner, locked
from syllabot.storage.rooms import Room, rooms_in_chat
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses import enrol
from syllabot.tutor.timetable import replan


class Place(NamedTuple):
    room: Learner
    studying: bool  # only then may members who have no access of their own take part


async def place_at(tutor: Tutor, address: Address) -> Place | None:
    """The room that serves this address. A thread with no course of its own belongs to its chat's."""
    async with tutor.db.read() as session:
        rooms = await rooms_in_chat(session, address)
        for room in rooms:
            if await enrolments_of(session, room.id):
                return Place(room, studying=True)
    return Place(rooms[0], studying=False) if rooms else None


async def open_room(tutor: Tutor, address: Address, opener: Learner) -> Learner:
    """The room at exactly this address. A new one starts with its opener's language and clock."""
    now = tutor.now()
    async with tutor.db.write() as session:
        await locked(session, opener.id)
        rooms = await rooms_in_chat(session, address)
        if rooms and rooms[0].address == address:
            return rooms[0]
        # Each room has its own quota and cap, so one person must not be able to open them without end.
        opened = await session.scalar(select(func.count()).where(Room.opened_by == opener.id))
        if opener.role is not Role.OWNER and (opened or 0) >= limits.ROOMS_PER_LEARNER:
            raise TooManyRooms(limits.ROOMS_PER_LEARNER)
        room = Learner(
            role=Role.ROOM,
            language=opener.language,
            zone=opener.zone,
            zone_chosen=True,
            joined_at=now,
            last_seen_at=now,
        )
        room.address = address
        session.add(room)
        await session.flush()
        session.add(Room(learner_id=room.id, opened_by=opener.id))
    return room


async def subscribe(tutor: Tutor, room_id: int, interest: str, at: time | None) -> Enrolment:
    """A room studies one topic at a time. An earlier one keeps its place, should the room return to it."""
    chosen = await enrol(tutor, room_id, interest)
    async with tutor.db.write() as session:
        room = await locked(session, room_id)
        for enrolment in await enrolments_of(session, room_id):
            enrolment.active = enrolment.id == chosen.id
        room.paused, room.lesson_time = False, room.lesson_time if at is None else at
        await replan(session, room, tutor.now())
    return chosen
