"""A book's own chapters, and chapters for text that has none."""

import pytest

from syllabot.agent.courses.books import book_chapters
from syllabot.agent.courses.plan import plan_course, revise_course
from syllabot.domain.articles import Article, SourceKind
from syllabot.text.chunks import cut
from tests.agent.lessons.material import Shelf
from tests.fakes.web_prose import stories


def book(*headings, title="Tides", **fields):
    """A chunk's worth of text under each heading. An empty heading gives text alone."""
    texts = (stories(f"tides {title}", 1, seed=n)[0].text for n in range(len(headings)))
    text = "\n\n".join(f"{heading}\n\n{text}".strip() for heading, text in zip(headings, texts, strict=True))
    return Article(title=title, url="", text=text, kind=SourceKind.DOCUMENT, **fields)


def shelf(*documents):
    return [Shelf(documents, kind=SourceKind.DOCUMENT, remote=False)]


def titles_of(*documents):
    return [chapter.title for chapter in book_chapters(documents)]


def material_of(course):
    return [chunk_id for chapter in course.chapters for chunk_id in chapter.material]


@pytest.mark.parametrize(
    ("headings", "titles"),
    [
        (["# Preface", "# Moons", "## Phases", "## Orbits", "# Storms"], ["Preface", "Moons", "Storms"]),
        (["# Tides", "## Moons", "### Phases", "## Storms"], ["Tides", "Moons", "Storms"]),
        (["", "## Moons", "## Storms"], ["Tides", "Moons", "Storms"]),
        (["# Preface", "# Chapter 1: Moons", "# 2. Storms"], ["Preface", "Moons", "Storms"]),
        (["# 제1장 달", "# 제2장 폭풍"], ["달", "폭풍"]),
        (["# CHAPTER I.", "# CHAPTER II."], ["CHAPTER I.", "CHAPTER II."]),
        (["# 12 Angry Men", "# 1984", "# Vertigo"], ["12 Angry Men", "1984", "Vertigo"]),
        (["# Part I\n\n## Moons", "## Suns", "# Part II: Weather\n\n## Storms"], ["Moons", "Suns", "Storms"]),
        (["# Part I", "# Part II"], ["Part I", "Part II"]),
        (
            ["# Vitamin A", "# Vitamin D", "# Doses", "# Doses"],
            ["Vitamin A", "Vitamin D", "Doses", "Doses"],
        ),
        (["# Moons", "# Storms", "# Discussion", "# Exercises"], ["Moons", "Storms"]),
        (["# 1. Moons", "# 2. Summary and Discussion", "# 3. Storms", "# 연습 문제"], ["Moons", "Storms"]),
        (["# Summary", "# Exercises for the back", "# Review"], ["Summary", "Exercises for the back"]),
        (["# Moons", "# Discussion", "", "", "", ""], ["Moons", "Discussion"]),
        (["# The `match` keyword", "# ASP.NET"], ["The match keyword", "ASP.NET"]),
        (["A line before it all.\n\n# Moons", "# Storms"], ["Moons", "Storms"]),
        (["# Tides", ""], []),
        (["# make a copy\nb = a.copy()", "# add one\nb += [1]"], []),
    ],
)
def test_a_books_chapters_keep_their_titles_and_order(headings, titles):
    assert titles_of(book(*headings)) == titles


def test_a_closing_section_is_taught_with_the_chapter_before_it():
    apart, closed = (book_chapters([book("# Moons", "# Storms", last)]) for last in ("# Suns", "# Summary"))
    assert len(closed[1].material) == len(apart[1].material) + len(apart[2].material)


def test_a_few_words_under_the_title_begin_the_first_chapter():
    body = book("## Moons", "## Storms")
    preamble = "By now we can read a chart and steer by it. To go further we will need some astronomy. " * 4
    whole = body.model_copy(update={"text": f"# Tides\n\n{preamble}\n\n{body.text}"})

    chapters = book_chapters([whole])

    assert [chapter.title for chapter in chapters] == ["Moons", "Storms"]
    assert [one for chapter in chapters for one in chapter.material] == [chunk.id for chunk in cut(whole)]


def test_what_is_not_taught_is_no_chapter():
    whole = book("# Licence", "# Tides\n\n## Moons", "## Storms", "# Index")
    untaught = ((0, whole.text.index("# Tides")), (whole.text.index("# Index"), len(whole.text)))

    assert titles_of(whole.model_copy(update={"untaught": untaught})) == ["Moons", "Storms"]


def test_each_of_several_short_documents_is_a_chapter():
    assert titles_of(book("## a", "## b", title="Moons"), book("", title="Storms")) == ["Moons", "Storms"]


async def test_a_book_of_a_hundred_chapters_is_planned_whole_with_no_model(run, models, providers):
    long = book(*(f"{'#' if n % 2 == 0 else '##'} Tide {n // 2}" for n in range(200)))

    course = await plan_course(run, models, [*shelf(long), Shelf([])], "Tides", "en")

    assert [chapter.title for chapter in course.chapters] == [f"Tide {n}" for n in range(100)]
    assert material_of(course) == [chunk.id for chunk in cut(long)] and not providers.calls


@pytest.mark.parametrize(("paragraphs", "chapters"), [(1, 1), (7, 3), (60, 12), (400, 20)])
async def test_text_with_no_headings_is_divided_and_named(run, models, paragraphs, chapters):
    text = book(*[""] * paragraphs)

    course = await plan_course(run, models, shelf(text), "Tides", "en")

    assert len(course.chapters) == chapters and all(chapter.goal for chapter in course.chapters)
    assert material_of(course) == [chunk.id for chunk in cut(text)]


async def test_parts_that_would_share_a_title_are_named_for_their_goals(run, small_models, providers):
    for goal in ("why tides turn", "how tables are read", "how pilots steer"):
        providers.script({"goal": f"Explain {goal}.", "title": "Tide tables"}, when="PartName")

    course = await plan_course(run, small_models, shelf(book(*[""] * 9)), "Tides", "en")

    first, second, third = (chapter.title for chapter in course.chapters)
    assert first == "Tide tables" and len({first, second, third}) == 3 and "(" not in second + third


async def test_a_wish_reorders_a_book_and_loses_no_other_chapter(run, models, providers):
    course = await plan_course(run, models, shelf(book(*(f"# Tide {n}" for n in range(30)))), "Tides", "en")
    providers.script({"first": [28, 99, 28, 0], "leave_out": [1, 2]})

    revised = await revise_course(run, models, "Tides", "en", course, 2, "the last one first")

    assert revised.chapters == (*course.chapters[:2], course.chapters[-1], *course.chapters[4:-1])


async def test_a_folder_on_the_subject_is_taught_whole_though_its_index_bears_the_name(run, models):
    pages = [book("", title=title, publisher=title) for title in ("Tides", "Moons", "Storms")]

    course = await plan_course(run, models, shelf(*pages), "tides", "en")

    assert [chapter.title for chapter in course.chapters] == ["Tides", "Moons", "Storms"]
