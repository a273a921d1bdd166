"""The short phrases with which learners steer a tutor, in English and Korean.

A message that is wholly one of them holds nothing to guard against or to plan, so no model reads it first.
"""

import re
import unicodedata
from enum import Enum, auto

from syllabot.text.periods import Period


class Move(Enum):
    WHY = auto()
    WHY_WRONG = auto()
    SIMPLER = auto()
    EXAMPLE = auto()
    RECAP = auto()
    HINT = auto()
    STEPS = auto()
    REVEAL = auto()
    # These mean something only during a dialogue.
    SHOW_STEP = auto()
    RESUME = auto()
    STOP = auto()


EXPLAINING = (Move.WHY, Move.WHY_WRONG, Move.SIMPLER, Move.EXAMPLE)

_LONGEST = 120
_THIS = r"(?:it|this|that)(?: one)?|(?:the|this|that) (?:last )?(?:question|exercise|problem|card|lesson|one)"
_DO = r"(?: ?해)?(?: ?(?:줘요?|주세요|줄래요?|봐요?))?"
_PERIODS = {
    Period.TODAY: "today|this morning|오늘",
    Period.YESTERDAY: "yesterday|어제",
    Period.THIS_WEEK: "this week|이번 ?주",
    Period.LAST_WEEK: "last week|지난 ?주",
    Period.THIS_MONTH: "this month|이번 ?달",
    Period.LAST_MONTH: "last month|지난 ?달",
    Period.RECENT: "so far|recently|lately|최근|지금까지",
    Period.ANY: "last time|last|지난 ?번",
}
_WHEN = f"(?:{'|'.join(_PERIODS.values())})"
_REVEAL = (
    r"(?:(?:tell|give|show)(?: me)?|reveal|i (?:want|need)|what ?i?s) the (?:right |correct |full )?"
    rf"(?:answer|solution)(?: (?:to|for|of) (?:{_THIS}))?"
    rf"|(?:정답|답)[을이은]? ?(?:그냥 |좀 )?(?:알려|말해|보여|가르쳐|뭐|뭔)\w*{_DO}"
)
_STEPS = (
    rf"help(?: me)?(?: out)? (?:with|on|solve|do|through)(?: (?:{_THIS}))?"
    rf"|(?:walk|talk|take|guide) me through(?: (?:{_THIS}))?"
    rf"|(?:(?:lets )?(?:do|go through) (?:{_THIS}) |go |explain )?step by step|how do i (?:do|solve|start) (?:{_THIS})"
    rf"|i dont know (?:how|where) to (?:start|begin)|(?:이거|이것|이 문제)[을를]? ?(?:푸는 ?[거걸것]\w? )?도와{_DO}"
    rf"|(?:(?:이거|이 문제) )?(?:(?:같이|한 단계씩|단계별로|차근차근) ?(?:풀어|설명|알려|도와)?{_DO}|어떻게 풀\w+)"
)
_PHRASES = {
    Move.WHY_WRONG: (
        rf"why (?:(?:was|is|am) (?:my (?:last )?answer|i|mine|{_THIS})|did i get (?:{_THIS})) "
        rf"(?:wrong|incorrect|not right)"
        rf"|(?:what|where) did i (?:do|get|go) wrong|what(?: was| is|s) (?:wrong with (?:my answer|{_THIS})|my mistake)"
        r"|why wrong|(?:[내제] 답[이은]? |[이그][거게] )?(?:왜|어디가|뭐가) ?"
        rf"(?:[내제] 답이 )?(?:틀[렸린려]|오답)\w*(?: [거건]\w*)?"
    ),
    Move.WHY: (
        rf"why(?: not| so| is that(?: so| right)?| though)?|how (?:come|so)|explain(?: why| (?:{_THIS}))?"
        rf"|왜(?:요|죠|지|냐)?(?: 그[래렇런]\w*(?: [거건]\w*)?)?|어째서요?|이유[가는]?(?: 뭐\w+)?|설명{_DO}"
    ),
    Move.SIMPLER: (
        rf"(?:(?:explain|say|put)(?: (?:{_THIS}))?(?: again)? )?(?:(?:even |a bit )?simpler|more simply"
        rf"|in (?:simple|simpler|plain|other) (?:words|terms|english)|like im (?:5|five))"
        rf"|eli5|simplify(?: (?:{_THIS}))?"
        rf"|i (?:still |really )?(?:dont|do not) (?:get|understand|follow)(?: (?:{_THIS}))?"
        rf"|im (?:still )?(?:lost|confused)"
        rf"|what do you mean|what does (?:{_THIS}) mean|(?:더 ?)?(?:쉽게|간단히|간단하게)(?: ?(?:설명|말){_DO}|요)?"
        r"|(?:아직도? |잘 )?이해[가를]? ?(?:잘 )?(?:안|못) ?\w+|무슨 (?:말|뜻)\w*(?: 모르\w+)?"
    ),
    Move.EXAMPLE: (
        r"(?:(?:give|show)(?: me)? |(?:can )?i (?:have|get|see|need|want) )?"
        r"(?:an |another |one more |a different |more |for )?examples?"
        rf"|(?:다른 ?)?(?:예시|예제|다른 예|예를)[를도는]?(?: ?하나)?(?: ?더)?(?: ?(?:들어|보여))?{_DO}요?"
    ),
    Move.RECAP: (
        rf"(?:remind me )?what (?:(?:did|have) )?(?:i|we) (?:learn(?:t|ed)?|stud(?:y|ied)|cover(?:ed)?)(?: {_WHEN})?"
        rf"|what was (?:{_WHEN}s?|my last|the last) lesson(?: about| on)?|recap(?: {_WHEN}s?(?: lesson)?)?"
        rf"|(?:[나내저제]가? )?(?:{_WHEN}[에은는]* )?(?:[내제]가 )?"
        rf"(?:(?:뭐|뭘|무엇을) ?(?:배웠|공부했)\w+|배운 (?:게|거|내용)\w?(?: 뭐\w+)?)"
    ),
    Move.HINT: (
        r"(?:give me )?(?:a |another |one more )?(?:hint|clue)|im stuck|help me"
        rf"|힌트(?: 하나)?(?: 더)?{_DO}|도와{_DO}"
    ),
    Move.STEPS: _STEPS,
    Move.REVEAL: rf"{_REVEAL}|(?:why (?:cant|wont) you )?tell me|i give up|포기\w*",
    Move.SHOW_STEP: (
        r"show(?: me)?(?: (?:this|the) step)?|skip(?: (?:it|this(?: step)?))?"
        rf"|i (?:still )?(?:dont|do not) know|dont know"
        rf"|idk|dunno|no idea|not sure|(?:잘 )?(?:모르겠\w+|몰라\w*)|이 단계 보[기여]{_DO}"
    ),
    Move.RESUME: rf"continue|go on|carry on|where were we|계속{_DO}|계속하자|이어서\w*{_DO}",
    Move.STOP: r"stop(?: (?:it|this|here))?|enough|never ?mind|cancel|forget it|leave it|그만\w*|됐어요?|취소",
}
_PATTERNS = {move: re.compile(phrases) for move, phrases in _PHRASES.items()}
_FILLERS = re.compile(
    r"\b(?:please|pls|just|(?:can|could|would|will) you|already|sorry|좀|그냥|제발)\b"
    r"|^(?:(?:but|and|so|ok|okay|oh|hm+|huh|ugh|wait|no(?! idea)|근데|그럼|아니|음)\b ?)+"
)
_NOT_YET = re.compile(r"\b(?:dont|not|never|without|if)\b|지 ?(?:마|말)")


def move_in(text: str) -> Move | None:
    """The move that the whole of a message makes, or that each of its sentences does. The last counts."""
    if len(text) > _LONGEST:
        return None
    for parts in ([text], re.split(r"[.?!,]+\s", text)):
        moves = [_move(said) for part in parts if (said := _said(part))]
        if moves and all(moves):
            return moves[-1]
    return None


def period_in(text: str) -> Period:
    said = _said(text)
    return next((period for period, words in _PERIODS.items() if re.search(words, said)), Period.ANY)


def asks_outright(text: str) -> bool:
    """Whether the learner's own words, which come before any photo's, ask to be told the answer."""
    clauses = map(_said, re.split(r"[.?!,;]+\s", text.partition("\n\n")[0]))
    return move_in(text) is Move.REVEAL or any(
        re.search(f"(?:{_REVEAL})(?: now)?$", said) and not _NOT_YET.search(said) for said in clauses
    )


def may_ask_outright(text: str) -> bool:
    """Whether a planner that hears such a wish can be believed: the text holds no photo's words and no "don't"."""
    return "\n\n" not in text and not _NOT_YET.search(_said(text))


def asks_for_steps(text: str) -> bool:
    """Whether it opens with a wish to be led through a problem, which may follow."""
    return bool(re.match(_STEPS, _said(text[:_LONGEST])))


def _move(said: str) -> Move | None:
    return next((move for move, pattern in _PATTERNS.items() if pattern.fullmatch(said)), None)


def _said(text: str) -> str:
    words = re.findall(r"\w+", re.sub("['’]", "", unicodedata.normalize("NFC", text).casefold()))
    return " ".join(_FILLERS.sub("", " ".join(words)).split())
