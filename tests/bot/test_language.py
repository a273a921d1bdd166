from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import syllabot
from syllabot.bot.language import TRANSLATED, catalogue
from syllabot.domain.source_faults import Fault

PACKAGE = Path(syllabot.__file__).parent
OTHER_LANGUAGES = [language for language in TRANSLATED if language != "en"]


@pytest.fixture(scope="module")
def messages():
    """Each message of the source, with its fullest form: the plural, where there is one."""
    found = (message for _, _, message, _, _ in extract_from_dir(PACKAGE / "bot"))
    return dict((m, m) if isinstance(m, str) else m[:2] for m in [*found, *(fault.value for fault in Fault)])


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_every_message_is_translated_and_none_is_stale(messages, language):
    assert len(messages) > 80
    assert sorted(messages.keys() - catalogue(language).keys()) == []
    assert sorted(catalogue(language).keys() - messages.keys()) == []


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_translations_keep_their_placeholders(messages, language):
    translated = catalogue(language).items()
    assert [
        m for m, text in translated if m in messages and placeholders(messages[m]) != placeholders(text)
    ] == []


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_no_message_is_translated_twice(language):
    homes = defaultdict(list)
    for path in (PACKAGE / "bot" / "locales" / language).iterdir():
        with path.open("rb") as file:
            for message in filter(lambda message: message.id, read_po(file)):
                homes[message.id].append(path.name)
    assert {message: names for message, names in homes.items() if len(names) > 1} == {}
