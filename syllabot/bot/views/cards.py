from syllabot.bot.language import N_, _
from syllabot.bot.replies import Reply, Span, Text, bold, button, italic, joined, lines, reply
from syllabot.bot.views.citations import passage, source_link
from syllabot.domain.lesson import Card, Claim, ClaimRole
from syllabot.domain.pacing import Change
from syllabot.tutor.readings import Reading

_LABELS = {
    ClaimRole.WHY: N_("Why it matters"),
    ClaimRole.EVIDENCE: N_("Evidence"),
    ClaimRole.TAKEAWAY: N_("Remember"),
}
_CHANGES = {
    Change.EASIER: N_("You found the last lesson too hard, so this one is easier."),
    Change.HARDER: N_("You found the last lesson too easy, so this one is harder."),
    Change.FEEDBACK: N_("This lesson was written with your feedback in mind."),
}


def card_page(reading: Reading, position: int) -> Reply:
    sitting_id, cards = reading.sitting.id, reading.lesson.cards
    place = (
        _("card {number} of {count}").format(number=position + 1, count=len(cards))
        if len(cards) > 1
        else None
    )
    paging = [button(_("Next"), "card", sitting_id, position + 1)] if position + 1 < len(cards) else []
    if position:
        paging.insert(0, button(_("Back"), "card", sitting_id, position - 1))
    return reply(
        heading(reading, place),
        remarks(reading) if position == 0 else None,
        card_body(cards[position]),
        buttons=[[*paging, button(_("Show source"), "source", sitting_id, position)]],
        card=True,
    )


def source_page(reading: Reading, position: int) -> Reply:
    """Each claim of a card above the passage that it was checked against."""
    card = reading.lesson.cards[position]
    return reply(
        bold(card.title),
        *(lines(None if claim.quoted else claim.text, passage(claim.citation)) for claim in card.claims),
        source_link(card.source),
        buttons=[[button(_("Back to the card"), "card", reading.sitting.id, position)]],
        card=True,
    )


def heading(reading: Reading, place: str | None = None) -> list[Span]:
    chapters, position = reading.course.chapters, reading.lesson.chapter
    chapter = _("chapter {number} of {count}").format(number=position + 1, count=len(chapters))
    where = " · ".join(filter(None, (reading.sitting.enrolment.title, chapter, place)))
    return lines(italic(where), italic(chapters[position].title))


def remarks(reading: Reading) -> list[Span]:
    change, failed = reading.sitting.change, reading.lesson.failed_sources
    return lines(
        italic(_(_CHANGES[change])) if change else None,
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
