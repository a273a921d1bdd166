"""/sources, and links and files sent to the bot."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from syllabot.bot.features.learn import lesson_now
from syllabot.bot.features.settings import ask_for_zone
from syllabot.bot.incoming import Upload
from syllabot.bot.language import N_, _
from syllabot.bot.replies import Reply, bold, button, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.bot.views import sources as views
from syllabot.domain.faults import Fault, Unusable
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.links import site
from syllabot.domain.reading import Format
from syllabot.sources.sandbox import Progress
from syllabot.storage.learners import Learner
from syllabot.storage.own_sources import OwnSource, health_of, muted_by, sources_of
from syllabot.tutor.context import Tutor
from syllabot.tutor.own import choices
from syllabot.tutor.own.adding import add_file, add_link
from syllabot.tutor.own.overview import Overview, overview

routes = Routes()

MOST_LINKS = 10
_LINK = re.compile(r"<?((?:https?://|feed:|www\.|arxiv:)[^\s<>]+?)>?[,.]?", re.IGNORECASE)


@routes.command("sources", N_("Add or manage your own feeds, pages and files"), takes="link")
async def sources(turn: Turn, argument: str) -> None:
    words = [word for word in argument.split() if word.lower() != "add"]
    if turn.incoming.upload:
        await _take_file(turn, turn.incoming.upload)
    elif words:
        await _take_links(turn, words)
    else:
        await list_sources(turn, 0)


@routes.claims
async def sent_material(turn: Turn) -> bool:
    """A file, or a message of nothing but links. A link among other words is part of a question."""
    words = turn.incoming.text.split()
    if turn.incoming.in_group:
        return False
    if turn.incoming.upload:
        await _take_file(turn, turn.incoming.upload)
    elif words and all(_LINK.fullmatch(word) for word in words):
        await _take_links(turn, words)
    else:
        return False
    return True


@routes.notice("feed_import")
async def import_progress(tutor: Tutor, learner: Learner, source_id: int) -> Reply | None:
    view = await overview(tutor, learner.id, source_id)
    return views.source_details(view, added=True) if view else None


@routes.tap("owns")
async def list_sources(turn: Turn, page: int) -> None:
    async with turn.tutor.db.read() as session:
        owned = await sources_of(session, turn.learner.id)
        shown = [(source, await health_of(session, source.id)) for source in views.one_page(owned, page)]
        muted = await muted_by(session, turn.learner.id)
    await turn.show(views.source_list(shown, page, len(owned), bool(muted)))


@routes.tap("own")
async def show_source(turn: Turn, source_id: int) -> None:
    if view := await _tapped(turn, source_id):
        await turn.show(views.source_details(view))


@routes.tap("own_course")
async def build_course(turn: Turn, source_id: int) -> None:
    if view := await _tapped(turn, source_id):
        enrolment = await choices.build_course(turn.tutor, view.source, _("What is new"))
        await show_source(turn, source_id)
        await lesson_now(turn, enrolment.id)
        if not turn.learner.zone_chosen:
            await ask_for_zone(turn)


@routes.tap("own_pick")
async def pick_courses(turn: Turn, source_id: int, page: int) -> None:
    if view := await _tapped(turn, source_id):
        await turn.show(views.course_choice(view, page))


@routes.tap("own_use")
async def use_in_course(turn: Turn, source_id: int, enrolment_id: int, wanted: int, page: int) -> None:
    if await choices.set_attached(
        turn.tutor, turn.learner.id, source_id, enrolment_id, attached=bool(wanted)
    ):
        await pick_courses(turn, source_id, page)
    else:
        await turn.refuse_tap()


@routes.tap("own_site")
async def follow_site(turn: Turn, source_id: int) -> None:
    if (view := await _tapped(turn, source_id)) and view.source.site_feed:
        await _take_links(turn, [view.source.site_feed])


@routes.tap("own_ask")
async def confirm_removal(turn: Turn, source_id: int) -> None:
    if view := await _tapped(turn, source_id):
        warning = _("Remove it? A course built from it stops. Lessons that you have had stay.")
        answers = [button(_("Yes, remove it"), "own_drop", source_id), button(_("Keep it"), "own", source_id)]
        await turn.show(reply(bold(view.source.title), warning, buttons=[answers]))


@routes.tap("own_drop")
async def remove_source(turn: Turn, source_id: int) -> None:
    if await choices.remove(turn.tutor, turn.learner.id, source_id):
        await list_sources(turn, 0)
    else:
        await turn.refuse_tap()


async def _tapped(turn: Turn, source_id: int) -> Overview | None:
    view = await overview(turn.tutor, turn.learner.id, source_id)
    if view is None:
        await turn.refuse_tap()
    return view


async def _take_file(turn: Turn, upload: Upload) -> None:
    async def add(progress: Progress) -> OwnSource:
        if upload.size > FILE_BYTES:
            raise Unusable(Fault.TOO_LARGE)
        return await add_file(turn.tutor, turn.learner.id, upload.name, await upload.read(), progress)

    await _take(turn, upload.name, add)


async def _take_links(turn: Turn, words: list[str]) -> None:
    if len(words) > MOST_LINKS:
        too_many = _("Send up to {limit} links at a time, or an OPML file for more feeds.")
        await turn.say(too_many.format(limit=MOST_LINKS))
        return
    for url in dict.fromkeys(map(_address, words)):
        await _take(turn, site(url) or url, partial(add_link, turn.tutor, turn.learner.id, url))


def _address(word: str) -> str:
    """A link as people type it, such as `example.org` or `arXiv:1706.03762`, in full."""
    word = typed[1] if (typed := _LINK.fullmatch(word)) else word
    word = re.sub(r"(?i)^arxiv:", "arxiv.org/abs/", re.sub(r"(?i)^feed:(//)?", "", word))
    return f"https://{word}" if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|\?|$)", word) else word


async def _take(turn: Turn, name: str, add: Callable[[Progress], Awaitable[OwnSource]]) -> None:
    """One message shows the progress, and then what came of it."""
    heading = bold(name[:100])
    message_id = await turn.say(reply(lines(heading, _("Reading…")), silent=True))

    async def progress(done: int, total: int) -> None:
        place = _("Reading page {done:,} of {count:,}…").format(done=done, count=total)
        await turn.chat.draft(message_id, reply(lines(heading, place)))

    try:
        source = await add(progress)
    except Unusable as error:
        await turn.chat.edit(
            message_id, reply(lines(heading, _("I could not add it."), views.cause(error.fault)))
        )
        return
    view = await overview(turn.tutor, turn.learner.id, source.id)
    if view is None or (source.format is Format.OPML and view.health.checked < view.health.feeds):
        await turn.chat.delete(message_id)  # the import reports through the outbox, and so outlives a restart
    else:
        await turn.chat.edit(message_id, views.source_details(view, added=True))
