"""Study groups: setting one up, what it studies, and erasing it."""

from typing import NamedTuple

from sqlalchemy import func, select, update

from syllabot.domain import limits
from syllabot.domain.calendar import DAY
from syllabot.domain.errors import TooManyRooms
from syllabot.domain.people import Address, Role
from syllabot.storage.courses import Enrolment, enrolments_of
from syllabot.storage.learners import Learner, locked
from syllabot.storage.lessons import LessonRow, QuizRow
from syllabot.storage.rooms import Room, rooms_in_chat
from syllabot.storage.rounds import Attempt, Question, Round
from syllabot.storage.sittings import Sitting
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.courses import enrol
from syllabot.tutor.daily.timetable import replan
from syllabot.tutor.people.forgetting import forget


class Place(NamedTuple):
    room: Learner
    studying: bool  # only then may members who have no access of their own take part


async def place_at(tutor: Tutor, address: Address, *, or_any_thread: bool) -> Place | None:
    """The room that serves this address. A thread with no course of its own belongs to its chat's."""
    async with tutor.db.read() as session:
        rooms = await rooms_in_chat(session, address)
        rooms = [room for room in rooms if or_any_thread or room.thread_id in (address.thread_id, None)]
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
        counts = Room.erased_at.is_(None) | (Room.erased_at > now - DAY)
        opened = await session.scalar(select(func.count()).where(Room.opened_by == opener.id, counts))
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


async def subscribe(tutor: Tutor, room_id: int, interest: str) -> Enrolment:
    """A room studies one topic at a time. An earlier one keeps its place, should the room return to it."""
    chosen = await enrol(tutor, room_id, interest)
    async with tutor.db.write() as session:
        room = await locked(session, room_id)
        for enrolment in await enrolments_of(session, room_id):
            enrolment.active = enrolment.id == chosen.id
        room.paused = False
        await replan(session, room, tutor.now())
    return chosen


async def erase_room(tutor: Tutor, room_id: int) -> None:
    """Members' answers are their own progress, so the quizzes they answered pass to a row with no address."""
    now = tutor.now()
    async with tutor.db.write() as session:
        room = await locked(session, room_id)
        heir = Learner(role=Role.ROOM, paused=True, joined_at=now, last_seen_at=now)
        heir.address = Address(platform=room.platform, chat_id="")
        session.add(heir)
        await session.flush()
        opened_by = (await session.get_one(Room, room_id)).opened_by
        session.add(Room(learner_id=heir.id, opened_by=opened_by, erased_at=now))
        tried = select(Question.id).join(Attempt).where(Question.round_id == Round.id).exists()
        answered = (Round.learner_id == room_id, tried)
        sittings = select(Sitting).join(Round).where(*answered)
        courses = Enrolment.id.in_(sittings.with_only_columns(Sitting.enrolment_id))
        await session.execute(update(Enrolment).where(courses).values(learner_id=heir.id, active=False))
        lesson_ids = sittings.with_only_columns(Sitting.lesson_id)
        for table, lesson_id in ((LessonRow, LessonRow.id), (QuizRow, QuizRow.lesson_id)):
            tailored = update(table).where(table.owner_id == room_id, lesson_id.in_(lesson_ids))
            await session.execute(tailored.values(owner_id=heir.id))
        await session.execute(update(Round).where(*answered).values(learner_id=heir.id))
    await forget(tutor, room_id)
