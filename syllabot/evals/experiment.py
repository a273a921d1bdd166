"""Makes the same lessons from the same sources in several ways."""

import time
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from syllabot.agent.courses.plan import plan_course
from syllabot.agent.improvement.judge import calibrated_panel, open_judges
from syllabot.agent.lessons.collect import Ranking
from syllabot.agent.lessons.make import make_lesson
from syllabot.agent.lessons.reflect import reflect
from syllabot.agent.models import Models
from syllabot.agent.relevance import rank
from syllabot.agent.verify.choose import open_verifier
from syllabot.domain.courses import Course
from syllabot.domain.errors import Insufficient, ModelError
from syllabot.domain.lessons import Lesson, LessonSpec
from syllabot.domain.limits import INTEREST_CHARACTERS
from syllabot.domain.record import Record
from syllabot.evals.audit import Auditor, Made, Measured, auditor_name
from syllabot.evals.kind import Trial
from syllabot.evals.rows import read_rows
from syllabot.evals.same_inputs import ArmRun, FrozenSource
from syllabot.sources.source import Source
from syllabot.text.links import is_url
from syllabot.tutor.guidance import guidance_for

TOPIC_ROWS = "rows of topic and, if you like, source, lessons, language and learnings"


class ExperimentTopic(Record):
    topic: str = Field(min_length=1, max_length=INTEREST_CHARACTERS)
    source: str | None = None  # a URL, or a path from the file's own folder
    lessons: int = Field(3, ge=1, le=12)
    language: str = Field("en", pattern=r"^[a-z]{2,3}$")
    learnings: dict[str, tuple[str, ...]] | None = None  # by skill, in place of the stored ones


@dataclass(frozen=True)
class Arm:
    name: str
    models: Models
    ranking: Ranking = rank
    reflects: bool = True
    learns: bool = True


class ExperimentResults(Record):
    lessons: list[list[Measured]]  # for each chapter, one per arm
    auditor: str
    judged: bool
    learnings: int


@dataclass
class _Subject:
    topic: ExperimentTopic
    sources: Sequence[Source]
    learnings: dict[str, tuple[str, ...]]
    course: Course | None = None
    so_far: dict[str, dict[str, Any]] = field(default_factory=dict)  # by arm: what its next lesson inherits


@dataclass(frozen=True)
class _Experiment:
    trial: Trial
    arms: Sequence[Arm]
    auditor: Auditor
    share_replies: bool

    async def chapter(self, place: tuple[_Subject, int]) -> list[Measured]:
        subject, position = place
        topic, run = subject.topic, self.trial.run
        subject.course = subject.course or await plan_course(
            run, self.trial.models, subject.sources, topic.topic, topic.language
        )
        if position >= len(subject.course.chapters):  # a short document makes a short course
            return []
        chapter = subject.course.chapters[position]
        spec = LessonSpec(
            interest=topic.topic,
            chapter=chapter,
            language=topic.language,
            level=chapter.level,
            scholarly=subject.course.scholarly,
        )
        made = [await self._lesson(arm, subject, spec) for arm in self.arms]
        return [await self.auditor.measure(one, spec, baseline=made[0].lesson) for one in made]

    async def _lesson(self, arm: Arm, subject: _Subject, spec: LessonSpec) -> Made:
        inherited = subject.so_far.get(arm.name, {"learnings": subject.learnings if arm.learns else {}})
        spec = spec.model_copy(update=inherited)
        run, lesson = ArmRun(self.trial.run, borrows=self.share_replies), Lesson(cards=(), exercises=())
        started = time.monotonic()
        with suppress(Insufficient, ModelError):
            lesson = await make_lesson(run, arm.models, subject.sources, spec, ranking=arm.ranking)
        seconds = time.monotonic() - started
        reflections = (await reflect(run, arm.models, spec),) if arm.reflects else ()
        subject.so_far[arm.name] = inherited | {
            "seen": spec.seen | lesson.fingerprints,
            "reflections": (*reflections, *spec.reflections)[:3],
        }
        return Made(arm.name, lesson, run.steps, None if self.share_replies else seconds)


async def run_experiment(
    trial: Trial, files: Sequence[Path], arms: Sequence[Arm], *, share_replies: bool
) -> ExperimentResults:
    """With `share_replies`, arms get the same reply to the same prompt: cheaper and less noisy, but not timed."""
    topics = [(path, topic) for path in files for topic in read_rows(path, ExperimentTopic)]
    subjects = [await _subject(trial, path, topic) for path, topic in topics]
    verifier = open_verifier(auditor_name(trial, [arm.models for arm in arms]), trial.settings)
    async with aclosing(verifier), open_judges(trial.settings, trial.models) as judges:
        panel = await calibrated_panel(trial.run, judges)
        experiment = _Experiment(trial, arms, Auditor(trial.run, verifier, panel), share_replies)
        places = [(subject, position) for subject in subjects for position in range(subject.topic.lessons)]
        done = await trial.each(places, experiment.chapter, at_once=1)
    return ExperimentResults(
        lessons=[measured for _, measured in done if measured],
        auditor=verifier.name,
        judged=panel.can_decide,
        learnings=max(sum(map(len, subject.learnings.values())) for subject in subjects),
    )


async def _subject(trial: Trial, path: Path, topic: ExperimentTopic) -> _Subject:
    catalog, location = trial.tutor.catalog, topic.source
    sources = [await catalog.open(_beside(path, location))] if location else catalog.public()
    stored = (await guidance_for(trial.tutor, "cards", "quizzes", "queries")).texts
    return _Subject(
        topic,
        [FrozenSource(source) for source in sources],
        stored if topic.learnings is None else topic.learnings,
    )


def _beside(file: Path, location: str) -> str:
    return location if is_url(location) else str(file.parent / Path(location).expanduser())
