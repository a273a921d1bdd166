"""Reading the links and files that a learner sends, and telling them what came of it."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from syllabot.bot.incoming import Upload
from syllabot.bot.language import _
from syllabot.bot.replies import bold, lines, reply
from syllabot.bot.turn import Turn
from syllabot.bot.views import sources as views
from syllabot.domain.faults import Fault, Unusable
from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.links import site
from syllabot.sources.sandbox import Progress
from syllabot.tutor.own.adding import Added, add_file, add_link
from syllabot.tutor.own.overview import overview

MOST_LINKS = 10
_LINK = re.compile(r"<?((?:https?://|feed:|www\.|arxiv:)[^\s<>]+?)>?[,.]?", re.IGNORECASE)
_COURTESY = re.compile(
    r"(?:please|add|follow|subscribe|(?:추가|구독)(?:해|해?줘|해?주세요)?)[:,.]?", re.IGNORECASE
)
_FILE_NAME = re.compile(r"(?:[~./].*|[^/]*)\.(?:md|markdown|txt|pdf|html?|opml|docx?)", re.IGNORECASE)


async def take_material(turn: Turn, text: str) -> bool:
    """Take a file, or text of nothing but links. A link among other words is left to be a question."""
    words = without_courtesies(text)
    if turn.incoming.upload:
        await take_file(turn, turn.incoming.upload)
    elif words and all(_LINK.fullmatch(word) for word in words):
        await take_links(turn, words)
    else:
        return False
    return True


def without_courtesies(text: str) -> list[str]:
    return [word for word in text.split() if not _COURTESY.fullmatch(word)]


async def take_file(turn: Turn, upload: Upload) -> None:
    async def add(progress: Progress) -> Added:
        if upload.size > FILE_BYTES:
            raise Unusable(Fault.TOO_LARGE)
        return await add_file(turn.tutor, turn.learner.id, upload.name, await upload.read(), progress)

    await _take(turn, upload.name, add)


async def take_links(turn: Turn, words: list[str]) -> None:
    if len(words) > MOST_LINKS:
        too_many = _("Send up to {limit} links at a time, or an OPML file for more feeds.")
        await turn.say(too_many.format(limit=MOST_LINKS))
        return
    # Some suffixes are domains too, and `notes.md` must not be looked up in Moldova.
    if any(_FILE_NAME.fullmatch(word) for word in words):
        await turn.say(
            _("That looks like a file's name. Attach the file itself or, in a terminal, check its path.")
        )
        return
    if not all(":" in _address(word) for word in words):
        await turn.say(
            _("Give /sources only links. Alone, it lists your sources, with buttons to use or remove them.")
        )
        return
    for url in dict.fromkeys(map(_address, words)):
        await _take(turn, site(url) or url, partial(add_link, turn.tutor, turn.learner.id, url))


def _address(word: str) -> str:
    """A link as people type it, such as `example.org` or `arXiv:1706.03762`, in full."""
    word = typed[1] if (typed := _LINK.fullmatch(word)) else word
    word = re.sub(r"(?i)^arxiv:", "arxiv.org/abs/", re.sub(r"(?i)^feed:(//)?", "", word))
    return f"https://{word}" if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|\?|$)", word) else word


async def _take(turn: Turn, name: str, add: Callable[[Progress], Awaitable[Added]]) -> None:
    """One message shows the progress, and then what came of it."""
    heading = bold(name[:100])
    message_id = await turn.say(reply(lines(heading, _("Reading…")), silent=True))

    async def progress(done: int, total: int) -> None:
        place = _("Reading page {done:,} of {count:,}…").format(done=done, count=total)
        await turn.chat.draft(message_id, reply(lines(heading, place)))

    try:
        source, importing = await add(progress)
    except Unusable as error:
        await turn.chat.edit(
            message_id, reply(lines(heading, _("I could not add it."), views.cause(error.fault)))
        )
        return
    view = await overview(turn.tutor, turn.learner.id, source.id)
    if view is None or importing:
        await turn.chat.delete(message_id)  # the import reports through the outbox, and so outlives a restart
    else:
        await turn.chat.edit(message_id, views.source_details(view, added=True))
