"""Another exercise on the concept of one that was missed, from the same passage and through the same checks."""

from rapidfuzz import fuzz

from syllabot.agent.exercise_rules import plain
from syllabot.agent.exercises.writer import ExerciseWriter
from syllabot.agent.models import Models
from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.courses import Chapter
from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import LessonSpec
from syllabot.run import Run
from syllabot.text.chunks import whole

_SAME_WORDING = 85  # of 100


async def ask_again(
    run: Run, models: Models, missed: Exercise, chapter_title: str, language: str
) -> Exercise | None:
    """A variant of `missed`, or None where its passage allows no other that passes."""
    source = missed.citation
    article = Article(
        title=source.title, url=source.url, publisher=source.publisher, text=source.quote, kind=SourceKind.WEB
    )
    spec = LessonSpec(
        interest=chapter_title,
        chapter=Chapter(title=missed.concept),
        language=language,
        level=missed.difficulty,
        exercises=1,
        missed_concepts=(missed.concept,),
    )
    for exercise in await ExerciseWriter(run, models, [whole(article, missed.concept)], spec).fill():
        if fuzz.token_sort_ratio(plain(exercise.question), plain(missed.question)) < _SAME_WORDING:
            citation = source.model_copy(update={"quote": exercise.citation.quote})
            return exercise.model_copy(update={"concept": missed.concept, "citation": citation})
    return None
