"""The two kinds of file that the evals of search and answers read: articles, then questions."""

from pathlib import Path
from typing import NamedTuple

from syllabot.domain.articles import Article, SourceKind
from syllabot.evals.rows import Row, read_rows

FILES = "articles (id, title, url, text), then questions (id, question and, as labels, article_id, answers)"


class CorpusArticle(Row):
    text: str
    title: str = ""
    url: str = ""


class CorpusQuestion(Row):
    question: str
    lang: str = "en"
    article_id: str | int | None = None
    answers: tuple[str, ...] = ()
    answerable: bool | None = None

    def is_answered_by(self, text: str) -> bool:
        return any(_plain(answer) in _plain(text) for answer in self.answers)


class Corpus(NamedTuple):
    articles: list[Article]
    row_ids: dict[str, str | int]  # by `Article.id`
    questions: list[CorpusQuestion]

    def lacks_the_article_of(self, row: CorpusQuestion) -> bool:
        return row.article_id is not None and row.article_id not in self.row_ids.values()


def read_corpus(files: list[Path]) -> Corpus:
    rows = read_rows(files[0], CorpusArticle)
    articles = [
        Article(title=row.title, url=row.url, text=row.text, kind=SourceKind.DOCUMENT) for row in rows
    ]
    return Corpus(
        articles,
        {article.id: row.id for article, row in zip(articles, rows, strict=True)},
        [row for path in files[1:] for row in read_rows(path, CorpusQuestion)],
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
