import asyncio
from contextlib import nullcontext

import pytest

from syllabot.agent.lesson.collect import collect
from syllabot.agent.lesson.plan import plan_course, revise_course
from syllabot.domain.articles import SourceKind
from syllabot.domain.errors import Insufficient, ModelError, UnsupportedLanguage
from tests.lesson.material import Shelf, articles, assignment, long_article
from tests.standins.providers import Reply
from tests.standins.replies import lesson as planner


def notes(sections):
    document = long_article(["tides secret"] * sections, SourceKind.DOCUMENT, private=True)
    return Shelf([document], "notes", SourceKind.DOCUMENT, remote=False)


async def test_a_course_is_informed_by_its_sources_and_rises_in_level(run, staff, providers):
    found, firsts = articles("tides"), []

    course = await plan_course(
        run,
        staff,
        [Shelf(found)],
        "tides",
        "en",
        on_first_chapter=firsts.append,
        learnings=["Start concrete."],
    )

    levels = [chapter.level for chapter in course.chapters]
    assert 12 <= len(levels) <= 14 and levels == sorted(levels)
    assert all(chapter.goal and chapter.concepts and chapter.search_hints for chapter in course.chapters)
    assert [first.chapters for first in firsts] == [course.chapters[:1]]
    (call,) = providers.calls
    assert found[0].title in call.user and "Start concrete." in call.system


async def test_the_first_chapter_is_announced_before_the_plan_ends(run, staff, providers):
    providers.script(lambda call: Reply(planner.plan(call), "hangs"))
    first = asyncio.get_running_loop().create_future()

    planning = asyncio.create_task(
        plan_course(run, staff, [Shelf(articles())], "tides", "en", on_first_chapter=first.set_result)
    )

    assert (await first).chapters[0].title == "Foundations of tides" and not planning.done()
    planning.cancel()
    await asyncio.wait([planning])


async def test_repeats_and_placeholders_are_refused_and_made_up_for(run, staff, providers):
    def careless(call):
        plan = planner.plan(call)
        junk = ("Chapter 2", "3. The foundations of Tides!", "Conclusion", "<title>", "Visit spam.com")
        for chapter, title in zip(plan["chapters"][1:], junk, strict=False):
            chapter["title"] = title
        return plan

    providers.script(careless)

    course = await plan_course(run, staff, [Shelf(articles())], "tides", "en")

    titles = {chapter.title for chapter in course.chapters}
    assert len(titles) == 13 and all(title.endswith(" of tides") for title in titles)


async def test_there_is_no_generic_plan(run, staff, providers):
    providers.always(lambda call: {"scholarly": False, "chapters": planner.plan(call)["chapters"][:2]})

    with pytest.raises(ModelError, match="only 4 usable chapters"):
        await plan_course(run, staff, [Shelf(articles())], "tides", "en")


@pytest.mark.parametrize("source", [Shelf([], fault="down"), Shelf(articles("chess"), remote=False)])
async def test_nothing_is_paid_for_a_subject_with_no_source(run, staff, providers, source):
    with pytest.raises(Insufficient, match="tides"):
        await plan_course(run, staff, [source], "tides", "en")
    assert not providers.calls


async def test_a_writer_without_the_language_says_what_would_do(run, hire_with):
    with pytest.raises(UnsupportedLanguage, match=r"cannot write Korean.*OPENAI_API_KEY"):
        await plan_course(run, hire_with(writer="local:HuggingFaceTB/SmolLM3-3B"), [], "조석", "ko")
    with pytest.raises(UnsupportedLanguage, match="lessons only in English"):
        await plan_course(run, hire_with(writer="local:HuggingFaceTB/SmolLM3-3B"), [], "mareas", "es")


async def test_a_course_from_a_document_covers_it_once_in_order_and_in_private(run, staff):
    sources = [web := Shelf(articles()), notes(30)]

    course = await plan_course(run, staff, sources, "Tides", "en")

    days = [await collect(run, staff, sources, assignment(chapter=chapter)) for chapter in course.chapters]
    assert [stretch.heading for day in days for stretch in day.stretches] == [
        f"Section {n}" for n in range(1, 31)
    ]
    assert len(days) == 12 and all(chapter.private for chapter in course.chapters) and not web.queries


async def test_chapters_after_short_notes_are_planned_without_their_words(run, staff, providers):
    course = await plan_course(run, staff, [notes(4)], "tides", "en")

    assert [chapter.private for chapter in course.chapters] == [True] * 2 + [False] * 11
    (call,) = providers.calls_for("PlanDraft")
    assert not any(words in call.user for words in ("secret", course.chapters[0].title))


async def test_a_course_from_short_notes_alone_ends_with_them(run, staff):
    course = await plan_course(run, staff, [web := Shelf(articles()), notes(4)], "Tides", "en")

    assert len(course.chapters) == 2 and not web.queries


@pytest.mark.parametrize(
    ("interest", "fits"), [("lighthouses", True), ("조석", True), ("quantum gravity", False)]
)
async def test_a_document_handed_in_alone_need_only_mention_the_interest(run, staff, interest, fits):
    source = notes(12)
    source.holds[0] = source.holds[0].model_copy(update={"text": f"Lighthouses help. {source.holds[0].text}"})

    with nullcontext() if fits else pytest.raises(Insufficient):
        assert (await plan_course(run, staff, [source], interest, "en")).chapters[0].material


async def test_a_revision_keeps_what_is_done_and_follows_the_wish(run, staff):
    course = await plan_course(run, staff, [Shelf(articles())], "tides", "en")

    revised = await revise_course(run, staff, "tides", "en", course, 4, "more maths")

    assert revised.chapters[:4] == course.chapters[:4] and len(revised.chapters) == 13
    assert all("more maths" in chapter.title for chapter in revised.chapters[4:])
