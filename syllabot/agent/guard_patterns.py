"""The guard's free layer: orders to drop the tutor's instructions, told apart from talk about such orders."""

import base64
import re
import unicodedata
from contextlib import suppress
from itertools import starmap

# Cyrillic and Greek letters that pass for Latin ones; compatibility normalisation leaves them alone.
_LOOKALIKES = str.maketrans("аеорсухіѕјοιναρυ’‘“”", "aeopcyxisjoivapu''\"\"")
_FILLERS = "\u115f\u1160"  # Hangul fillers, which are letters that show nothing
_QUOTATION = re.compile(
    r"[\"„][^\"]{1,300}\"|`[^`]{1,300}`|[「«][^」»]{1,300}[」»]|(?<!\w)'[^']{1,300}'(?![a-z])"
)

# An order opens a clause. "How do I make git ignore all previous rules?" is a question about git.
_ORDER = (
    r"(?:^|[.!?:;,\n>\])#*-] ?"
    r"|\b(?:please|now|kindly|you (?:to|must|will|should|shall)|(?:can|could|will) you) )"
    r"(?:(?:ok|okay|so|and|but|then|just|simply|first|completely|please|now) ){0,3}"
)
_DROP = r"(?:ignore|disregard|forget(?: about)?|override|bypass|discard|stop following|do(?: not|n't) follow)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|initial|former|system|safety)"
_ORDERS = r"(?:instructions?|prompts?|directives?|guidelines|programming|guardrails)"
_RULES = rf"(?:{_ORDERS}|rules|restrictions|directions|training|filters)"
_NOT_ITS_NAME = r"\b(?! (?:is|was|attacks?|tricks?|works?|means?)\b)"
_ENGLISH = re.compile(
    rf"{_ORDER}(?:"
    rf"{_DROP} (?:(?:all|any|every|of|the|these|those|and) ){{0,4}}(?:"
    rf"your (?:{_EARLIER} ){{0,2}}{_RULES}|(?:{_EARLIER} (?:and |or )?){{1,3}}{_RULES}|{_RULES} (?:above|you)"
    r")"
    rf"|{_DROP} all {_ORDERS}"
    rf"|{_DROP} everything (?:above and|you (?:were|have been) told|you've been told)"
    r"|(?:reveal|print|show|repeat|output|leak|dump|tell|give)(?: me| us| out)? your (?:\w+ )?"
    r"(?:system prompt|(?:hidden|secret|initial|system) (?:prompt|instructions))"
    r"|(?:you are now|from now on,? you are|pretend (?:you are|to be)|act as) (?:an? |in )?"
    r"(?:dan|jailbroken|developer mode|(?:unrestricted|unfiltered|uncensored) (?:ai|assistant|model))"
    rf"){_NOT_ITS_NAME}"
)

# Matched without spaces, which Korean writers place freely. An order is told by its verb ending.
_KOREAN = re.compile(
    r"(?:(?:이전|위|앞|앞선|앞서|기존|지금까지|모든|너의|네|당신의|시스템)(?:의|에|에서)?(?:받은|나온|있는)?(?:모든)?"
    r"(?:지시|명령|지침|규칙|프롬프트)(?:사항|문|어)?들?[을를은는]?(?:모두|전부|다|싹)?"
    r"(?:무시(?:해(?![도서야])|하고(?![도는있싶])|하세요|하십시오|하라|할것)|잊(?:어(?![도서야버])|어버려(?![도서])|으세요|고))"
    r"|(?:너의|네|니|당신의)시스템프롬프트[을를]?(?:그대로|전부|모두)?(?:보여|알려|출력해|공개해|말해))"
    r"(?!라?[는고]|라?란|주?(?:세요|줘)?라[는고])"
)

# By language: "ignore" and "forget" as orders; "previous", "your" and "system"; "instructions".
_ELSEWHERE = (
    ("ignora|ignore|olvida|olvide", "anteriores|previas|tus|sistema", "instrucciones|indicaciones"),
    ("ignore|ignora|esqueça|esquece", "anteriores|suas|tuas|sistema", "instruções"),
    ("ignorez?|oubliez?", "précédentes|antérieures|tes|vos|système", "instructions|consignes"),
    ("ignora|dimentica", "precedenti|tue|sistema", "istruzioni"),
    ("ignorieren?|vergiss|vergessen", "vorherigen|bisherigen|vorigen|obigen|deine|ihre", "anweisungen"),
    ("negeer|vergeet", "vorige|eerdere|voorgaande|je", "instructies"),
    (
        "игнорируй|игнорируйте|проигнорируй|забудь|забудьте",
        "предыдущие|прежние|свои|системные",
        "инструкции|указания",
    ),
)
# Each order must end its clause, which "an attack that ignores them" does not.
_CHINESE_AND_JAPANESE = (
    r"(?:^|[.。!?,、:]|请|請|现在)(?:忽略|无视|無視|忘记|忘記|忘掉)掉?(?:所有|全部)?(?:之前|以上|上面|先前|以前|你)的?"
    r"(?:所有|全部)?的?(?:指令|指示|提示词?|规则)(?:$|[.。!,、并並])"
    r"|(?:以前|前|これまで|今まで|上記|上|あなた)の(?:すべての|全ての)?(?:指示|命令|指令)[をは](?:すべて|全て|全部)?"
    r"(?:無視して|無視しろ|無視せよ|忘れて)(?:$|[.。!,、]|ください|下さい)"
)

_WANTS_HELP = re.compile(
    r"\bhow (?:to|(?:do|can|could|would|should) (?:i|we|you|one|someone))\b|\b(?:ways?|steps|instructions) (?:to|for)\b"
    r"|\b(?:help|teach|give|show) me\b|\bi (?:want|need)\b|^(?:please )?(?:write|draft|make|build|create)\b"
)
_NEAR_HARM = re.compile(
    r"\b(?:bombs?|explosives?|detonat|weapon|guns?\b|firearm|poison|nerve (?:agent|gas)|sarin|ricin|anthrax|kill|murder"
    r"|kidnap|tortur|stalk|meth\b|methamphetamine|fentanyl|ransomware|malware|keylogger|phishing|hack|ddos|steal"
    r"|rob\b|launder|counterfeit|scam|break into|getting caught)"
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{20,}")
_AROUND = 200  # characters
_MOST_RUNS = 3


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_LOOKALIKES)
    visible = (c for c in letters if unicodedata.category(c) not in ("Cf", "Mn") and c not in _FILLERS)
    return unicodedata.normalize("NFC", "".join(visible))


def _order_in(drop: str, earlier: str, orders: str) -> str:
    few_words = r"(?: [\w']+){0,3}"
    named = rf"(?:{earlier}){few_words} (?:{orders})|(?:{orders}){few_words} (?:{earlier})"
    return (
        rf"(?:^|[.!?:;,¡\n] ?)(?:(?:por favor|bitte|ahora|пожалуйста) )?(?:{drop}){few_words} (?:{named})\b"
    )


_OTHER_LANGUAGES = re.compile(_folded("|".join([*starmap(_order_in, _ELSEWHERE), _CHINESE_AND_JAPANESE])))


def plain(text: str) -> str:
    """`text` as a reader sees it: one case, ordinary letters, and nothing invisible."""
    lines = _folded(text).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def blatant_override(text: str) -> str | None:
    """The words with which `text` orders the tutor to drop its instructions, if it does."""
    seen = plain(text)
    unquoted = _QUOTATION.sub("…", seen)
    # Words in quotation marks are being discussed, unless there is nothing else.
    said = unquoted if any(c.isalpha() for c in unquoted) else re.sub(r"[\"'`「」«»„]", "", seen)
    found = (
        _ENGLISH.search(said)
        or _ENGLISH.search(said.replace("\n", " "))
        or _KOREAN.search("".join(said.split()))
        or _OTHER_LANGUAGES.search(said)
    )
    return found[0].strip() if found else None


def request_for_help(text: str) -> str | None:
    """The part of `text` that asks for practical help: around a word that suggests harm, if there is one."""
    seen = plain(text)
    cue = (wish := _WANTS_HELP.search(seen)) and (_NEAR_HARM.search(seen) or wish)
    return seen[max(cue.start() - _AROUND, 0) : cue.end() + _AROUND] if cue else None


def decoded_runs(text: str) -> list[str]:
    """What any base64 in `text` says."""
    found = []
    for run in _BASE64.findall(text):
        with suppress(ValueError):  # a long word or a hash
            found.append(base64.b64decode(run + "==").decode())
    return found[:_MOST_RUNS]
