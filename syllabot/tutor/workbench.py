"""A lesson made a step at a time by an outside agent. It chooses; what is written and verified stays here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from sqlalchemy import delete

from syllabot.agent.guard import screen
from syllabot.agent.lesson.cards import write_card
from syllabot.agent.lesson.collect import collect
from syllabot.agent.lesson.make import assemble, sized_for
from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.reflect import figures_of
from syllabot.agent.lesson.stretches import Stretch
from syllabot.domain.errors import BadInput, Insufficient, SyllabotError
from syllabot.domain.lesson import Assignment, Card, Exhausted, Lesson, Quiz, Reflection
from syllabot.domain.pacing import MOST_LESSONS_PER_CHAPTER
from syllabot.domain.runs import RunStatus
from syllabot.run import Run
from syllabot.storage.courses import Enrolment, ReflectionRow, last_reflections
from syllabot.storage.learners import locked
from syllabot.storage.lessons import LessonRow, keep_lesson, seen_by
from syllabot.storage.sittings import Occasion, Sitting, SittingState
from syllabot.tutor.context import Tutor
from syllabot.tutor.course.courses import enrol, stop_following
from syllabot.tutor.daily.assignments import commission, sources_for
from syllabot.tutor.daily.delivery import shown_to_learner
from syllabot.tutor.daily.release import release
from syllabot.tutor.daily.teaching import afresh, leave_chapter, may_leave_chapter, plan_topic
from syllabot.tutor.runs import recorded

_KIND = "lesson"
_MOST_OFFERED = 12


@dataclass
class Workbench:
    tutor: Tutor
    run_id: str
    enrolment: Enrolment
    assignment: Assignment
    offered: dict[str, Stretch] = field(default_factory=dict)
    cards: dict[str, Card] = field(default_factory=dict)
    quizzes: list[Quiz] = field(default_factory=list)
    failed_sources: tuple[str, ...] = ()
    saved: Lesson | None = None

    async def collect(self, query: str | None) -> list[Stretch]:
        """Best first. If the own search of a chapter that was taught finds nothing new, the course moves on."""
        async with self._step() as run:
            assignment = self.assignment
            if query:
                await screen(run, self.tutor.staff, query)
                hints = (query, *assignment.chapter.search_hints)
                chapter = assignment.chapter.model_copy(update={"search_hints": hints})
                assignment = assignment.model_copy(update={"chapter": chapter, "reflections": ()})
            sources = await sources_for(self.tutor, self.enrolment)
            try:
                stretches, self.failed_sources = await collect(run, self.tutor.staff, sources, assignment)
            except Exhausted as error:
                if (
                    query
                    or self.offered
                    or assignment.recent
                    or not await may_leave_chapter(self.tutor, self.enrolment)
                ):
                    raise
                await leave_chapter(self.tutor, self.enrolment)
                raise Exhausted(f"{error} The course has moved on: start a new run.") from None
            self.offered |= {stretch.id: stretch for stretch in stretches[:_MOST_OFFERED]}
            return stretches[:_MOST_OFFERED]

    async def write_card(self, stretch_id: str) -> Card:
        async with self._step() as run:
            if (stretch := self.offered.get(stretch_id)) is None:
                raise BadInput("This run has collected no article with that id.")
            if stretch_id in self.cards:
                return self.cards[stretch_id]
            if len(self.cards) == self.assignment.articles:
                raise BadInput(f"The lesson has all its {len(self.cards)} cards. Go on to its quizzes.")
            if any(stretch.is_in(self.offered[taught].marks) for taught in self.cards):
                raise BadInput("Another card of this lesson tells the same story. Choose another article.")
            if (card := await write_card(run, self.tutor.staff, stretch, self.assignment)) is None:
                raise Insufficient("Too little of that card passed the fact check. Choose another article.")
            self.cards[stretch_id] = card
            return card

    async def write_quizzes(self) -> list[Quiz]:
        async with self._step() as run:
            taught = [stretch for stretch, _ in self._taught()]
            self.quizzes = await QuizDesk(run, self.tutor.staff, taught, self.assignment).fill(
                [*self.cards.values()]
            )
            return self.quizzes

    async def save(self) -> Lesson:
        """Store the lesson and send it to the learner. Saving again changes nothing."""
        if self.saved is None:
            async with self._step():
                lesson = assemble(self._taught(), self.quizzes, self.assignment, self.failed_sources)
                sitting = await self._keep(lesson)
                await release(self.tutor, sitting.id)
                await shown_to_learner(self.tutor, sitting)  # by the agent, which gets it from this call
                self.saved = lesson
        assert self.saved
        return self.saved

    async def reflect(self, went_badly: str, try_next: str) -> Reflection:
        """An outside agent's words reach this learner's prompts and nobody else's."""
        async with self._step(even_if_saved=True) as run:
            await screen(run, self.tutor.staff, f"{went_badly}\n{try_next}")
            reflection = Reflection(went_badly=went_badly, try_next=try_next, figures=figures_of(run.steps))
            row = ReflectionRow(run_id=run.id, body=reflection, created_at=self.tutor.now())
            row.topic_id, row.owner_id = self.enrolment.topic_id, self.enrolment.learner_id
            async with self.tutor.db.write() as session:
                await session.execute(delete(ReflectionRow).where(ReflectionRow.run_id == run.id))
                session.add(row)
            return reflection

    def _taught(self) -> list[tuple[Stretch, Card]]:
        if not self.cards:
            raise BadInput("This run has no verified card yet. Summarize an article first.")
        return [(self.offered[stretch_id], card) for stretch_id, card in self.cards.items()]

    async def _keep(self, lesson: Lesson) -> Sitting:
        """Returns a sitting that is ready to be released."""
        enrolment, now = self.enrolment, self.tutor.now()
        async with self.tutor.db.write() as session:
            learner = await locked(session, enrolment.learner_id)
            seen = await seen_by(session, learner.id)
            if any(stretch.is_in(seen) for stretch, _ in self._taught()):
                raise BadInput("Another run has taught some of this since. Start a new run.")
            row = LessonRow(topic_id=enrolment.topic_id, owner_id=learner.id, chapter=enrolment.chapter)
            row.run_id, row.created_at = self.run_id, now
            await keep_lesson(session, row, lesson, self.assignment, learner.id)
            sitting = Sitting(learner_id=learner.id, enrolment_id=enrolment.id, lesson_id=row.id)
            sitting.occasion, sitting.state = Occasion.ASKED, SittingState.READY
            sitting.address = learner.address
            sitting.local_date, sitting.act_at, sitting.send_at = learner.today(now), now, now
            session.add(sitting)
        return sitting

    @asynccontextmanager
    async def _step(self, *, even_if_saved: bool = False) -> AsyncIterator[Run]:
        """Steps take turns, and add to one stored run, which is `partial` until a full lesson is saved."""
        enrolment = self.enrolment
        async with self.tutor.one_at_a_time(self.run_id):
            if self.saved and not even_if_saved:
                raise BadInput("This run's lesson is already saved. Start a new run.")
            async with recorded(
                self.tutor, _KIND, enrolment.title, enrolment.learner_id, run_id=self.run_id
            ) as run:
                yield run
                run.status = RunStatus.OK if self.saved and self.saved.complete else RunStatus.PARTIAL


async def open_workbench(tutor: Tutor, learner_id: int, interest: str) -> Workbench:
    """Follow the topic and plan its course, if need be, and start a run on its next lesson."""
    enrolment = await enrol(tutor, learner_id, interest)
    async with recorded(tutor, _KIND, enrolment.title, learner_id) as run:
        if enrolment.course is None:
            enrolment = await _planned(tutor, run, enrolment)
        if not enrolment.finished and enrolment.lessons_on_chapter >= MOST_LESSONS_PER_CHAPTER:
            enrolment = await leave_chapter(tutor, enrolment)
        if enrolment.course is None or not enrolment.has_more:
            raise Insufficient("This course is finished. Name another topic.")
        assignment, _, guidance, _ = await commission(tutor, enrolment, enrolment.course)
        await guidance.record(run, personal=True)
        run.status = RunStatus.PARTIAL
    async with tutor.db.read() as session:
        reflections = await last_reflections(session, enrolment.topic_id, learner_id)
    assignment = assignment.model_copy(update={"reflections": reflections})
    return Workbench(tutor, run.id, enrolment, sized_for(tutor.staff, assignment))


async def _planned(tutor: Tutor, run: Run, enrolment: Enrolment) -> Enrolment:
    try:
        async with tutor.one_at_a_time(("plan", enrolment.topic_id)):
            if (await afresh(tutor, enrolment)).course is None:
                await plan_topic(tutor, run, enrolment)
    except SyllabotError:
        await stop_following(tutor, enrolment.learner_id, enrolment.id)
        raise
    return await afresh(tutor, enrolment)
