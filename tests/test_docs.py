"""The manual keeps up with the program."""

import re
from pathlib import Path

from syllabot.bot.routes import all_routes
from syllabot.discovery import modules_in
from syllabot.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
MANUAL = "\n".join(PAGES.values())


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_setting_is_documented():
    names = {
        field.validation_alias or f"SYLLABOT_{name.upper()}" for name, field in Settings.model_fields.items()
    }
    assert sorted(name for name in names if not re.search(rf"\b{name}\b", MANUAL)) == []


def test_every_command_is_documented():
    reference = PAGES[ROOT / "docs" / "reference.md"]
    programs = [module.__name__.rpartition(".")[2] for module in modules_in("syllabot.cli.commands")]
    assert [name for name in programs if f"`{name}" not in reference] == []
    assert [name for name in all_routes().commands if f"`/{name}" not in MANUAL] == []


def test_links_between_pages_lead_somewhere():
    broken = []
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
