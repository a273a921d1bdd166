"""What the agent is given to answer one question."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from syllabot.domain.articles import Article
from syllabot.domain.questions import AnswerProgress
from syllabot.models.reranking import Reranker
from syllabot.run import Run
from syllabot.sources.source import Source


@dataclass(frozen=True)
class AnswerContext:
    """What one answer may consult, and where its progress goes."""

    library: Callable[[Run, str], Awaitable[Sequence[Article]]]  # excerpts, best first
    sources: Sequence[Source]  # local ones count as library; remote ones are tried in order
    reranker: Reranker  # used with a small writer only
    show: Callable[[AnswerProgress], None]
    may_search: bool = True  # false once the day's quota is spent, which leaves direct answers
