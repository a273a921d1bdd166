"""The progress picture's text, with the system's fonts and without any."""

import pytest
from PIL import ImageDraw

from syllabot.bot.features.progress import fonts
from syllabot.bot.features.progress.picture import _Sheet

pytestmark = pytest.mark.usefixtures("writer")


@pytest.fixture
def noto():
    if not any("NotoSansCJK" in family.regular for family in fonts._installed()):
        pytest.skip("needs Noto Sans CJK (Debian: fonts-noto-cjk)")


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda: [fonts._BUILT_IN])


@pytest.fixture
def drawn(monkeypatch):
    """Every line of text that is put on a picture."""
    lines, draw = [], ImageDraw.ImageDraw.text

    def text(pen, place, line, *args, **options):
        lines.append(line)
        draw(pen, place, line, *args, **options)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", text)
    return lines


def test_the_picture_draws_hangul_and_never_a_box_for_a_missing_letter(noto):
    sheet = _Sheet()
    for text in ("뷁 조석 현상", "潮汐の歴史", "Приливы", "Thủy triều"):
        assert sheet.fitted(text, 24, 500) == text
    for text in ("المد والجزر", "ज्वार-भाटा", "น้ำขึ้นน้ำลง", "What the word น้ำ means", "𓇳 in Egypt"):
        assert sheet.fitted(text, 24, 500) == ""
    for stray in "🌊\x07\x7f\u0e49\u093e\u064e":  # the last three are Thai, Devanagari and Arabic marks
        assert sheet.fitted(f"tides{stray}", 24, 500) == "tides"
    assert sheet.fitted("조석" * 100, 24, 100) == "조석조…"


def test_a_line_goes_to_the_first_font_that_has_all_its_letters(noto):
    if not any("DejaVu" in family.regular for family in fonts._installed()):
        pytest.skip("needs DejaVu Sans")
    text, font = fonts.Fonts().drawable("A short history of Łódź", 24, bold=True)
    assert (text, font.getname()) == ("A short history of Łódź", ("DejaVu Sans", "Bold"))


async def test_a_korean_learner_gets_a_korean_picture(school, noto, drawn):
    await (await school.student("조석 현상", language="ko")).send("/progress")
    assert any("조석 현상" in line for line in drawn) and "Activity" not in drawn


async def test_with_no_font_the_picture_is_in_english_and_a_chapter_keeps_its_number(school, no_fonts, drawn):
    (message,) = await (await school.student("조석 현상", language="ko")).send("/progress")
    assert message.reply.file.content.startswith(b"\x89PNG")
    assert {"Activity", "Mastery", "1", "2"} <= set(drawn)
    assert not any("조" in line for line in drawn)
