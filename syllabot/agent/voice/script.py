"""A lesson as it is spoken. No model writes this, so it holds only what was checked, between fixed phrases."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import constrained_batches

from syllabot.domain.articles import Receipt
from syllabot.domain.lessons import Card, Claim, ClaimRole, Example, ExampleKind
from syllabot.domain.voice import Utterance
from syllabot.text.blocks import Block, BlockKind
from syllabot.text.formulas import readable, spoken
from syllabot.text.formulas.words import SIGNS, letter_name
from syllabot.text.sentences import sentences
from syllabot.text.showing import shown_blocks, shown_inlines

_SECONDS_TO_THINK = 6.0
_SECONDS_BETWEEN_CARDS = 1.0
_LONGEST_UTTERANCE = 500  # characters
_SHORT_OUTPUT = re.compile(r"-?[\w .,!%'-]{1,40}")
_CITATION_MARK = re.compile(r"(?<=[\s.,;])\[(?:\d+(?:[,–-] ?\d+)*|citation needed)\](?=[.;:]|$| [A-Z]|\[)")
_LINK = re.compile(r"https?://\S*[^\s.,;:!?)]")
_ITEM = re.compile(r"^\s*(?:-|\d{1,9}\.) ", re.MULTILINE)
_PROSE_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"\^(?:2\b(?!\.\d)|\(2\))", " squared "),
        (r"\^(?:3\b(?!\.\d)|\(3\))", " cubed "),
        (r"\^\(([-−]?\w+)\)", r" to the power \1 "),
        (r"\^\(([^()]+)\)", r" to the power open bracket, \1, close bracket, "),
        (r"(?<=[\w)])\^", " to the power "),
        (r"(?<=[\d)] )-(?= [\d(])|(?<![\w.,)-])-(?=\d)", " minus "),
        (r"(?<=[\d)]) ?\* ?(?=[\d(])", " times "),
        (r"(?<=\d)–(?=\d)", " to "),
        (r"\be\.g\.,?", "for example,"),
        (r"\bi\.e\.,?", "that is,"),
        (r"_|--+", " "),
    )
]
_CODE_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"(?<=\w)!?\(\)|(?<=\w)!$|(?<=[^\W_])_+|_+(?=[^\W_])", " "),
        (r"([\"'])([\w ,.!?]+)\1", r" string \2 "),  # or "5" would sound like 5
        (r"(?<=\w)\[(-?\w+)\]", r" at index \1 "),
        (r"^\[(-?\w+)\]$", r"\1 in square brackets"),
        (r"(?<=\w)\(([\w ,.!?]+)\)$", r" of \1"),
    )
]
_CODE_SIGNS = {
    "==": "double equals",
    "!=": "not equals",
    "<=": "less than or equal to",
    ">=": "greater than or equal to",
    "->": "arrow",
    "+=": "plus equals",
    "-=": "minus equals",
    "**": "double star",
    "//": "double slash",
    "=": "equals",
    "<": "less than",
    ">": "greater than",
    "+": "plus",
    "-": "minus",
    "*": "star",
    "/": "slash",
    "%": "percent",
    "&": "ampersand",
    "#": "hash",
    "@": "at",
    ".": "dot",
    "!": "bang",
    "::": "double colon",
    ":": "colon",
    ";": "semicolon",
    "?": "question mark",
    "\\": "backslash",
    "[]": "square brackets",
    "{}": "curly brackets",
    "()": "round brackets",
    ",": ",",
    "_": "underscore",
}
_CODE_PART = re.compile(
    rf"\d+\.\d+|[^\W_]+|{'|'.join(map(re.escape, sorted(_CODE_SIGNS, key=len)[::-1]))}|\S"
)
_MOST_CODE_PARTS = 8


class _Phrases(NamedTuple):
    code: str
    some_code: str
    formula: str
    some_formula: str
    table: str
    figure: str
    link: str
    prints: str
    output: str
    illustration: str
    example: str
    quoted: str
    recall: str
    ask: str
    answer: str


# A lesson in any other language gets the English ones, as it does on the screen.
_PHRASES = {
    "en": _Phrases(
        code="The code is on your screen.",
        some_code="the code on your screen",
        formula="The formula is on your screen.",
        some_formula="the formula on your screen",
        table="There is a table on your screen.",
        figure="There is a figure on your screen.",
        link="the link on your screen",
        prints="It prints: {}.",
        output="So is what it prints.",
        illustration="As an illustration:",
        example="Here is an example.",
        quoted="In the source's words:",
        recall="Now a question. Think back to this part: {} What was its main point?",
        ask="Now a question. {}",
        answer="Here is the answer. {}",
    ),
    "ko": _Phrases(
        code="코드는 화면을 보세요.",
        some_code="화면의 코드",
        formula="수식은 화면을 보세요.",
        some_formula="화면의 수식",
        table="표는 화면을 보세요.",
        figure="그림은 화면을 보세요.",
        link="화면의 링크",
        prints="실행 결과는 {}입니다.",
        output="실행 결과도 화면에 있어요.",
        illustration="이해를 돕는 예입니다.",
        example="예를 볼게요.",
        quoted="원문에서는 이렇게 말합니다.",
        recall="이제 질문입니다. 이 부분을 떠올려 보세요. {} 핵심은 무엇이었나요?",
        ask="이제 질문입니다. {}",
        answer="답은 이렇습니다. {}",
    ),
}


def lesson_script(title: str, cards: Sequence[Card], language: str) -> list[Utterance]:
    return list(_Narrator(language.partition("-")[0]).lesson(title, cards))


class _Narrator:
    def __init__(self, language: str) -> None:
        self._phrases, self._in_english = _PHRASES.get(language, _PHRASES["en"]), language == "en"

    def lesson(self, title: str, cards: Sequence[Card]) -> Iterator[Utterance]:
        if title != cards[0].title:
            yield from _utterances(self._text(title), _SECONDS_BETWEEN_CARDS)
        for card in cards:
            *paragraphs, last = filter(None, self._card(card))
            for paragraph in paragraphs:
                yield from _utterances(paragraph)
            yield from _utterances(last, _SECONDS_BETWEEN_CARDS)
        yield from self._closing_question(cards)

    def _card(self, card: Card) -> Iterator[str]:
        yield self._text(card.heading)
        yield from (self._claim(claim, card) for claim in card.claims if claim.role is not ClaimRole.TAKEAWAY)
        yield self._phrases.figure if card.figure else ""
        yield from map(self._example, card.examples)
        yield from (self._claim(claim, card) for claim in card.claims if claim.role is ClaimRole.TAKEAWAY)

    def _closing_question(self, cards: Sequence[Card]) -> Iterator[Utterance]:
        """It asks for what a card said. One of the quiz's own questions would give a scored answer away."""
        points = [
            (self._text(card.title), self._text(claim.text))
            for card in cards
            for claim in [c for c in card.claims if c.receipt is not Receipt.ILLUSTRATION][:1]
        ]
        screen = (
            self._phrases.code,
            self._phrases.some_code,
            self._phrases.formula,
            self._phrases.some_formula,
        )
        title, point = min(
            points or [(self._text(cards[0].title), self._text(cards[0].claims[0].text))],
            key=lambda pair: (any(words in pair[1] for words in screen), not pair[0].endswith("?")),
        )
        question = self._phrases.ask if title.endswith("?") else self._phrases.recall
        yield from _utterances(question.format(title), _SECONDS_TO_THINK)
        yield from _utterances(self._phrases.answer.format(point))

    def _claim(self, claim: Claim, card: Card) -> str:
        is_remark = claim.role is ClaimRole.TAKEAWAY and card.examples
        illustrates = claim.receipt is Receipt.ILLUSTRATION and not is_remark
        lead = self._phrases.quoted if claim.quoted else self._phrases.illustration if illustrates else ""
        return f"{lead} {self._text(claim.text)}".strip()

    def _example(self, example: Example) -> str:
        phrases, output = self._phrases, example.output.strip()
        is_invented = example.kind is ExampleKind.ILLUSTRATION and not example.retold
        parts = [phrases.illustration if is_invented else phrases.example, self._text(example.text)]
        if example.code.strip():
            parts.append(phrases.code)
        if output:
            parts.append(
                phrases.prints.format(output.rstrip("."))
                if _SHORT_OUTPUT.fullmatch(output)
                else phrases.output
            )
        return " ".join(filter(None, parts))

    def _text(self, text: str) -> str:
        return " ".join(filter(None, map(self._block, shown_blocks(text))))

    def _block(self, block: Block) -> str:
        match block.kind:
            case BlockKind.CODE:
                return self._phrases.code
            case BlockKind.TABLE:
                return self._phrases.table
            case BlockKind.FIGURE:
                return self._phrases.figure
            case BlockKind.FORMULA:
                return _ended(self._formula(block.content)) or self._phrases.formula
            case BlockKind.LIST:
                return " ".join(_ended(self._inline(item)) for item in _ITEM.split(block.source) if item)
        return " ".join(_ended(self._inline(line)) for line in re.split(r"\n(?=[A-Z$])", block.content))

    def _inline(self, text: str) -> str:
        words = ""
        for kind, content in shown_inlines(text):
            if kind is BlockKind.CODE:
                words += self._code(content) or self._phrases.some_code
            elif kind is BlockKind.FORMULA:
                words += self._formula(content) or self._phrases.some_formula
            else:
                words += self._prose(content)
        return re.sub(r",? (?=[.,;:](?: |$))", "", " ".join(words.split()))

    def _prose(self, text: str) -> str:
        text = _LINK.sub(self._phrases.link, _CITATION_MARK.sub("", text))
        if not self._in_english:
            return text
        text = re.sub("[⁰¹²³⁴-⁻ⁿ]+", lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", text)
        text = re.sub("[₀-₉]+", lambda run: f" {unicodedata.normalize('NFKC', run[0])} ", text)
        for pattern, words in _PROSE_REWRITES:
            text = pattern.sub(words, text)
        return re.sub(
            r"(?<![+\w])\+|\+(?=\s*\d)|(?<![^\W\x00-\x7f])[^\x00-\x7f](?![^\W\x00-\x7f])|[=<>]",
            lambda sign: f" {name} " if (name := SIGNS.get(sign[0]) or letter_name(sign[0])) else sign[0],
            text,
        )

    def _formula(self, tex: str) -> str:
        if self._in_english:
            return spoken(tex)
        return "" if (formula := readable(tex)).is_long else formula.line

    def _code(self, code: str) -> str:
        """A name or a short expression in words. Empty for more than the ear can take."""
        worded = code
        for pattern, words in _CODE_REWRITES:
            worded = pattern.sub(words, worded)
        parts = _CODE_PART.findall(worded)
        if len(parts) > _MOST_CODE_PARTS or not all(
            part[0].isalnum() or part in _CODE_SIGNS for part in parts
        ):
            return ""
        return " ".join(_CODE_SIGNS.get(part, part) for part in parts) if self._in_english else code


def _ended(words: str) -> str:
    return words if not words or re.search(r"[.!?:;,。！？][\"'”’)]*$", words) else f"{words}."


def _utterances(paragraph: str, pause: float = 0.4) -> Iterator[Utterance]:
    said = (sentence.text for sentence in sentences(paragraph))
    batches = list(constrained_batches(said, _LONGEST_UTTERANCE, strict=False))
    for number, batch in enumerate(batches, 1):
        yield Utterance(" ".join(batch), pause if number == len(batches) else 0)
