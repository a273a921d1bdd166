"""The daily cycle: once a language has a fresh shared lesson, each skill in use does the task that is due."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select

from syllabot.agent.improvement.contests import Match, Tournament, draft_axes
from syllabot.agent.improvement.generators import Generator, Generators
from syllabot.agent.improvement.judge import Panel, open_judges
from syllabot.domain.articles import SourceKind
from syllabot.domain.champions import ChampionState, Task
from syllabot.domain.errors import Insufficient, OverBudget, SyllabotError
from syllabot.domain.skills import SKILLS, Skill, Work
from syllabot.run import Run
from syllabot.storage.champions import UPKEEP, Cycle, DraftedAxes, RunTopic, WorkRow, locked_standing
from syllabot.storage.lessons import LessonRow
from syllabot.storage.table import upsert
from syllabot.tutor.context import Job, Tutor
from syllabot.tutor.guidance import guidance_for
from syllabot.tutor.ideas.trends import scout_of
from syllabot.tutor.improvement import samples
from syllabot.tutor.improvement.judges import cycle_run, has_allowance, seat
from syllabot.tutor.improvement.records import record_match
from syllabot.tutor.improvement.upkeep import keep_up

log = logging.getLogger(__name__)

_LOOK_BACK = timedelta(days=2)
_LATEST_LESSONS = 500
# Learners' own questions and ideas are personal. That they asked is all that the cycle knows of them.
_RUN_KINDS = {"answers": "answer", "ideas": "ideas"}


async def start_cycles(tutor: Tutor) -> None:
    """Any number of workers may call this at any time: each language gets one cycle a day."""
    if not tutor.settings.improve:
        return
    now = tutor.now()
    today = now.date()
    async with tutor.db.read() as session:
        shared = select(LessonRow.language, LessonRow.created_at).where(LessonRow.owner_id.is_(None))
        latest = await session.execute(shared.order_by(LessonRow.id.desc()).limit(_LATEST_LESSONS))
        wanted = {UPKEEP, *(language for language, made_at in latest if made_at.date() >= today)}
        wanted -= set(await session.scalars(select(Cycle.language).where(Cycle.day == today)))
    if wanted:
        async with tutor.db.write() as session:
            rows = [{"day": today, "language": language, "started_at": now} for language in sorted(wanted)]
            await session.execute(upsert(session, Cycle).on_conflict_do_nothing(), rows)
    async with tutor.db.read() as session:
        unfinished = (
            await session.scalars(select(Cycle.id).where(Cycle.day == today, ~Cycle.finished))
        ).all()
    for cycle_id in unfinished:
        await tutor.jobs.start(IMPROVE, cycle_id)


async def run_cycle(tutor: Tutor, cycle_id: int) -> None:
    # One at a time, so that each sees what the one before it spent.
    async with tutor.one_at_a_time("improve"):
        async with tutor.db.read() as session:
            cycle = await session.get_one(Cycle, cycle_id)
        try:
            await (keep_up(tutor, cycle) if cycle.language == UPKEEP else _hold_contests(tutor, cycle))
        except SyllabotError as error:
            log.info("Self-improvement waits until tomorrow: %s", error)
        async with tutor.db.write() as session:
            (await session.get_one(Cycle, cycle_id)).finished = True


IMPROVE = Job("improve", (run_cycle,), in_background=True)


@dataclass(frozen=True)
class _Fixture:
    """A task that is due, and the real work that it starts from."""

    skill: Skill
    standing: ChampionState
    task: Task
    sample: samples.Sample
    planned: samples.Planned | None


async def _hold_contests(tutor: Tutor, cycle: Cycle) -> None:
    fixtures = await _fixtures(tutor, cycle)
    async with open_judges(tutor.settings, tutor.models) as judges:
        # When money is short, whoever has waited longest goes first.
        for fixture in sorted(fixtures, key=lambda fixture: fixture.standing.contested_on):
            if not await has_allowance(tutor):
                raise OverBudget("its own allowance is used up.")
            if not (panel := await seat(tutor, cycle, judges)).can_decide:
                return
            try:
                await _hold(tutor, cycle, panel, fixture)
            except OverBudget:
                raise
            except Exception as error:  # one skill's trouble must not keep the others waiting for ever
                expected = isinstance(error, SyllabotError)
                level = logging.INFO if expected else logging.ERROR
                log.log(
                    level, "No contest for %s today: %s", fixture.skill.name, error, exc_info=not expected
                )
                async with tutor.db.write() as session:
                    row = await locked_standing(session, fixture.skill.name, cycle.language)
                    row.body = row.body.passed(cycle.day)


async def _fixtures(tutor: Tutor, cycle: Cycle) -> list[_Fixture]:
    async with tutor.db.read() as session:
        before = select(func.max(Cycle.started_at)).where(
            Cycle.language == cycle.language, Cycle.day < cycle.day
        )
        since = await session.scalar(before) or cycle.started_at - _LOOK_BACK
        planned = await samples.fresh_course(session, cycle.language, since)
        lesson = await samples.fresh_lesson(session, cycle.language, since)
        material = dict.fromkeys(SKILLS, lesson) | {"curricula": planned.sample if planned else None}
        for name, kind in _RUN_KINDS.items():
            material[name] = lesson if await samples.was_asked_for(session, kind, since) else None
    fixtures = []
    async with tutor.db.write() as session:
        for name, skill in SKILLS.items():
            if sample := material[name]:
                row = await locked_standing(session, name, cycle.language)
                row.body = row.body.seen(cycle.day, used=True)
                if task := row.body.due(skill, cycle.day):
                    fixtures.append(_Fixture(skill, row.body, task, sample, planned))
    return fixtures


async def _hold(tutor: Tutor, cycle: Cycle, panel: Panel, fixture: _Fixture) -> None:
    name, sample = fixture.skill.name, fixture.sample
    async with cycle_run(tutor, cycle, name) as run:
        champion = await _enter(tutor, run, fixture)
        guidance = await guidance_for(tutor, name)
        await guidance.record(run, personal=False)
        tournament = Tournament(
            run,
            panel,
            author=(tutor.models.planner if name == "curricula" else tutor.models.writer).name,
            skill=await _with_axes(tutor, run, fixture.skill),
            generator=await _generator(tutor, run, fixture),
            learnings=guidance.texts[name],
            web=tutor.catalog.search_engines(),
            language=cycle.language,
        )
        played = await _fight(tournament, fixture, champion)
        async with tutor.db.write() as session:
            row = await locked_standing(session, name, cycle.language)
            if row.body == fixture.standing:  # or the operator has ruled meanwhile, and that stands
                await record_match(tutor, session, row, played, run.id, sample.topic_id, cycle.day)
            old, new = (piece and piece.part for piece in (tournament.generator.real, played.best))
            swapped = old and new and await samples.put_in_lesson(session, sample.lesson_id, old, new)
        await run.note(
            "improve/result", task=fixture.task, result=played.contest.result, lesson_changed=bool(swapped)
        )


async def _enter(tutor: Tutor, run: Run, fixture: _Fixture) -> Work | None:
    """Tie the run to the topics that it touches, and return the champion."""
    async with tutor.db.write() as session:
        champion = await session.get(WorkRow, fixture.standing.champion or 0)
        topics = {fixture.sample.topic_id, (champion or fixture.sample).topic_id}
        ties = [{"run_id": run.id, "topic_id": topic_id} for topic_id in topics]
        await session.execute(upsert(session, RunTopic).on_conflict_do_nothing(), ties)
    return champion.body if champion else None


async def _fight(tournament: Tournament, fixture: _Fixture, champion: Work | None) -> Match:
    if champion is None or fixture.task is Task.FOUND:
        return await tournament.found()
    if fixture.task is Task.COMPARE:
        return await tournament.compare(champion)
    return await tournament.challenge(champion, unsent=fixture.sample.unsent)


async def _generator(tutor: Tutor, run: Run, fixture: _Fixture) -> Generator:
    workshop = Generators(run, tutor.models, fixture.sample.spec, fixture.sample.lesson)
    match fixture.skill.name:
        case "cards":
            return workshop.cards()
        case "quizzes":
            return workshop.exercises()
        case "answers":
            return workshop.answers(tutor.now().date())
        case "ideas":
            trends, _ = await scout_of(tutor).scan(run)
            return workshop.ideas(trends)
        case "queries":
            return workshop.queries()
        case "curricula" if fixture.planned:
            free = [source for source in tutor.catalog.public() if source.kind is not SourceKind.WEB]
            return workshop.curricula(fixture.planned.course, fixture.planned.steps, free)
    raise Insufficient(f"There is no way to try {fixture.skill.name}.")


async def _with_axes(tutor: Tutor, run: Run, skill: Skill) -> Skill:
    if skill.axes:
        return skill
    async with tutor.db.read() as session:
        drafted = await session.get(DraftedAxes, skill.name)
    if drafted is None:
        axes = await draft_axes(run, tutor.models.planner, skill)
        async with tutor.db.write() as session:
            drafted = await session.merge(DraftedAxes(skill=skill.name, axes=axes))
    return skill.model_copy(update={"axes": drafted.axes})
