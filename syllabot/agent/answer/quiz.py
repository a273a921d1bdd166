"""A quiz question on an answer, drafted and checked exactly as a lesson's are."""

from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.small.facts import plain_facts
from syllabot.agent.lesson.stretches import Stretch, whole
from syllabot.agent.staff import Staff
from syllabot.agent.wording import require_lesson_language
from syllabot.domain.answers import Answer
from syllabot.domain.articles import Citation, SourceKind
from syllabot.domain.course import Chapter
from syllabot.domain.errors import Insufficient
from syllabot.domain.lesson import Assignment, Quiz
from syllabot.domain.passages import Excerpt
from syllabot.run import Run

_MOST_STRETCHES = 3


async def quiz_on(run: Run, staff: Staff, question: str, answer: Answer, language: str) -> Quiz:
    """Raises `Insufficient` if no draft passes."""
    require_lesson_language(staff.writer, language)
    stretches = [_stretch(citation) for citation in answer.citations]
    usable = [stretch for stretch in stretches if not staff.writer.profile.small_jobs or plain_facts(stretch)]
    subject = stretches[0].article.title
    assignment = Assignment(
        interest=subject, chapter=Chapter(title=subject, goal=question), language=language, quizzes=1
    )
    if quizzes := await QuizDesk(run, staff, usable[:_MOST_STRETCHES], assignment).fill():
        return quizzes[0]
    raise Insufficient("No quiz question on this answer passed its checks.")


def _stretch(citation: Citation) -> Stretch:
    quoted = Excerpt(
        article_id=citation.article_id,
        title=citation.title,
        url=citation.url,
        publisher=citation.publisher,
        text=citation.quote,
        kind=SourceKind.DOCUMENT,
        page_starts=(0,) * (citation.page or 0),  # every page up to its own has begun
    )
    return whole(quoted)
