"""A lesson's cards, and the passages behind them, as messages."""

from syllabot.bot.citations import passage, source_link
from syllabot.bot.labels import streak_label
from syllabot.bot.language import N_, _
from syllabot.bot.replies import Button, Reply, Span, Text, bold, button, italic, joined, lines, reply
from syllabot.domain.articles import Citation
from syllabot.domain.difficulty import Change
from syllabot.domain.lessons import Card, Claim, ClaimRole
from syllabot.text.links import site
from syllabot.tutor.lessons.reading import LessonView

_LABELS = {
    ClaimRole.WHY: N_("Why it matters"),
    ClaimRole.EVIDENCE: N_("Evidence"),
    ClaimRole.TAKEAWAY: N_("Remember"),
}
_CHANGES = {
    Change.EASIER: N_("You found the last lesson too hard, so this one is easier: level {level} of 5."),
    Change.HARDER: N_("You found the last lesson too easy, so this one is harder: level {level} of 5."),
    Change.SIMPLER: N_("This chapter was tough, so here is a simpler take on it, from other material."),
    Change.FEEDBACK: N_("This lesson was written with your feedback in mind."),
    Change.STEP_UP: N_("A step up: this lesson is at level {level} of 5."),
    Change.STEP_DOWN: N_("A gentler one today: this lesson is at level {level} of 5."),
}
_PAST_THE_SCALE = {
    Change.EASIER: N_(
        "You found my easiest level too hard, so this lesson comes with help: "
        "I took one wrong option out of each new question."
    ),
    Change.HARDER: N_(
        "You found my top level too easy, so this lesson aims above it, with extra questions where I could "
        "check them. /roadmap skips what you already know."
    ),
    Change.SIMPLER: N_(
        "This chapter was tough, so here is a simpler take on it, from other material. "
        "I took one wrong option out of each new question."
    ),
}


def card_page(lesson_view: LessonView, position: int) -> Reply:
    order_id, cards = lesson_view.order_id, lesson_view.cards
    place = (
        _("card {number} of {count}").format(number=position + 1, count=len(cards))
        if len(cards) > 1
        else None
    )
    paging = [button(_("Next"), "card", order_id, position + 1)] if position + 1 < len(cards) else []
    if position:
        paging.insert(0, button(_("Back"), "card", order_id, position - 1))
    saved = position in lesson_view.saved
    saving = button(_("Saved ✓") if saved else _("Save"), "save", order_id, position, int(not saved))
    return reply(
        heading(lesson_view, place),
        remarks(lesson_view) if position == 0 else None,
        card_body(cards[position]),
        buttons=[[*paging, button(_("Show source"), "source", order_id, position), saving]],
        card=True,
    )


def source_page(lesson_view: LessonView, position: int) -> Reply:
    """Each claim of a card above the passage that it was checked against."""
    card = lesson_view.cards[position]
    return reply(
        bold(card.title),
        *(lines(None if claim.quoted else claim.text, passage(claim.citation)) for claim in card.claims),
        source_link(card.source),
        buttons=[
            [button(_("Back to the card"), "card", lesson_view.order_id, position)],
            mute_button(card.source, lesson_view.order_id, position),
        ],
        card=True,
    )


def heading(lesson_view: LessonView, place: str | None = None) -> list[Span]:
    chapter, title = None, _("What is new") if lesson_view.recent else lesson_view.chapter_title
    if lesson_view.chapter is not None:
        chapter = _("chapter {number} of {count}").format(
            number=lesson_view.chapter + 1, count=len(lesson_view.course.chapters)
        )
    streak = streak_label(lesson_view.streak) if lesson_view.streak > 1 else None
    where = " · ".join(filter(None, (lesson_view.enrolment.title, chapter, place, streak)))
    return lines(italic(where), italic(title))


def remarks(lesson_view: LessonView) -> list[Span]:
    change, failed = lesson_view.change, lesson_view.failed_sources
    changes = _PAST_THE_SCALE if lesson_view.past_the_scale else _CHANGES
    return lines(
        italic(_(changes[change]).format(level=lesson_view.level)) if change else None,
        italic(_("I could not reach {sources} today.").format(sources=", ".join(failed))) if failed else None,
    )


def card_body(card: Card) -> list[Span]:
    def said(role: ClaimRole) -> str:
        return " ".join(_worded(claim) for claim in card.claims if claim.role is role)

    sections: list[Text] = [
        lines(bold(_(label)), said(role)) for role, label in _LABELS.items() if said(role)
    ]
    return joined(
        "\n\n", [lines(bold(card.title), said(ClaimRole.MAIN)), *sections, source_link(card.source)]
    )


def _worded(claim: Claim) -> str:
    return f"“{' '.join(claim.text.split())}”" if claim.quoted else claim.text


def mute_button(citation: Citation, order_id: int, position: int) -> list[Button]:
    """A row with the button that mutes a card's site. Empty if its source is a file."""
    host = site(citation.url)
    return [button(_("Mute {site}").format(site=host[:30]), "mute", order_id, position)] if host else []
