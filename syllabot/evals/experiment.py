"""Makes the same lessons from the same sources in several ways, and measures each of them."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from syllabot.agent.evidence import grounds
from syllabot.agent.improve.crafts import card_text
from syllabot.agent.improve.judge import Panel, calibrate, open_judges
from syllabot.agent.lesson.collect import Ranking
from syllabot.agent.lesson.make import make_lesson
from syllabot.agent.lesson.plan import plan_course
from syllabot.agent.lesson.rank import rank
from syllabot.agent.lesson.reflect import reflect
from syllabot.agent.staff import Staff
from syllabot.agent.verify.choose import open_verifier
from syllabot.agent.verify.contract import KeyedQuestion, Statement, Verifier
from syllabot.agent.verify.embedded import MULTILINGUAL_MODEL
from syllabot.domain.articles import Article
from syllabot.domain.champions import Outcome
from syllabot.domain.course import Course
from syllabot.domain.errors import Insufficient, ModelError
from syllabot.domain.lesson import Assignment, Lesson
from syllabot.domain.limits import INTEREST_CHARACTERS
from syllabot.domain.record import Record
from syllabot.domain.runs import Step
from syllabot.evals.kind import Trial
from syllabot.evals.rows import read_rows
from syllabot.models.lineup import hosted_models
from syllabot.run import Run
from syllabot.sources.source import Query, Source
from syllabot.tutor.improve.guidance import guidance_for

TOPIC_ROWS = "rows of topic and, if you like, source, lessons, language and learnings"


class Topic(Record):
    topic: str = Field(min_length=1, max_length=INTEREST_CHARACTERS)
    source: str | None = None  # a URL, or a path from the file's own folder
    lessons: int = Field(3, ge=1, le=12)
    language: str = Field("en", pattern=r"^[a-z]{2,3}$")
    learnings: dict[str, tuple[str, ...]] | None = None  # by skill, in place of the stored ones


@dataclass(frozen=True)
class Arm:
    name: str
    staff: Staff
    ranking: Ranking = rank
    reflects: bool = True
    learns: bool = True


class Measured(Record):
    """One lesson of one arm. A lesson that could not be made counts as an empty one."""

    arm: str
    topic: str
    chapter: str
    claims: int
    audited_claims: int
    unsupported_claims: int
    quizzes: int
    audited_quizzes: int
    unsound_quizzes: int
    against_first_arm: Outcome | None  # by the judges, if they passed calibration
    usd: float
    tokens: int
    seconds: float | None


class Results(Record):
    lessons: list[list[Measured]]  # for each chapter, one per arm
    auditor: str
    judged: bool
    learnings: int


class _Frozen:
    """A source that gives every arm the same reply to the same query."""

    def __init__(self, source: Source) -> None:
        self.name, self.kind, self.remote = source.name, source.kind, source.remote
        self._source = source
        self._found: dict[Query, list[Article]] = {}

    async def search(self, run: Run, query: Query) -> list[Article]:
        if query not in self._found:
            self._found[query] = await self._source.search(run, query)
        return self._found[query]


class _Take(Run):
    """One lesson's part of the experiment's run. A reply that another arm paid for counts as its own."""

    def __init__(self, whole: Run, *, borrows: bool) -> None:
        super().__init__()
        self._whole = whole
        self._paid = {step.request_key: step for step in whole.steps if borrows and step.request_key}

    def replay(self, request_key: str) -> str | None:
        if step := self._paid.pop(request_key, None):
            self.steps.append(step)
        return step.reply if step else None

    @asynccontextmanager
    async def step(self, *args: Any, **options: Any) -> AsyncIterator[Step]:
        async with self._whole.step(*args, **options) as step:
            self.steps.append(step)
            yield step


@dataclass
class _Subject:
    topic: Topic
    sources: Sequence[Source]
    learnings: dict[str, tuple[str, ...]]
    course: Course | None = None
    so_far: dict[str, dict[str, Any]] = field(default_factory=dict)  # by arm: what its next lesson inherits


@dataclass(frozen=True)
class _Experiment:
    trial: Trial
    arms: Sequence[Arm]
    auditor: Verifier
    panel: Panel
    share_replies: bool

    async def chapter(self, place: tuple[_Subject, int]) -> list[Measured]:
        subject, position = place
        topic, run = subject.topic, self.trial.run
        subject.course = subject.course or await plan_course(
            run, self.trial.staff, subject.sources, topic.topic, topic.language
        )
        chapter = subject.course.chapters[position]
        assignment = Assignment(
            interest=topic.topic,
            chapter=chapter,
            language=topic.language,
            level=chapter.level,
            scholarly=subject.course.scholarly,
        )
        made = [await self._lesson(arm, subject, assignment) for arm in self.arms]
        return [
            await self._measure(arm, assignment, *take, baseline=made[0][0])
            for arm, take in zip(self.arms, made, strict=True)
        ]

    async def _lesson(
        self, arm: Arm, subject: _Subject, assignment: Assignment
    ) -> tuple[Lesson, list[Step], float]:
        inherited = subject.so_far.get(arm.name, {"learnings": subject.learnings if arm.learns else {}})
        assignment = assignment.model_copy(update=inherited)
        take, lesson = _Take(self.trial.run, borrows=self.share_replies), Lesson(cards=(), quizzes=())
        started = time.monotonic()
        with suppress(Insufficient, ModelError):
            lesson = await make_lesson(take, arm.staff, subject.sources, assignment, ranking=arm.ranking)
        seconds = time.monotonic() - started
        reflections = (await reflect(take, arm.staff, assignment),) if arm.reflects else ()
        subject.so_far[arm.name] = inherited | {
            "seen": assignment.seen | lesson.marks,
            "reflections": (*assignment.reflections, *reflections)[-3:],
        }
        return lesson, take.steps, seconds

    async def _measure(
        self,
        arm: Arm,
        assignment: Assignment,
        lesson: Lesson,
        steps: list[Step],
        seconds: float,
        baseline: Lesson,
    ) -> Measured:
        audit = _Take(self.trial.run, borrows=True)
        claims = [claim for card in lesson.cards for claim in card.claims]
        statements = [Statement(text=claim.text, evidence=grounds(claim.citation)) for claim in claims]
        questions = [
            KeyedQuestion(
                question=q.question, options=q.options, answer=q.answer, evidence=grounds(q.citation)
            )
            for q in lesson.quizzes
        ]
        on_claims = [v.accepted for v in await self.auditor.check_claims(audit, statements) if v.checked]
        on_keys = [
            v.accepted for v in await self.auditor.check_keys(audit, questions, key_only=True) if v.checked
        ]
        outcome = None
        if self.panel.can_decide and lesson is not baseline:
            job = f"Teach “{assignment.chapter.title}”, a chapter of a course on {assignment.interest}."
            ours, theirs = ("\n\n".join(map(card_text, made.cards)) for made in (lesson, baseline))
            outcome = (await self.panel.compare(audit, job, (), ours, theirs)).outcome
        calls = [step for step in steps if step.input_tokens]  # a search is paid for by the first arm alone
        return Measured(
            arm=arm.name,
            topic=assignment.interest,
            chapter=assignment.chapter.title,
            claims=len(claims),
            audited_claims=len(on_claims),
            unsupported_claims=on_claims.count(False),
            quizzes=len(questions),
            audited_quizzes=len(on_keys),
            unsound_quizzes=on_keys.count(False),
            against_first_arm=outcome,
            usd=sum(call.cost.usd for call in calls),
            tokens=sum(call.input_tokens + call.output_tokens for call in calls),
            seconds=None if self.share_replies else seconds,
        )


async def run_experiment(
    trial: Trial, files: Sequence[Path], arms: Sequence[Arm], *, share_replies: bool
) -> Results:
    """With `share_replies`, arms get the same reply to the same prompt: cheaper and less noisy, but not timed."""
    topics = [(path, topic) for path in files for topic in read_rows(path, Topic)]
    subjects = [await _subject(trial, path, topic) for path, topic in topics]
    auditor = open_verifier(_auditor(trial, arms), trial.settings)
    async with aclosing(auditor), open_judges(trial.settings, trial.staff) as judges:
        panel = Panel([judge for judge in judges if await calibrate(trial.run, judge)], len(judges))
        places = [(subject, position) for subject in subjects for position in range(subject.topic.lessons)]
        done = await trial.each(
            places, _Experiment(trial, arms, auditor, panel, share_replies).chapter, at_once=1
        )
    return Results(
        lessons=[measured for _, measured in done],
        auditor=auditor.name,
        judged=panel.can_decide,
        learnings=max(sum(map(len, subject.learnings.values())) for subject in subjects),
    )


async def _subject(trial: Trial, path: Path, topic: Topic) -> _Subject:
    catalog, location = trial.tutor.catalog, topic.source
    sources = [await catalog.open(_beside(path, location))] if location else catalog.public()
    stored = (await guidance_for(trial.tutor, "cards", "quizzes", "queries")).texts
    return _Subject(
        topic, [_Frozen(source) for source in sources], stored if topic.learnings is None else topic.learnings
    )


def _beside(file: Path, location: str) -> str:
    return location if "://" in location else str(file.parent / Path(location).expanduser())


def _auditor(trial: Trial, arms: Sequence[Arm]) -> str:
    """A model that had no hand in the lessons, if there is one. A verifier finds no fault in what it passed."""
    involved = {member.name for arm in arms for member in (arm.staff.writer, arm.staff.verifier)}
    verifier = trial.staff.verifier.name
    embedded = [f"local:{MULTILINGUAL_MODEL}"] if verifier.startswith("local:") else []
    judges = [name for name in trial.settings.judges if not name.startswith("local:")]
    return next(
        (n for n in (*judges, *hosted_models(trial.settings), *embedded) if n not in involved), verifier
    )
