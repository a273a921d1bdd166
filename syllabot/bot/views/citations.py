from syllabot.bot.language import _
from syllabot.bot.replies import Span, link, quote
from syllabot.domain.articles import Citation
from syllabot.domain.lesson import Quiz


def source_link(citation: Citation) -> Span:
    name = f"{citation.publisher}: {citation.title}" if citation.publisher else citation.title
    if citation.page:
        name = _("{source}, page {page}").format(source=name, page=citation.page)
    return link(name, citation.url)


def passage(citation: Citation) -> Span:
    """The source's own words, without the line breaks of its layout."""
    return quote(" ".join(citation.quote.split()))


def explanation(quiz: Quiz) -> str | None:
    """None where it would only repeat the passage that is shown beneath it."""
    return quiz.explanation if quiz.explanation.split() != quiz.citation.quote.split() else None
