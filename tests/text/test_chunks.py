from hypothesis import given
from hypothesis import strategies as st

from syllabot.domain.articles import Article, SourceKind
from syllabot.text.chunks import PASSAGE_CHARACTERS, cut, passage_spans

PIECES = st.sampled_from(
    ["Tides rise. ", "바닷물이 오른다. ", "\n\n", " \r\n\r\n", "x" * 1300, "word " * 170, "🌊"]
)
TEXT = "\n\n".join(
    [
        "# Tides\n" + "The Moon pulls the sea. " * 20,
        "\n  " + "Spring tides come twice a month. " * 80,
        "== Measuring ==",
        "gauge " * 400 + "\n ",
        "```\n# no heading\n\n# nor this\n```",
        "조석은 달 때문에 생긴다. " * 30,
        "== References ==",
        "A book on tides. " * 20,
    ]
)


@given(st.lists(PIECES, max_size=14).map("".join))
def test_passages_are_short_in_order_and_lose_nothing(text):
    passages = [text[start:end] for start, end in passage_spans(text)]
    assert all(0 < len(passage) <= PASSAGE_CHARACTERS for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())


def test_cuts_fall_where_the_first_release_stored_them():
    chunks = cut(Article(title="Tides", url="", text=TEXT, kind=SourceKind.DOCUMENT))
    assert [(chunk.id, chunk.heading) for chunk in chunks] == [
        ("r4768e1b2988594", "Tides"),
        ("r76f1426002a3e8", "Tides"),
        ("r76f1426002a3e8", "Tides"),
        ("r4a3ce6c664302f", "Measuring"),
        ("rf8990683975d16", "Measuring"),
    ]
    assert passage_spans(TEXT) == [
        (0, 1185),
        (1186, 2373),
        (2374, 3150),
        (3152, 4351),
        (4352, 5551),
        (5556, 6399),
    ]
