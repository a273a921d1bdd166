"""These tests are about what happens over many days, so their lessons come from a writer that takes no time."""

from dataclasses import dataclass, field
from itertools import count

import pytest

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.course import Chapter, Course, Level
from syllabot.domain.lesson import Card, Claim, ClaimRole, Lesson, Quiz
from syllabot.tutor.daily import making, teaching
from syllabot.tutor.study import fresh_questions
from tests.standins.replies.lesson import WRONG


@dataclass
class Writer:
    chapters: int = 12
    failure: Exception | None = None
    ornament: str = ""  # goes into every text
    assignments: list = field(default_factory=list)
    _numbers: count = field(default_factory=lambda: count(1))

    async def plan(self, run, staff, sources, interest, language, **_):
        titles = (f"Part {number} of {interest}" for number in range(1, self.chapters + 1))
        return Course(chapters=tuple(Chapter(title=title, level=Level.FIRST_STEPS) for title in titles))

    async def write(self, run, staff, sources, assignment, **_):
        if self.failure:
            raise self.failure
        self.assignments.append(assignment)
        articles = [self._article() for _ in range(assignment.articles)]
        return Lesson(
            cards=tuple(map(self._card, articles)),
            quizzes=tuple(self._quiz(articles[0], assignment) for _ in range(assignment.quizzes)),
            articles=tuple(articles),
            marks=frozenset(f"r{article.id}" for article in articles),
        )

    def _article(self):
        number = next(self._numbers)
        text = (
            f"Harbour {number} floods twice daily because lunar gravity stretches the oceans.{self.ornament}"
        )
        title, url = f"Report {number}{self.ornament}", f"https://example.org/{number}"
        return Article(title=title, url=url, text=f"{text} " * 5, kind=SourceKind.WEB)

    def _card(self, article):
        text = article.text[: len(article.text) // 5 - 1]
        return Card(
            title=article.title, claims=(Claim(role=ClaimRole.MAIN, text=text, citation=article.cite(text)),)
        )

    def _quiz(self, article, assignment):
        number = next(self._numbers)
        return Quiz(
            question=f"Why does {assignment.interest} matter in case {number}?{self.ornament}",
            options=(
                f"lunar gravity{self.ornament}",
                *(f"{WRONG}{cause}" for cause in ("wind", "rain", "salt")),
            ),
            answer=0,
            reasons=(f"The moon pulls.{self.ornament}", "", "", ""),
            concept=f"concept {number}",
            difficulty=assignment.level,
            citation=self._card(article).source,
        )


@pytest.fixture
def writer(monkeypatch):
    async def nothing(*_):
        pass

    quick = Writer()
    monkeypatch.setattr(teaching, "plan_course", quick.plan)
    monkeypatch.setattr(teaching, "make_lesson", quick.write)
    monkeypatch.setattr(teaching, "screen", nothing)
    monkeypatch.setattr(fresh_questions, "ask_again", nothing)
    steps = tuple(step for step in making.MAKE_LESSON.steps if step in (making.make, making.release))
    monkeypatch.setattr(making, "MAKE_LESSON", making.Job("lesson", steps))
    return quick
