"""Erasing a learner: their rows, whatever only they had any use for, and what SQLite's files keep of both."""

from collections.abc import Awaitable, Callable, Sequence

from sqlalchemy import delete, exists, select, union
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.storage.articles import ArticleRow, LibraryEntry
from syllabot.storage.courses import EnrolmentRow, Topic
from syllabot.storage.database import Database
from syllabot.storage.erased_usage import save_usage
from syllabot.storage.export import asked_by
from syllabot.storage.learners import LearnerRow
from syllabot.storage.lessons import Cited, LessonRow, Seen
from syllabot.storage.questions import QuestionRow
from syllabot.storage.quizzes import Attempt, Quiz, QuizItem
from syllabot.storage.runs import RunRow
from syllabot.storage.sources import Subscription, UserSourceRow, drop_unfollowed
from syllabot.storage.spending import Spend

# Rewriting a file of this size holds up other writers for about a second.
SCRUBBED_AT_ONCE_BYTES = 100 * 1024 * 1024
_OWED = ".scrub"  # a file beside the database, so that a crash cannot lose the note
_IDS_AT_ONCE = 5000

# Erases what a feature outside the core holds about topics that are about to go, and no foreign key would.
TopicEraser = Callable[[AsyncSession, Sequence[int]], Awaitable[None]]


async def erase_learner(session: AsyncSession, learner_id: int, erase_with_topics: TopicEraser) -> None:
    """Delete a learner, with the topics, articles and feeds that nobody else has, which tell what was studied."""
    followed = select(EnrolmentRow.topic_id).where(EnrolmentRow.learner_id == learner_id)
    shared = exists().where(EnrolmentRow.topic_id == Topic.id, EnrolmentRow.learner_id != learner_id)
    topic_ids = (await session.scalars(select(Topic.id).where(Topic.id.in_(followed), ~shared))).all()
    doomed = (LessonRow.owner_id == learner_id) | LessonRow.topic_id.in_(topic_ids)
    read = union(
        select(LibraryEntry.article_id).where(LibraryEntry.learner_id == learner_id),
        select(Cited.article_id).join(LessonRow).where(doomed),
    )
    article_ids = (await session.scalars(read)).all()
    subscribed = (
        select(Subscription.feed_id).join(UserSourceRow).where(UserSourceRow.learner_id == learner_id)
    )
    feed_ids = (await session.scalars(subscribed)).all()

    await session.execute(
        delete(RunRow).where(RunRow.id.in_(select(QuestionRow.run_id).where(asked_by(learner_id))))
    )
    await session.execute(delete(QuestionRow).where(asked_by(learner_id)))
    await erase_with_topics(session, topic_ids)
    await save_usage(session, learner_id)
    # The foreign keys would do this too, but SQLite takes twice as long over the largest tables that way.
    for table in (Seen, Attempt, RunRow):
        await session.execute(delete(table).where(table.learner_id == learner_id))
    quizzes = select(Quiz.id).where(Quiz.learner_id == learner_id)
    # The session holds none of these rows, so it need not be sent the id of each.
    await session.execute(
        delete(QuizItem).where(QuizItem.quiz_id.in_(quizzes)).execution_options(synchronize_session=False)
    )
    await session.execute(delete(LearnerRow).where(LearnerRow.id == learner_id))
    await session.execute(delete(Spend).where(Spend.payer == learner_id))
    await session.execute(delete(Topic).where(Topic.id.in_(topic_ids), ~shared))
    unused = [
        ~exists().where(holder.article_id == ArticleRow.id) for holder in (LibraryEntry, Cited, UserSourceRow)
    ]
    for start in range(0, max(len(article_ids), len(feed_ids)), _IDS_AT_ONCE):
        some = slice(start, start + _IDS_AT_ONCE)
        await session.execute(delete(ArticleRow).where(ArticleRow.id.in_(article_ids[some]), *unused))
        await drop_unfollowed(session, feed_ids[some])


def owe_scrub(database: Database) -> None:
    """Note that erased data may linger in SQLite's files, until `scrub` has run."""
    if database.is_sqlite:
        database.file(_OWED).touch()


async def scrub(database: Database, *, most_bytes: float = float("inf")) -> None:
    """Empty the write-ahead log and, unless the file is larger than `most_bytes`, rewrite it.

    Deleted rows are overwritten as they go, but pages that were once split still hold scraps of them.
    """
    if not (database.is_sqlite and database.file(_OWED).exists()):
        return
    # Holding the writer makes this process's other writes queue, where they would otherwise time out.
    async with database.writer.connect(), database.reader.connect() as outside_a_transaction:
        rewriting = database.file().stat().st_size <= most_bytes
        if rewriting:
            await outside_a_transaction.exec_driver_sql("VACUUM")
        busy = (await outside_a_transaction.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
        if rewriting and not busy:
            database.file(_OWED).unlink(missing_ok=True)
