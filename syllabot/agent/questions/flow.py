"""From a question to a checked answer: guard, context, plan, search, review, answer."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace

from syllabot.agent.guard import refuse_blatant, screen
from syllabot.agent.models import Models
from syllabot.agent.questions.calculator import calculated
from syllabot.agent.questions.context import AnswerContext
from syllabot.agent.questions.draft import Draft
from syllabot.agent.questions.extracts import extract
from syllabot.agent.questions.parsing import without_links
from syllabot.agent.questions.plan import Plan, Planner, Route, as_asked, plan_by_rules, whereabouts
from syllabot.agent.questions.research import Research
from syllabot.agent.questions.tutoring import Tutoring
from syllabot.agent.verify.unsourced import adds_facts
from syllabot.agent.wording import tidy
from syllabot.domain.articles import Article
from syllabot.domain.errors import ModelError
from syllabot.domain.questions import Answer, AnswerProgress, AnswerSentence, Phase, Question
from syllabot.domain.tutoring import Situation
from syllabot.prompts import fragment
from syllabot.run import Run
from syllabot.text.evidence import Passage
from syllabot.text.sentences import terms

# The share of the question's keywords in one passage that makes an early draft worth its cost.
_PROMISING = 0.5
_SURVIVES = (
    0.5  # the share of a draft's keywords that the answer must keep, or it says that it took the draft back
)
_OPENING = 20  # characters, by which a draft is known as it grows


async def answer_question(run: Run, models: Models, question: Question, context: AnswerContext) -> Answer:
    """Answer a message from what the tutor knows of its learner, directly, or from a search.

    Raises `PolicyBlocked`, `OverQuota`, `OverBudget`, `ModelError`, or `SourceError` if all search fails.
    """
    drafts: list[str] = []  # each as it was last shown

    def show(progress: AnswerProgress) -> None:
        if progress.draft:
            is_longer = drafts and progress.draft.startswith(drafts[-1][:_OPENING])
            drafts[len(drafts) - bool(is_longer) :] = [progress.draft]
        context.show(progress)

    await refuse_blatant(run, question.text)
    async with Tutoring(run, models, question, replace(context, show=show)) as tutoring:
        if question.situation.private and not tutoring.seems_wanted:
            # A planner that has read it could search the web only with the learner's own words.
            question = question.model_copy(update={"situation": Situation()})
        plan = _planned_by_rules if models.planner.profile.small_jobs else _planned_by_a_model
        discreet = replace(context, show=tutoring.show)
        answer = await tutoring.unplanned() or await plan(run, models, question, discreet, tutoring)
        answer = tutoring.finished(answer)
    kept = set(terms(answer.prose))
    retracted = any(len(kept & words) < _SURVIVES * len(words) for words in map(set, map(terms, drafts)))
    return answer.model_copy(update={"retracted": retracted or answer.retracted})


async def _planned_by_a_model(
    run: Run, models: Models, question: Question, context: AnswerContext, tutoring: Tutoring
) -> Answer:
    async with (
        Planner(run, models.planner, question) as planner,
        Research(run, question, context) as research,
    ):
        if tutoring.seems_wanted:
            tutoring.begin()
        if answer := await _from_the_library_alone(run, models, question, context, planner, research):
            return answer
        if (plan := await planner.first()).is_tutored and (answer := await tutoring.as_planned(plan)):
            return answer
        await tutoring.drop_draft()
        async for plan in planner.growing():
            if plan.searches:
                research.follow(plan)
            elif plan.route is Route.DIRECT and plan.reply:
                context.show(AnswerProgress(phase=Phase.WRITING, draft=_direct(question, plan).prose))
        if plan.route is Route.DIRECT and await _says_nothing_new(
            run, models, question, _direct(question, plan)
        ):
            return _direct(question, plan)
        if not plan.searches:
            research.follow(plan)

        answer = await _from_searches(run, models, question, context, plan, research)
        if not answer.sentences:
            gaps = answer.missing or plan.cover or (plan.question,)
            await run.note("answer/search_again", decision=True, gaps=list(gaps))
            plan = research.search_again(plan, gaps)
            answer = await _from_searches(run, models, question, context, plan, research, gaps)
        return answer


async def _planned_by_rules(
    run: Run, models: Models, question: Question, context: AnswerContext, tutoring: Tutoring
) -> Answer:
    if (plan := plan_by_rules(question)).route is Route.DIRECT:
        return _direct(question, plan)
    if calculation := await asyncio.to_thread(calculated, question.text):
        return calculation
    await screen(run, models, question.text)
    if tutored := await tutoring.by_rules():
        return tutored
    has_web = any(source.remote for source in context.sources)
    async with Research(run, question, context) as research:
        # The web is asked only for what the library lacks.
        for step in [plan.model_copy(update={"web": ()}), *[plan] * has_web]:
            research.follow(step)
            if (answer := await _from_searches(run, models, question, context, step, research)).sentences:
                break
            if helped := await tutoring.after_a_vain_search():
                return helped
        return answer


async def _from_the_library_alone(
    run: Run, models: Models, question: Question, context: AnswerContext, planner: Planner, research: Research
) -> Answer | None:
    """Answer without the web, or return None.

    Where the library looks promising, a draft starts beside the guard and is held until that passes.
    """
    if not context.may_search or models.writer.profile.small_jobs:
        return None

    async def begin() -> Draft | None:
        if not _library_looks_enough(question, passages := await research.library_preview()):
            return None
        return await stack.enter_async_context(
            Draft.from_passages(run, models, question, as_asked(question), _as_passages(passages))
        )

    async with AsyncExitStack() as stack:
        beginning = asyncio.create_task(begin())  # so that no greeting waits for a library to be read
        stack.callback(beginning.cancel)
        plan = await planner.first()
        if plan.route is not Route.SEARCH or plan.dates or not (draft := await beginning):
            return None
        review = await draft.review()
        if review.missing or not review.chosen:
            return None
        answer = await draft.answer(context.show)
    if not answer.sentences:
        return None
    return research.with_record(await planner.whole(), answer, await research.library_preview())


async def _from_searches(
    run: Run,
    models: Models,
    question: Question,
    context: AnswerContext,
    plan: Plan,
    research: Research,
    gaps: tuple[str, ...] = (),
) -> Answer:
    passages = await research.passages(plan)
    if models.writer.profile.small_jobs:
        answer = await _from_an_extract(run, models, question, context, plan, passages)
    else:
        answer = await _written(run, models, question, context.show, plan, _as_passages(passages))
    if not (answer.sentences or answer.missing or answer.removed):
        answer = answer.model_copy(update={"missing": gaps})
    return research.with_record(plan, answer, passages)


async def _written(
    run: Run,
    models: Models,
    question: Question,
    show: Callable[[AnswerProgress], None],
    plan: Plan,
    passages: Sequence[Passage],
) -> Answer:
    if not passages:
        return Answer()
    async with Draft.from_passages(run, models, question, plan, passages) as draft:
        review = await draft.review()
        if review.chosen or models.writer.profile.small_jobs or await draft.goes_on_with_an_example():
            return await draft.answer(show)
        return Answer(missing=review.missing)


async def _from_an_extract(
    run: Run,
    models: Models,
    question: Question,
    context: AnswerContext,
    plan: Plan,
    passages: Sequence[Article],
) -> Answer:
    """Answer with a small writer, from the best few sentences.

    The best passage is shown while the writer works, and is the answer if nothing that it writes passes.
    """
    if not (found := await extract(run, context.reranker, plan.question, passages)):
        return Answer(missing=plan.library, quoted=True)
    best = found.quote.cite()

    def show(progress: AnswerProgress) -> None:
        context.show(progress.model_copy(update={"passage": best}))

    if models.writer.profile.writes(question.language):
        show(AnswerProgress(phase=Phase.READING))
        try:
            answer = await _written(run, models, question, show, plan, found.evidence)
            if answer.sentences:
                return answer
        except ModelError as error:
            await run.note("answer/unwritten", ok=False, reason=str(error))
    sentence = AnswerSentence(text=tidy(found.quote.text), citations=(best,))
    return Answer(sentences=(sentence,), quoted=True)


def _as_passages(articles: Sequence[Article]) -> list[Passage]:
    return [Passage(article, 0, len(article.text)) for article in articles]


def _library_looks_enough(question: Question, passages: Sequence[Article]) -> bool:
    asked = set(terms(question.text))
    shared = (len(asked.intersection(terms(f"{found.title} {found.text}"))) for found in passages)
    return bool(asked) and max(shared, default=0) >= _PROMISING * len(asked)


def _direct(question: Question, plan: Plan) -> Answer:
    sentences = tuple(AnswerSentence(text=without_links(text.strip())) for text in plan.reply)
    return Answer(sentences=sentences, direct=True, private=question.has_private_context)


async def _says_nothing_new(run: Run, models: Models, question: Question, reply: Answer) -> bool:
    """Whether a direct reply adds no facts. The planner wrote it, so the writer checks it."""
    latest_first = (message.text for message in reversed(question.bot_messages))
    known = "\n\n".join(
        [
            *latest_first,
            whereabouts(question),
            fragment("answer/about_the_bot"),
            f"Today is {question.today:%A %Y-%m-%d}.",
        ]
    )
    return not await adds_facts(run, models.writer, reply.prose, known, question.text)
