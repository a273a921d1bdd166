"""Another question on the concept of one that was missed, from the same passage and through the same checks."""

from rapidfuzz import fuzz

from syllabot.agent.lesson.quiz_form import plain
from syllabot.agent.lesson.quizzes import QuizDesk
from syllabot.agent.lesson.stretches import whole
from syllabot.agent.staff import Staff
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.course import Chapter
from syllabot.domain.lesson import Assignment, Quiz
from syllabot.run import Run

_SAME_WORDING = 85  # of 100


async def ask_again(run: Run, staff: Staff, missed: Quiz, chapter_title: str, language: str) -> Quiz | None:
    """None where the passage allows no other question that passes."""
    source = missed.citation
    article = Article(
        title=source.title, url=source.url, publisher=source.publisher, text=source.quote, kind=SourceKind.WEB
    )
    assignment = Assignment(
        interest=chapter_title,
        chapter=Chapter(title=missed.concept),
        language=language,
        level=missed.difficulty,
        quizzes=1,
        missed_concepts=(missed.concept,),
    )
    for quiz in await QuizDesk(run, staff, [whole(article, missed.concept)], assignment).fill():
        if fuzz.token_sort_ratio(plain(quiz.question), plain(missed.question)) < _SAME_WORDING:
            citation = source.model_copy(update={"quote": quiz.citation.quote})
            return quiz.model_copy(update={"concept": missed.concept, "citation": citation})
    return None
