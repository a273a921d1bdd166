"""What a learner can look back on."""

from datetime import date, datetime
from typing import NamedTuple

from syllabot.domain.exercises import Exercise
from syllabot.domain.lessons import Card
from syllabot.domain.questions import Answer
from syllabot.domain.quizzes import AttemptResult


class PastLesson(NamedTuple):
    order_id: int
    lesson_id: int
    day: date
    topic: str
    chapter_title: str
    cards: tuple[Card, ...]


class PastAnswer(NamedTuple):
    attempt: AttemptResult
    exercise: Exercise


class ExerciseMet(NamedTuple):
    topic: str | None
    exercise: Exercise
    card: Card | None  # the one that it tests


class SavedCard(NamedTuple):
    lesson: PastLesson
    position: int


class PastQuestion(NamedTuple):
    id: int
    text: str
    asked_at: datetime
    answer: Answer | None
