"""Articles, each stored once, and the libraries of learners that they are in."""

from collections.abc import Iterable, Sequence

from sqlalchemy import UniqueConstraint, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from syllabot.domain.articles import Article, SourceKind
from syllabot.domain.errors import SourceError
from syllabot.storage.table import Stored, Table, part_of, upsert


class ArticleRow(Table):
    __tablename__ = "articles"

    id: Mapped[int] = mapped_column(primary_key=True)
    # The owner is part of the key: a private copy's title and address must not stand in for anyone else's.
    key: Mapped[str] = mapped_column(unique=True)
    owner_id: Mapped[int | None] = part_of("learners")
    body: Mapped[Article] = mapped_column(Stored(Article))


class LibraryEntry(Table):
    """An article's place in one learner's library."""

    __tablename__ = "shelves"
    __table_args__ = (UniqueConstraint("learner_id", "article_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[int] = part_of("learners", index=False)
    article_id: Mapped[int] = part_of("articles")


def article_key(content_id: str, owner_id: int | None) -> str:
    return f"{content_id}:{owner_id or ''}"


async def save_articles(session: AsyncSession, articles: Iterable[Article], learner_id: int) -> list[int]:
    """Store what is new, private articles under `learner_id`, and return every article's row id."""
    rows = {}
    for article in articles:
        owner_id = learner_id if article.private else None
        key = article_key(article.id, owner_id)
        rows[key] = {"key": key, "owner_id": owner_id, "body": article}
    if not rows:
        return []
    await session.execute(upsert(session, ArticleRow).on_conflict_do_nothing(), list(rows.values()))
    return list(await session.scalars(select(ArticleRow.id).where(ArticleRow.key.in_(rows))))


async def require_documents(session: AsyncSession, articles: Iterable[Article], learner_id: int) -> None:
    """Raise `SourceError` if the learner has removed one of these documents.

    Keeping what was made from it would bring its text back.
    """
    keys = {article_key(a.id, learner_id) for a in articles if a.private and a.kind is SourceKind.DOCUMENT}
    held = select(ArticleRow.key).where(ArticleRow.key.in_(keys)).with_for_update(read=True, key_share=True)
    if keys and keys != set(await session.scalars(held)):
        raise SourceError("A document was removed while a lesson was being made from it.")


async def add_to_library(session: AsyncSession, learner_id: int, article_ids: Iterable[int]) -> None:
    if rows := [{"learner_id": learner_id, "article_id": article_id} for article_id in article_ids]:
        await session.execute(upsert(session, LibraryEntry).on_conflict_do_nothing(), rows)


async def read_articles(session: AsyncSession, ids: Sequence[int]) -> list[Article]:
    """The articles with these ids, oldest first."""
    chosen = select(ArticleRow.body).where(ArticleRow.id.in_(ids))
    return list(await session.scalars(chosen.order_by(ArticleRow.id)))
