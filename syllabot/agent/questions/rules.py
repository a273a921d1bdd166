"""Planning an answer by rule, for a planner that would take half a minute to read its instructions."""

import re
from itertools import pairwise

from syllabot.agent.questions.plan import Plan, clean_queries
from syllabot.domain.questions import Question
from syllabot.text.sentences import terms

_SMALL_TALK = {
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| syllabot)?|how are you|help"
    r"|who are you|what (?:are you|can you do)|how (?:do you|does (?:this|the) bot|does this) work": (
        "Hello! Ask me a question and I'll answer it from my sources. "
        "/learn starts a course, and /help lists the rest."
    ),
    r"(?:thanks|thank you)(?: a lot| so much| very much)?|ok|okay|great|cool|nice|got it|bye": "Any time!",
    r"안녕(?:하세요)?|반가워요?|도와 ?줘|(?:너는? )?누구(?:야|세요)": (
        "안녕하세요! 질문하시면 답이 담긴 출처를 인용해 드려요. "
        "/learn 으로 강좌를 시작하고, /help 로 나머지를 볼 수 있어요."
    ),
    r"고마워요?|고맙습니다|감사(?:합니다|해요)?|알겠어요?": "언제든지요!",
}
_POINTS_BACK = re.compile(
    r"\b(?:its?|they|them|their|s?he|his|her|him|th(?:is|at)(?=\W*$| (?:work|mean|happen|matter)))\b", re.I
)
_NAME = re.compile(r"(?<=\w )[A-Z]\w")


def plan_by_rules(question: Question) -> Plan:
    """Small talk gets a fixed reply, and anything else is searched for."""
    said = " ".join(re.findall(r"\w+", question.text.casefold()))
    for pattern, reply in _SMALL_TALK.items():
        if re.fullmatch(pattern, said):
            return Plan(question=question.text, reply=(reply,), direct=True)
    standalone = _standalone(question)
    pairs = pairwise([*standalone.split(), ""])  # whether a word counts can depend on the next
    keywords = " ".join(word for word, after in pairs if terms(f"{word} {after}") != terms(after))
    return Plan(question=standalone, library=clean_queries([standalone]), web=clean_queries([keywords]))


def _standalone(question: Question) -> str:
    """A question that points back, and names nobody, is about what was last adopted or replied to."""
    text = question.text
    if _NAME.search(text) or (terms(text) and not _POINTS_BACK.search(text)):
        return text
    if question.replied_to:
        # A card opens with its place in the course, then its title.
        return (
            f"{' '.join([line for line in question.replied_to.text.splitlines() if line][:2])[:120]}: {text}"
        )
    adopted = question.searches[-1].adopted if question.searches else ()
    return f"{adopted[0]}: {text}" if adopted else text
