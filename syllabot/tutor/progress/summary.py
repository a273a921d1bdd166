"""How far a learner has come, for the chat, the picture and other programs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from statistics import fmean

from more_itertools import map_reduce
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Learner
from syllabot.domain.courses import Chapter, Enrolment
from syllabot.domain.experience import learner_level, xp_to_reach
from syllabot.domain.mastery import Standing, objectives
from syllabot.domain.pacing import Size
from syllabot.domain.record import Record
from syllabot.domain.reviews import HIGHEST_LEVEL
from syllabot.domain.schedule import DAY
from syllabot.storage.attempts import daily_totals
from syllabot.storage.courses import EnrolmentRow, enrolment_of, enrolments_of
from syllabot.storage.reviews import due_counts
from syllabot.storage.skills import skills_of
from syllabot.tutor.context import Tutor
from syllabot.tutor.courses.pace import pace_of

WEEKS_SHOWN = 26
DAYS_AHEAD = 14
RECENT_DAYS = 30


class Tally(Record):
    answered: int = 0
    right: int = 0
    xp: int = 0


class ChapterProgress(Record):
    id: int
    title: str
    goal: str
    sections: tuple[str, ...] = ()  # the first of a book's chapter
    done: bool
    standing: Standing
    to_meet: int  # skills that were taught, and whose last answer was not right and unaided
    lessons_left: int  # an estimate
    current: bool
    concepts: dict[str, int]  # each one's level, weakest first
    mastery: float  # from 0 to 1


class CourseProgress(Record):
    enrolment_id: int
    title: str
    finished: bool
    last_taught_on: date | None
    exam_on: date | None
    is_book: bool
    chapters: tuple[ChapterProgress, ...]

    @property
    def chapters_done(self) -> int:
        return sum(chapter.done for chapter in self.chapters)

    @property
    def lessons_left(self) -> int:
        return sum(chapter.lessons_left for chapter in self.chapters)

    @property
    def concepts(self) -> list[str]:
        """The names of the course's concepts, weakest first."""
        concepts = [item for chapter in self.chapters for item in chapter.concepts.items()]
        return list(dict.fromkeys(name for name, _ in sorted(concepts, key=lambda item: item[1])))


class Progress(Record):
    today: date
    xp: int
    level: int
    xp_to_next_level: int
    streak: int
    best_streak: int
    freezes: int
    days: dict[date, Tally]  # those of the last `WEEKS_SHOWN` weeks on which anything was answered
    recent: Tally  # the last `RECENT_DAYS` days together
    reviews_ahead: tuple[int, ...]  # due on each of the next days; today's include the overdue
    courses: tuple[CourseProgress, ...]  # the one taught last comes first


async def progress_of(tutor: Tutor, learner: Learner) -> Progress:
    today, streak, level = (
        learner.today(tutor.now()),
        learner.streak_at(tutor.now()),
        learner_level(learner.xp),
    )
    async with tutor.db.read() as session:
        days = await tallies(session, learner.id, today - DAY * 7 * WEEKS_SHOWN, today + DAY)
        ahead: Counter[int] = Counter()
        for day, count in (await due_counts(session, learner.id)).items():
            ahead[max((day - today).days, 0)] += count
        courses = [
            await _course(session, e, learner.size, today) for e in await _planned(session, learner.id)
        ]
    return Progress(
        today=today,
        xp=learner.xp,
        level=level,
        xp_to_next_level=xp_to_reach(level + 1) - learner.xp,
        streak=streak.length,
        best_streak=streak.best,
        freezes=streak.freezes,
        days=days,
        recent=total(tally for day, tally in days.items() if (today - day).days < RECENT_DAYS),
        reviews_ahead=tuple(ahead[offset] for offset in range(DAYS_AHEAD)),
        courses=tuple(courses),
    )


async def planned_courses(tutor: Tutor, learner: Learner) -> list[Enrolment]:
    """The courses of `progress_of`, in the same order, without the work of measuring them."""
    async with tutor.db.read() as session:
        return [enrolment.record() for enrolment in await _planned(session, learner.id)]


async def course_progress(tutor: Tutor, learner: Learner, enrolment_id: int) -> CourseProgress | None:
    async with tutor.db.read() as session:
        enrolment = await enrolment_of(session, learner.id, enrolment_id)
        if enrolment is None or enrolment.course is None:
            return None
        return await _course(session, enrolment, learner.size, learner.today(tutor.now()))


async def tallies(session: AsyncSession, learner_id: int, first: date, last: date) -> dict[date, Tally]:
    rows = await daily_totals(session, learner_id, first, last)
    return {day: Tally(answered=answered, right=right, xp=xp) for day, answered, right, xp in rows}


def total(days: Iterable[Tally]) -> Tally:
    sums: Counter[str] = Counter()
    for tally in days:
        sums.update(dict(tally))
    return Tally(**sums)


async def _planned(session: AsyncSession, learner_id: int) -> list[EnrolmentRow]:
    planned = (e for e in await enrolments_of(session, learner_id) if e.course and not e.is_digest)
    return sorted(planned, key=lambda enrolment: enrolment.last_taught_on or date.min, reverse=True)


async def _course(session: AsyncSession, enrolment: EnrolmentRow, size: Size, today: date) -> CourseProgress:
    assert enrolment.course
    skills = map_reduce(await skills_of(session, enrolment), lambda skill: skill.chapter_id)
    pace = await pace_of(session, enrolment, size)

    def chapter_progress(chapter: Chapter) -> ChapterProgress:
        its_own, levels = skills.get(chapter.id, []), defaultdict(list)
        for skill in its_own:
            if skill.memory:
                levels[skill.concept].append(skill.memory.level(today))
        means = sorted((fmean(each), concept) for concept, each in levels.items())
        standing = enrolment.standing_of(chapter.id)
        # Neither a skill that was never answered nor the part of a book that is still to come is mastered.
        mastery = sum(map(sum, levels.values())) / HIGHEST_LEVEL / max(len(its_own), 1)
        covered = 1 if standing in (Standing.DONE, Standing.CHECKED) else pace.text_had.get(chapter.id, 1)
        return ChapterProgress(
            id=chapter.id,
            title=chapter.title,
            goal=chapter.goal,
            sections=chapter.concepts if chapter.material and not chapter.goal else (),
            done=chapter.id in enrolment.done,
            standing=standing,
            to_meet=sum(not skill.met for skill in objectives(chapter, its_own)),
            lessons_left=pace.lessons_left.get(chapter.id, 0),
            current=enrolment.is_on(chapter.id),
            concepts={concept: round(mean) for mean, concept in means},
            mastery=mastery * covered,
        )

    return CourseProgress(
        enrolment_id=enrolment.id,
        title=enrolment.title,
        finished=enrolment.finished,
        last_taught_on=enrolment.last_taught_on,
        exam_on=enrolment.exam_on if enrolment.exam_on and enrolment.exam_on >= today else None,
        is_book=bool(pace.text_had),
        chapters=tuple(map(chapter_progress, enrolment.course.chapters)),
    )
