"""A learner's exercises as an Anki package."""

import html
import io
import json
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime
from hashlib import sha256
from itertools import count
from string import ascii_uppercase

import genanki

from syllabot.agent.exercises.kinds import kind_of
from syllabot.bot.citations import source_link
from syllabot.bot.language import _
from syllabot.bot.replies import Span, figure_file
from syllabot.bot.rich_text import figure_spans
from syllabot.domain.exercises import Exercise, ExerciseKind
from syllabot.domain.history import ExerciseMet
from syllabot.domain.lessons import Card
from syllabot.text.formulas import portable
from syllabot.text.showing import Html

# Anki knows a note type by its id, so this one must never change.
_MODEL = genanki.Model(
    1_764_208_931,
    "Syllabot question",
    fields=[{"name": name} for name in ("Question", "Options", "Answer", "Explanation", "Passage", "Source")],
    templates=[
        {
            "name": "Question",
            "qfmt": "<div><b>{{Question}}</b></div><div>{{Options}}</div>",
            "afmt": '{{FrontSide}}<hr id="answer"><div><b>{{Answer}}</b></div><div>{{Explanation}}</div>'
            "<blockquote>{{Passage}}</blockquote><p>{{Source}}</p>",
        }
    ],
    css=".card { font: 18px/1.5 sans-serif; max-width: 36em; margin: auto; padding: 1em }"
    "blockquote { margin: 0; padding-left: 1em; border-left: 3px solid #35a07a; opacity: 0.8 }"
    "pre { font: 14px/1.4 monospace; overflow-x: auto; padding: 0.6em; background: #8882 }"
    "table { border-collapse: collapse } td, th { border: 1px solid #888; padding: 0.2em 0.5em }"
    "img { max-width: 100% } div { margin: 0.6em 0 }",
)
# Beyond HTML, Anki acts on [sound:…], [latex], {{c1::…}} and \(…\). MathJax does not look across a tag.
_ANKI_MARKUP = str.maketrans({"[": "&#91;", "{": "&#123;", "\\": "<span>&#92;</span>", "\x1f": " "})


class _AnkiHtml(Html):
    def escaped(self, text: str) -> str:
        return super().escaped(text).translate(_ANKI_MARKUP)

    def formula(self, tex: str, *, displayed: bool) -> str:
        if not (standard := portable(tex)):
            return super().formula(tex, displayed=displayed)
        safe = html.escape(standard).replace("[", "&#91;").replace("{{", "{ {")
        return rf"\[{safe}\]" if displayed else rf"\({safe}\)"


_HTML = _AnkiHtml()


def anki_package(exercises: Sequence[ExerciseMet], now: datetime) -> bytes:
    """An .apkg with a deck for each topic. A note is known by its content, so importing again makes no copies."""
    topics = dict.fromkeys(met.topic for met in exercises)
    names = {topic: "Syllabot::" + _deck_name(topic or _("Questions")) for topic in topics}
    decks = {name: genanki.Deck(zlib.crc32(name.encode()) + 2, name) for name in names.values()}
    media: dict[str, bytes] = {}
    for topic, exercise, card in exercises:
        decks[names[topic]].add_note(_note(exercise, card, media))
    # genanki's own writer would leave a copy of the deck in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as collection:
        ids = count(int(now.timestamp() * 1000))
        genanki.Package(list(decks.values())).write_to_db(collection.cursor(), now.timestamp(), ids)
        collection.commit()
        content = collection.serialize()
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("collection.anki2", content)
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, picture in enumerate(media.values()):
            archive.writestr(str(number), picture)
    return package.getvalue()


def _deck_name(topic: str) -> str:
    """A topic as a deck's name. Anki shows that as HTML or as text, so look-alikes stand in for escapes."""
    name = re.sub(r"&(?=#|\w+;)", "＆", " ".join(topic.split())).replace("<", "＜").replace(">", "＞")
    return re.sub(":(?=:)", ": ", name.strip(":"))  # two colons would start a subdeck


def _note(exercise: Exercise, card: Card | None, media: dict[str, bytes]) -> genanki.Note:
    options = [
        f"{letter}. {_HTML.of(option)}"
        for letter, option in zip(ascii_uppercase, exercise.options, strict=False)
    ]
    is_choice = exercise.kind is ExerciseKind.CHOICE  # any other is to be recalled, so it shows no options
    fields = [
        _HTML.of(exercise.question),
        "<br>".join(options) if is_choice else "",
        options[exercise.answer] if is_choice else _HTML.of(kind_of(exercise).shown_answer(exercise)),
        # In one field, since Anki updates no note whose type has gained one.
        _HTML.of(exercise.solution or exercise.explanation)
        + ("".join(_illustrations(card, media)) if card else ""),
        _HTML.of(exercise.citation.quote),
        _link(source_link(exercise.citation)),
    ]
    guid = genanki.guid_for(exercise.question, exercise.citation.quote, *sorted(exercise.options))
    return genanki.Note(_MODEL, fields, guid=guid, tags=["syllabot"])


def _illustrations(card: Card, media: dict[str, bytes]) -> Iterator[str]:
    """The examples and figure of the card that an exercise tests. Its picture is added to `media`."""
    for example in card.examples:
        yield f"<div>{_HTML.of(example.text)}</div>"
        if example.code.strip():
            yield _HTML.code(example.code, example.language)
        if example.output.strip():
            yield f"<div><i>{_('Output')}</i></div>{_HTML.code(example.output)}"
    for caption in figure_spans(card.figure):
        if caption.picture:
            # Anki keeps the media of all decks in one folder.
            name = f"syllabot-{sha256(caption.picture).hexdigest()[:16]}-{figure_file(caption.picture).name}"
            media[name] = caption.picture
            yield f'<img src="{name}">'
        yield f"<div><i>{_link(caption)}</i></div>"


def _link(span: Span) -> str:
    address = span.url and _HTML.escaped(span.url.replace("\\", "%5C"))
    return f'<a href="{address}">{_HTML.escaped(span.text)}</a>' if address else _HTML.escaped(span.text)
