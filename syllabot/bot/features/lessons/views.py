"""A lesson's cards, and the passages behind them, as messages."""

from dataclasses import replace
from itertools import groupby

from syllabot.bot.citations import checked_examples, illustration, passage, source_link
from syllabot.bot.labels import streak_label
from syllabot.bot.language import N_, _
from syllabot.bot.replies import Button, Reply, Span, Style, Text, bold, button, italic, joined, lines, reply
from syllabot.bot.rich_text import figure_spans, plain, rich
from syllabot.domain.articles import Citation, Receipt
from syllabot.domain.difficulty import Change
from syllabot.domain.lessons import Card, Claim, ClaimRole, ExampleKind
from syllabot.text.links import site
from syllabot.tutor.lessons.reading import LessonStart, LessonView, PreviewView

_MOST_MISSES_NAMED = 3
_CARD_VERBS = {"more": N_("Explain more"), "source": N_("Show source"), "save": N_("Save")}
_LABELS = {
    ClaimRole.WHY: N_("Why it matters"),
    ClaimRole.EVIDENCE: N_("Evidence"),
    ClaimRole.TAKEAWAY: N_("Remember"),
}
_CHANGES = {
    Change.EASIER: N_("You found the last lesson too hard, so this one is easier: level {level} of 5."),
    Change.HARDER: N_("You found the last lesson too easy, so this one is harder: level {level} of 5."),
    Change.SIMPLER: N_("This chapter was tough, so here is a simpler take on it."),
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
        "This chapter was tough, so here is a simpler take on it. "
        "I took one wrong option out of each new question."
    ),
}


def lesson_page(lesson_view: LessonView) -> Reply:
    """A lesson as it arrives: its first card or, in print, all of them."""
    order_id = lesson_view.order_id
    printed = reply(
        heading(lesson_view),
        _change(lesson_view),
        opening(lesson_view),
        *map(card_body, lesson_view.cards),
        remarks(lesson_view),
        buttons=[
            [button(_(label), "whichcard", order_id, verb) for verb, label in _CARD_VERBS.items()]
            + _listen(order_id)
        ],
        card=True,
    )
    return replace(card_page(lesson_view, 0), in_print=printed)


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
    following = cards[position + 1 :][:1] if lesson_view.quiz_id else ()
    saved = position in lesson_view.saved
    saving = button(_("Saved ✓") if saved else _("Save"), "save", order_id, position, int(not saved))
    return reply(
        heading(lesson_view, place),
        *((_change(lesson_view), opening(lesson_view), remarks(lesson_view)) if position == 0 else ()),
        card_body(cards[position]),
        [italic(_("Next, before the questions: {title}").format(title=plain(c.title))) for c in following],
        buttons=[
            [*paging, button(_("Explain more"), "more", order_id, position, 0)],
            [
                button(_("Show source"), "source", order_id, position),
                saving,
                *([] if position else _listen(order_id)),
            ],
        ],
        card=True,
    )


def _listen(order_id: int) -> list[Button]:
    return [button(_("Listen"), "listen", order_id)]


def whole_lesson(lesson_view: LessonView) -> list[Span]:
    """All the cards in one text, where nobody can page."""
    return joined("\n\n", [heading(lesson_view), opening(lesson_view), *map(card_body, lesson_view.cards)])


def explaining_buttons(lesson_view: LessonView) -> list[list[Button]]:
    """Explain more, for each card of the whole lesson."""
    return [
        [
            button(
                _("More: {title}").format(title=plain(card.title)[:40]),
                "more",
                lesson_view.order_id,
                position,
                0,
            )
        ]
        for position, card in enumerate(lesson_view.cards)
    ]


def preview_page(preview: PreviewView) -> Reply:
    """The first card as far as it has been checked. The finished lesson's first page takes its place."""
    coming = _("The rest of the lesson and its questions are on their way…") if preview.whole else None
    start = reply(
        heading(preview),
        _change(preview),
        opening(preview),
        card_body(preview.card, with_source=preview.whole),
        card=True,
    )
    page = reply(start.spans, italic(coming or _("Writing the rest…")), card=True)
    return replace(page, in_print=start)


def source_page(lesson_view: LessonView, position: int) -> Reply:
    card = lesson_view.cards[position]
    return reply(
        card_sources(card),
        buttons=[
            [
                button(_("Back to the card"), "card", lesson_view.order_id, position),
                button(_("Explain more"), "more", lesson_view.order_id, position, 0),
            ],
            mute_button(card.source, lesson_view.order_id, position),
        ],
        card=True,
    )


def heading(lesson: LessonStart, place: str | None = None) -> list[Span]:
    chapter = part = None
    if lesson.chapter is not None and (course := lesson.enrolment.course):
        words = _("chapter {number}") if course.is_opening else _("chapter {number} of {count}")
        chapter = words.format(number=lesson.chapter + 1, count=len(course.chapters))
        # With no total: each lesson takes as much of the text as its objective needs, and a miss may add one.
        if lesson.number > 1 or course.chapters[lesson.chapter].material:
            part = _("lesson {number}").format(number=lesson.number)
    streak = streak_label(lesson.streak) if lesson.streak > 1 else None
    where = " · ".join(filter(None, (lesson.enrolment.title, chapter, part, place, streak)))
    return lines(italic(where), italic(_("What is new") if lesson.recent else plain(lesson.chapter_title)))


def opening(lesson: LessonStart) -> list[Span]:
    if lesson.opening or lesson.objective in ("", lesson.chapter_title):
        return rich(lesson.opening)
    return rich(_("Today: {objective}").format(objective=lesson.objective))


def _change(lesson: LessonStart) -> Span | None:
    changes = _PAST_THE_SCALE if lesson.past_the_scale else _CHANGES
    return italic(_(changes[lesson.change]).format(level=lesson.level)) if lesson.change else None


def remarks(lesson_view: LessonView) -> list[Span]:
    """What is said to this learner alone, around a lesson that others may share."""
    failed = lesson_view.failed_sources
    missed = ", ".join(map(plain, lesson_view.missed[:_MOST_MISSES_NAMED]))
    return lines(
        _reminder(lesson_view.reminder) if lesson_view.reminder else None,
        italic(_("The quiz comes back to what you missed: {concepts}.").format(concepts=missed))
        if missed
        else None,
        italic(_("I could not reach {sources} today.").format(sources=", ".join(failed))) if failed else None,
        None if lesson_view.quiz_id else italic(_("No question passed my checks, so this one has no quiz.")),
    )


def _reminder(card: Card) -> list[Span]:
    asked = _("You asked for help with “{title}”. A reminder:").format(title=plain(card.title))
    return joined(" ", [italic(asked), _worded(card.claims[0], card)])


def card_body(card: Card, *, with_source: bool = True) -> list[Span]:
    """A card as the paragraphs of an explanation or, in a digest, as a brief under headings."""
    brief = any(claim.role in (ClaimRole.WHY, ClaimRole.EVIDENCE) for claim in card.claims)
    title = rich(card.heading, Style.BOLD)
    first, *rest = (_brief_sections if brief else _paragraphs)(card)
    return joined("\n\n", [lines(title, first), *rest, source_link(card.source) if with_source else None])


def _paragraphs(card: Card) -> list[Text]:
    return [
        *(_worded(claim, card) for claim in card.claims if claim.role is not ClaimRole.TAKEAWAY),
        figure_spans(card.figure),
        *checked_examples(card.examples),
        *(_worded(claim, card) for claim in card.claims if claim.role is ClaimRole.TAKEAWAY),
    ]


def _brief_sections(card: Card) -> list[Text]:
    def said(role: ClaimRole) -> list[Span]:
        return joined(" ", (_worded(claim, card) for claim in card.claims if claim.role is role))

    labelled = (lines(bold(_(label)), said(role)) for role, label in _LABELS.items() if said(role))
    return [said(ClaimRole.MAIN), *labelled, figure_spans(card.figure)]


def _worded(claim: Claim, card: Card) -> list[Span]:
    if claim.quoted:
        return (
            joined("", ["“", rich(claim.text), "”"])
            if "\n" not in claim.text
            else rich(claim.text, Style.QUOTE)
        )
    if claim.role is ClaimRole.TAKEAWAY and card.examples:
        return rich(claim.text)  # a remark on an example, which has said how it was checked
    if claim.receipt is Receipt.ILLUSTRATION:
        return illustration(claim.text, _("Think of it this way:"))
    checked = italic(_("✓ Calculation checked.")) if claim.receipt is Receipt.COMPUTED else None
    return joined(" ", [rich(claim.text), checked])


def card_sources(card: Card) -> list[Span]:
    """Each statement of a card above the passage that it was checked against."""
    said = [(None if claim.quoted else _worded(claim, card), claim.citation) for claim in card.claims]
    for example in card.examples:
        if example.citation and all(example.citation != citation for _words, citation in said):
            quoted = example.kind is ExampleKind.QUOTED
            said.append(
                ([italic(_("The example:") if quoted else _("The example builds on:"))], example.citation)
            )
    receipts = (
        lines(*(words for words, _citation in run), passage(citation))
        for citation, run in groupby(said, lambda statement: statement[1])
    )
    sources = dict.fromkeys(source_link(citation) for _words, citation in said)
    return joined("\n\n", [rich(card.title, Style.BOLD), *receipts, lines(*sources)])


def mute_button(citation: Citation, order_id: int, position: int) -> list[Button]:
    """A row with the button that mutes a card's site. Empty if its source is a file."""
    host = site(citation.url)
    return [button(_("Mute {site}").format(site=host[:30]), "mute", order_id, position)] if host else []
