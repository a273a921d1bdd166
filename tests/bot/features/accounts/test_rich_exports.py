"""Code, formulas, tables, figures, examples and sections in the Anki deck and the notes."""

import base64
from pathlib import Path

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from syllabot.domain.articles import Picture
from syllabot.domain.lessons import Example, ExampleKind, Figure
from syllabot.storage.export import exercises_met
from syllabot.tutor.lessons import teaching
from tests.fakes.figures import png

CODE = 'if a<b {\n    println!("{{c1::x}} [sound:a.mp3] \\(q\\) ```");\n}'
TEXT = (
    "Is $a<b$ for `x_1`, $\\Var{X}$ or $<img src=x> [sound:a.mp3]$?\n\n"
    f"````rust\n{CODE}\n````\n\n"
    "$$\n\\frac{1}{2} \\in \\R\n$$\n\n"
    "| Drug | Morning | Evening |\n| --- | --- | --- |\n| <i>a\\|b |  | `5\\|6` |\n\n"
    "1. Boil *it*\n2. Stir"
)
EXAMPLE = Example(kind=ExampleKind.PROGRAM, text="Run it.", code="print(6)", language="python", output="6\n")
FIGURE = Figure(caption="Two [bulges]", address="a", picture=Picture(address="a", data=png()))


@pytest.fixture
async def files(school, writer, monkeypatch):
    async def write(*arguments, **options):
        lesson = await writer.write(*arguments, **options)
        card, exercise = lesson.cards[0], lesson.exercises[0]
        citation = card.source.model_copy(update={"quote": TEXT, "section": "Spring tides"})
        claim = card.claims[0].model_copy(update={"citation": citation})
        card = card.model_copy(update={"claims": (claim,), "examples": (EXAMPLE,), "figure": FIGURE})
        exercise = exercise.model_copy(update={"citation": citation, "card": 0})
        return lesson.model_copy(update={"cards": (card,), "exercises": (exercise,)})

    monkeypatch.setattr(teaching, "make_lesson", write)
    messages = await (await school.student()).send("/export")
    return {message.reply.file.name: message.reply.file.content for message in messages}


def check_blocks(page):
    code = {block.get("class"): block.text_content().strip("\n") for block in page.xpath("//pre/code")}
    assert code == {"language-rust": CODE, "language-python": "print(6)", None: "6"}
    assert [cell.text_content() for cell in page.xpath("//td")] == ["<i>a|b", "", "5|6"]
    assert "x_1" in page.xpath("//code/text()")
    for words in ("Var(X)", "Boil *it*", "Report 1 › Spring tides", "Figure: Two [bulges]"):
        assert words in page.text_content()


async def test_anki_imports_them(files, tmp_path):
    (tmp_path / "deck.apkg").write_bytes(files["syllabot.apkg"])
    collection = Collection(str(tmp_path / "collection.anki2"))
    try:
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        card = collection.get_card(collection.find_cards("")[0])
        back, sounds, media = (
            html.fromstring(card.answer()),
            card.answer_av_tags(),
            Path(collection.media.dir()),
        )
    finally:
        collection.close()
    check_blocks(back)
    runs = "\n".join(back.itertext())  # MathJax looks within each run of text
    assert r"\(a<b\)" in runs and r"\[\frac{1}{2} \in \mathbb{R}\]" in runs and r"\(q" not in runs
    (picture,) = back.xpath("//img/@src")
    assert (media / picture).read_bytes() == png() and not sounds


async def test_an_exercise_has_its_card_though_the_lesson_is_not_in_the_notes(files, school):
    async with school.tutor.db.read() as session:
        (met,) = await exercises_met(session, 1, already_read=[])
    assert met.card.examples == (EXAMPLE,)


async def test_a_markdown_reader_shows_them_with_or_without_formulas(files):
    notes = files["syllabot-notes.md"].decode()
    for reader in (MarkdownIt().enable("table"), MarkdownIt().enable("table").use(dollarmath_plugin)):
        page = html.fromstring(reader.render(notes))
        check_blocks(page)
        (picture,) = page.xpath("//img/@src")
        assert base64.b64decode(picture.removeprefix("data:image/png;base64,")) == png()
        assert len(page.xpath("//blockquote/ol/li")) == 2
    formulas = [
        formula.text_content().strip("> \n") for formula in page.xpath("//*[contains(@class, 'math')]")
    ]
    assert formulas[0] == "a< b" and formulas[-1] == r"\frac{1}{2} \in \mathbb{R}"
