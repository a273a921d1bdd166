"""Fitting a lesson spec to a learner's results, ratings and size of day."""

import asyncio

from sqlalchemy import select

from syllabot.domain.articles import Article
from syllabot.domain.courses import Chapter
from syllabot.domain.difficulty import EXTRA_QUESTIONS_AT_THE_TOP, Change, is_past_the_scale, next_level
from syllabot.domain.lessons import LessonSpec
from syllabot.storage.articles import ArticleRow
from syllabot.storage.courses import EnrolmentRow
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lesson_orders import LessonOrder
from syllabot.storage.lessons import Cited, ExerciseRow, LessonRow
from syllabot.storage.reviews import Review, reviews_of
from syllabot.text.chunks import cut
from syllabot.tutor.context import Tutor


async def adapted(tutor: Tutor, learner: LearnerRow, enrolment: EnrolmentRow, spec: LessonSpec) -> LessonSpec:
    last, wanted, portion = enrolment.last_level, enrolment.change, learner.size.portion
    past_the_scale = is_past_the_scale(last, wanted)
    extra = EXTRA_QUESTIONS_AT_THE_TOP if past_the_scale and wanted is Change.HARDER else 0
    changes: dict[str, object] = {
        "level": next_level(enrolment.aim or spec.chapter.level, last, wanted),
        "past_the_scale": past_the_scale,
        "articles": portion.cards,
        "exercises": portion.questions + extra,
    }
    if enrolment.finished:
        subject = enrolment.topic.interest
        private = spec.chapter.private
        changes |= {
            "recent": True,
            "chapter": Chapter(title=subject, search_hints=(subject,), private=private),
        }
    elif wanted is Change.SIMPLER:
        concepts, articles = await _what_did_not_work(tutor, enrolment, spec.chapter)
        changes["missed_concepts"] = concepts
        # A chapter that follows given material has no other source to turn to.
        if not spec.chapter.material:
            changes["seen"] = spec.seen | await asyncio.to_thread(_all_fingerprints, articles)
    return spec.model_copy(update=changes)


async def _what_did_not_work(
    tutor: Tutor, enrolment: EnrolmentRow, chapter: Chapter
) -> tuple[tuple[str, ...], list[Article]]:
    """The concepts that the learner has missed in a chapter, and the articles that taught it."""
    on_chapter = (LessonRow.topic_id == enrolment.topic_id, LessonRow.chapter_id == chapter.id)
    missed = (
        reviews_of(enrolment.learner_id).with_only_columns(ExerciseRow.body).where(Review.missed, *on_chapter)
    )
    cited = (
        select(Cited.article_id)
        .join(LessonRow)
        .join(LessonOrder, LessonOrder.lesson_id == LessonRow.id)
        .where(LessonOrder.enrolment_id == enrolment.id, *on_chapter)
    )
    async with tutor.db.read() as session:
        concepts = dict.fromkeys(exercise.concept for exercise in await session.scalars(missed))
        articles = await session.scalars(select(ArticleRow.body).where(ArticleRow.id.in_(cited)))
        return tuple(concepts), list(articles)


def _all_fingerprints(articles: list[Article]) -> frozenset[str]:
    return frozenset().union(*(chunk.fingerprints for article in articles for chunk in cut(article)))
