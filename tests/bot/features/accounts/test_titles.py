"""A source's title stays text wherever it is shown."""

import json
import re

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from lxml import html
from markdown_it import MarkdownIt

from syllabot.bot.channels.discord.markup import markdown
from syllabot.bot.replies import link
from tests.bot.channels.on_discord import rendered
from tests.fakes.web_documents import pdf
from tests.uploads import notes_on, send_file

TITLE = "Kites <img src=x> <b>R&D</b> &lt;i&gt; a:::b"
URL = "https://example.org/a"


async def test_a_document_titled_with_html_is_text_in_every_export(school, tmp_path):
    ada = school.person()
    await send_file(ada, "<u>kites.pdf", pdf(notes_on("kites").decode().split("\n\n"), title=TITLE))
    await ada.press("Build a course from it")
    await ada.send("UTC")
    await ada.send("8")
    files = {message.reply.file.name: message.reply.file.content for message in await ada.send("/export")}

    (tmp_path / "deck.apkg").write_bytes(files["syllabot.apkg"])
    collection = Collection(str(tmp_path / "collection.anki2"))
    try:
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        card = collection.get_card(collection.find_cards("")[0])
        deck, back = collection.decks.name(card.did), html.fromstring(card.answer())
    finally:
        collection.close()
    assert deck == "Syllabot::Kites ＜img src=x＞ ＜b＞R&D＜/b＞ ＆lt;i＆gt; a: : :b"
    assert html.fromstring(deck).text_content() == deck
    notes = html.fromstring(MarkdownIt().render(files["syllabot-notes.md"].decode()))
    for page in (back, notes):
        assert f"<u>kites.pdf: {TITLE}" in page.text_content() and not page.xpath("//img | //u | //i")
    assert notes.xpath("//h2/text()") == [TITLE]
    assert json.loads(files["syllabot-data.json"])["own_sources"][0]["title"] == TITLE


def on_discord(written):
    """Discord shows a backslash in a link's text, where Markdown would take it for an escape."""
    return rendered(re.sub(r"(?<!\\)\[.*\]\(<", lambda text: text[0].replace("\\", "\\\\"), written))


@pytest.mark.parametrize(
    ("title", "masked"),
    [
        ("Tides | The Daily Wave", True),
        ("snake_case in ~5 minutes", True),
        ("1. Getting started", True),
        ("# of tides", True),
        ("[2]", True),
        ("The __init__ method", False),
        ("A* and B* search", False),
        ("[PDF] Tides", False),
        ("a](https://evil.example) b", False),
        ("C:\\Users and `ls`", False),
        ("Vec<T>", False),
    ],
)
def test_a_link_on_discord_shows_its_title_without_backslashes(title, masked):
    written = markdown([link(title, URL)])
    assert on_discord(written).strip() == (title if masked else f"{title} {URL}")
    assert URL in written
