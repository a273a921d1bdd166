"""Anything that is no command is a question."""

import logging
from contextlib import suppress

from syllabot.bot.features.exercises.views import quiz_page
from syllabot.bot.features.questions.live_draft import LiveDraft
from syllabot.bot.features.questions.views import answer_page, failure_page, passages_page, retry_button
from syllabot.bot.features.sources.material import take_file
from syllabot.bot.language import N_, _
from syllabot.bot.phrases.captions import is_question, points_at_a_file
from syllabot.bot.replies import Reply, quote, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.domain import notices
from syllabot.domain.accounts import Learner, Role
from syllabot.domain.errors import Insufficient, SyllabotError
from syllabot.domain.questions import Answer
from syllabot.storage.questions import Ask, AskState
from syllabot.tutor.context import Tutor
from syllabot.tutor.document_library import DocumentLibrary
from syllabot.tutor.library import Library
from syllabot.tutor.questions.answers import ask_of, cancel, quiz_for, start_thread
from syllabot.tutor.questions.asking import AcceptedQuestion, AlreadyRetried, TooFast, answer, take_question
from syllabot.tutor.questions.interrupted import outcome_told

log = logging.getLogger(__name__)
routes = Routes()

_ECHOED_CHARACTERS = 200


@routes.message_handler_in_groups
async def question(turn: Turn) -> bool:
    text, quoted = turn.incoming.text.strip(), turn.incoming.replied_to
    if text:
        await _ask(turn, text, quoted.text if quoted else None)
    return bool(text)


@routes.message_handler
async def question_with_file(turn: Turn) -> bool:
    """The file is added as any other, and the question in its caption is answered from it."""
    text, upload = turn.incoming.own_words, turn.incoming.upload
    if upload is None or not is_question(text):
        return False
    documents = [source for source in await take_file(turn, upload) if source.article_id]
    if documents:
        titles = ", ".join(source.title for source in documents)
        await _ask(turn, text, titles, library=await DocumentLibrary.of(turn.tutor, documents))
    elif not points_at_a_file(text):  # or it cannot be answered, and they have been told why
        await _ask(turn, text, None)
    return True


@routes.command(
    "new", N_("Start a fresh thread of questions"), takes="question", in_groups=True, any_member=True
)
async def new_thread(turn: Turn, text: str) -> None:
    await start_thread(turn.tutor, turn.learner.id, turn.incoming.address)
    if text:
        await _ask(turn, text, None)
    else:
        await turn.say(_("A fresh start. What would you like to know?"))


@routes.tap("unask", in_groups=True)
async def cancel_question(turn: Turn, ask_id: int) -> None:
    if ask := await _own(turn, ask_id):
        if ask.state is AskState.CANCELLED or await cancel(turn.tutor, ask):
            await _take_out(turn, turn.incoming.message_id)
            await turn.chat.send_private(_("Cancelled."))
        else:
            await turn.chat.send_private(_("That answer has already ended."))


@routes.tap("reask", in_groups=True)
async def try_again(turn: Turn, ask_id: int) -> None:
    if ask := await _own(turn, ask_id):
        with suppress(AlreadyRetried):
            await _ask(turn, ask.text, ask.replied_to.text if ask.replied_to else None, retries=ask)


@routes.tap("passages", in_groups=True)
async def show_passages(turn: Turn, ask_id: int) -> None:
    if cited := await _cited_answer(turn, ask_id):
        await turn.say(passages_page(ask_id, cited, 0))


@routes.tap("passagepage", in_groups=True)
async def turn_passages(turn: Turn, ask_id: int, page: int) -> None:
    if cited := await _cited_answer(turn, ask_id):
        await turn.show(passages_page(ask_id, cited, page))


@routes.tap("hidepassages", in_groups=True)
async def hide_passages(turn: Turn, ask_id: int) -> None:
    if await _cited_answer(turn, ask_id):
        await _take_out(turn, turn.incoming.message_id)


@routes.tap("quizme")
async def quiz_me(turn: Turn, ask_id: int) -> None:
    if not await _cited_answer(turn, ask_id):
        return
    await turn.chat.send_private(_("Writing a question…"))
    try:
        standing = await quiz_for(turn.tutor, turn.learner, ask_id)
    except Insufficient:
        await turn.say(_("No question that I wrote on this answer passed its checks. Try another answer."))
    else:
        await (turn.say(quiz_page(standing)) if standing else turn.refuse_tap())


@routes.notice(notices.QuestionInterrupted)
async def apology(tutor: Tutor, learner: Learner, notice: notices.QuestionInterrupted) -> Reply | None:
    ask = await ask_of(tutor, learner.id, notice.ask_id)
    if ask is None:
        return None
    return reply(
        _("Sorry, I was restarted before I could answer this. It did not count against your day."),
        quote(ask.text[:_ECHOED_CHARACTERS]),
        buttons=[[retry_button(notice.ask_id)]],
    )


@routes.notice(notices.QuestionOutcome)
async def late_outcome(tutor: Tutor, learner: Learner, notice: notices.QuestionOutcome) -> Reply | None:
    ask = await ask_of(tutor, learner.id, notice.ask_id)
    if ask is None or ask.state is AskState.RETRIED:
        return None
    if ask.answer:
        return answer_page(notice.ask_id, ask.answer, in_group=learner.role is Role.GROUP)
    return failure_page(notice.ask_id, notice.cause, learner.role is Role.OWNER)


async def _ask(
    turn: Turn, text: str, replied_to: str | None, retries: Ask | None = None, library: Library | None = None
) -> None:
    tutor, incoming = turn.tutor, turn.incoming
    try:
        taken = await take_question(
            tutor,
            turn.learner.id,
            incoming.address,
            text,
            asker=incoming.sender.user_id,
            replied_to=replied_to,
            retries=retries,
        )
    except TooFast:
        refusal = _("That is over my limit of {limit} questions a minute. Please ask again in a moment.")
        await turn.say(refusal.format(limit=tutor.settings.questions_per_minute))
        return
    if retries:
        await _take_out(turn, incoming.message_id)
    await _answer(turn, taken, library)
    await outcome_told(tutor, taken.ask.id)


async def _answer(turn: Turn, taken: AcceptedQuestion, library: Library | None) -> None:
    tutor, ask_id = turn.tutor, taken.ask.id
    draft = LiveDraft(turn, ask_id)
    try:
        async with draft:
            result = await answer(tutor, taken, draft.show, (library, turn.learner.id) if library else None)
    except Exception as error:
        if not isinstance(error, SyllabotError):
            log.exception("A question could not be answered")
        await _take_out(turn, draft.message_id)
        cause = getattr(error, "cause", SyllabotError.cause)
        await turn.say(failure_page(ask_id, cause, turn.learner.role is Role.OWNER))
        return
    if result is None:
        ended = await ask_of(tutor, turn.learner.id, ask_id)
        if not ended or ended.state is AskState.CANCELLED:  # otherwise an apology takes the draft's place
            await _take_out(turn, draft.message_id)
        return
    page = answer_page(ask_id, result, in_group=turn.incoming.in_group)
    await (turn.chat.edit(draft.message_id, page) if draft.message_id else turn.say(page))
    if not result.direct:
        tutor.library.prepare(turn.learner.id)


async def _cited_answer(turn: Turn, ask_id: int) -> Answer | None:
    """The answer, if it is the learner's and has passages. Otherwise the sender is told."""
    ask = await ask_of(turn.tutor, turn.learner.id, ask_id)
    if ask and ask.answer and ask.answer.citations:
        return ask.answer
    await turn.refuse_tap()
    return None


async def _own(turn: Turn, ask_id: int) -> Ask | None:
    """The ask, if it is the sender's. Otherwise they are told."""
    ask = await ask_of(turn.tutor, turn.learner.id, ask_id)
    if ask and (not turn.incoming.in_group or ask.asker == turn.incoming.sender.user_id):
        return ask
    await turn.refuse_tap()
    return None


async def _take_out(turn: Turn, message_id: str | None) -> None:
    if message_id:
        with suppress(Exception):  # it may be gone already, and each platform says so in its own way
            await turn.chat.delete(message_id)
