from collections.abc import Iterator, Sequence
from typing import TypeVar

from more_itertools import chunked

from syllabot.bot.language import N_, _, ngettext
from syllabot.bot.replies import Button, Reply, Text, bold, button, italic, lines, reply
from syllabot.domain.courses import Enrolment
from syllabot.domain.source_faults import Fault
from syllabot.domain.sources import Format
from syllabot.storage.sources import Health, MutedSite, OwnSource
from syllabot.text.links import site
from syllabot.tutor.sources.choices import is_built_from
from syllabot.tutor.sources.overview import Overview

Item = TypeVar("Item")

PAGE_SIZE = 8
_LABEL = 30
_KINDS = {
    Format.FEED: N_("Feed"),
    Format.OPML: N_("List of feeds"),
    Format.PAGE: N_("Web page"),
    Format.PDF: N_("PDF"),
    Format.NOTES: N_("Notes"),
}


def cause(fault: Fault | None) -> str:
    return _(fault.value) if fault else ""


def source_list(shown: Sequence[tuple[OwnSource, Health]], page: int, count: int, has_muted: bool) -> Reply:
    invitation = _(
        "Send me a link to a feed, a site, a page or an arXiv paper, or a PDF, Markdown, HTML, text or "
        "OPML file. Only you will learn from it."
    )
    return reply(
        bold(_("Your sources")) if shown else None,
        *(lines(bold(source.title), _state(source, health)) for source, health in shown),
        invitation,
        buttons=[
            *_rows([button(source.title[:_LABEL], "own", source.id) for source, _health in shown]),
            _paging("owns", page, count),
            [button(_("Muted sites"), "muted", 0)] if has_muted else [],
        ],
    )


def source_details(view: Overview, *, added: bool = False) -> Reply:
    source = view.source
    serves = [course.title for course in view.courses if course.id in view.attached]
    if serves:
        use = _("Used in: {courses}").format(courses=", ".join(serves))
    elif source.article_id:
        use = _("You can ask me about it now. For lessons, build a course from it or add it to one.")
    else:
        use = _("For lessons, start a daily digest of it or add it to a course.")
    build = _("Build a course from it") if source.article_id else _("Start a daily digest")
    uses = [
        None
        if any(is_built_from(c, source) for c in view.courses)
        else button(build, "own_course", source.id),
        button(_("Add to a course"), "own_pick", source.id, 0) if _other_courses(view) else None,
    ]
    title = _("Added: {title}").format(title=source.title) if added else source.title
    return reply(
        lines(bold(title), _state(source, view.health)),
        *_troubles(view),
        use,
        buttons=[
            filter(None, uses),
            [button(_("Follow the whole site"), "own_site", source.id)] if source.site_feed else [],
            [button(_("Remove"), "own_ask", source.id), button(_("All sources"), "owns", 0)],
        ],
    )


def course_choice(view: Overview, page: int) -> Reply:
    courses, source_id = _other_courses(view), view.source.id
    choices = [
        button(
            ("✓ " if on else "") + course.title[:_LABEL], "own_use", source_id, course.id, int(not on), page
        )
        for course in one_page(courses, page)
        for on in [course.id in view.attached]
    ]
    return reply(
        bold(view.source.title),
        _("Which courses should draw on it? Tap one again to take it out."),
        buttons=[
            *_rows(choices),
            _paging("own_pick", page, len(courses), source_id),
            [button(_("Done"), "own", source_id)],
        ],
    )


def muted_list(muted: Sequence[MutedSite], page: int) -> Reply:
    choices = [button(row.site[:_LABEL], "unmute", row.id) for row in one_page(muted, page)]
    return reply(
        _("Your lessons leave these sites out. Tap one to allow it again.")
        if muted
        else _("No site is muted."),
        buttons=[*_rows(choices), _paging("muted", page, len(muted)), [button(_("All sources"), "owns", 0)]],
    )


def one_page(items: Sequence[Item], page: int) -> Sequence[Item]:
    return items[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]


def _other_courses(view: Overview) -> list[Enrolment]:
    return [course for course in view.courses if not is_built_from(course, view.source)]


def _state(source: OwnSource, health: Health) -> str:
    kind = _(_KINDS[source.format])
    if source.pages:
        return f"{kind} · " + ngettext("{count:,} page", "{count:,} pages", source.pages).format(
            count=source.pages
        )
    if source.article_id:
        return kind
    if health.checked < health.feeds:
        state = _("checked {done:,} of {count:,}…").format(done=health.checked, count=health.feeds)
    elif health.feeds == 1:
        state = _("⚠️ failing") if health.failing else _("working")
    else:
        state = _("{working:,} of {count:,} working").format(
            working=health.feeds - health.failing, count=health.feeds
        )
    return f"{kind} · {state}"


def _troubles(view: Overview) -> Iterator[Text]:
    if view.failing:
        # A site's name and not the address, which may hold a subscriber's secret.
        named = (f"{(feed.title or site(feed.url))[:60]}: {cause(feed.fault)}" for feed in view.failing)
        yield lines(italic(_("Failing. I keep trying, at least once a day:")), *named)
    if view.skipped:
        named = (f"{(row.body.title or row.body.text)[:60]}: {cause(row.fault)}" for row in view.skipped)
        yield lines(italic(_("Skipped lately:")), *named)
    if view.repeats:
        named = ((a.text if a.title == a.publisher else a.title)[:100] for a in view.repeats)
        yield lines(italic(_("Left out as repeats of what you have had:")), *named)


def _rows(choices: Sequence[Button]) -> list[Sequence[Button]]:
    """Discord allows five rows, so a long page is set three across."""
    return [*chunked(choices, 3 if len(choices) > 3 else 1)]


def _paging(verb: str, page: int, count: int, *subject: int) -> list[Button]:
    back = [button(_("Back"), verb, *subject, page - 1)] if page else []
    return back + ([button(_("Next"), verb, *subject, page + 1)] if (page + 1) * PAGE_SIZE < count else [])
