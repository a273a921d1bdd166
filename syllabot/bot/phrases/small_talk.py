"""Greetings, thanks, shrugs and questions about the bot: words that name no subject."""

import re
import unicodedata

_PHRASES = (
    # Greetings and farewells.
    r"h+i+|h+e+l+o+|hallo|h+e+y+a?|hiya|howdy|yo+|sup|wh?a[sz]+up|greetings|hola|hej|salut|bonjour|ciao|namaste|привет|你好"
    r"|こんにちは|g ?day|(?:good )?(?:morning|afternoon|evening)|good (?:day|night)|gm|(?:good ?)?bye|see (?:you|ya)"
    r"|(?:nice|good|glad|pleased) to (?:meet|see) you|how (?:are|r) (?:you|u)(?: doing)?(?: today)?|hows it going"
    r"|whats up|(?:is )?any(?:one|body) (?:here|there)|are you (?:there|here|real|a bot|human|an ai)|im new(?: here)?",
    r"안녕(?:[하히요]\w*)?|안뇽|하이요?|수고하\w+|헬로우?|ㅎㅇ|방가\w*|(?:만나서 )?반(?:가워|갑)\w*"
    r"|여보세요|저기요?|좋은 아침\w*|처음 뵙겠습니다|잘 ?부탁\w*(?: 드\w+)?",
    # Thanks, assent and noises.
    r"(?:many )?thanks?(?: you| u)?(?: a lot| so much| very much)?|thx|tnx|ty|cheers|please|pls|sorry|o+k+(?:ay|ey)?|kk"
    r"|y+e+s+|yeah?|yep|yup|no+|nope|nah|sure|alright|all right|(?:im )?(?:fine|good)"
    r"|great|cool|nice|awesome|perfect|wow|oh|ah"
    r"|got it|i see|sounds (?:good|great|fun)|hm+|u+h*m+|uh+|huh|well|lol|(?:ha){2,}h?|(?:he){2,}|oops"
    r"|(?:im )?ready|lets (?:go|start|begin|do it|do this)|go ahead|start|begin|get started|continue|test|asdf\w*",
    r"고마워\w*|고맙\w+|감사(?:합니다|해요|해|드\w+)?|땡큐|ㄱㅅ|[네넵넹예응ㅇ]+|아니[요오]?|아뇨|오케이|ㅇㅋ"
    r"|그래요?|좋아요?|좋습니다"
    r"|알겠\w+|알았\w+|[ㅋㅎㅠㅜ]+|[음흠어아오와]|시작(?:해|하자|할게요?|합니다|해 ?줘|해요)?|테스트",
    # Not knowing what to say.
    r"(?:i )?(?:really )?(?:dont|do not) (?:know|care|mind|understand)(?: yet)?|idk|dunno|(?:i have )?no (?:idea|clue)"
    r"|(?:im )?not sure(?: yet)?|nothing(?: yet| really| much)?|none"
    r"|(?:any|some|every)thing(?: new| interesting| else)?"
    r"|stuff|whatever|(?:maybe )?later|maybe"
    r"|not (?:now|yet|really)|wait|(?:one|just a) (?:sec|second|moment)|let me think"
    r"|skip|surprise me|you (?:choose|pick|decide)|up to you|any (?:ideas|suggestions)"
    r"|what do you (?:suggest|recommend|have)"
    r"|what (?:should|can) i (?:learn|study|do|type|say)(?: here)?|i (?:want|would like) to (?:learn|study)|teach me",
    r"(?:잘 |아직 )?(?:모르겠\w+|몰라\w*)|글쎄\w*|아무거나\w*|없어요?|없음|나중에\w*|잠[깐시]만?요?"
    r"|추천(?:해 ?(?:줘요?|주세요))?"
    r"|[뭐뭘] ?배[우울]\w*(?: 좋\w+)?",
    # About the bot.
    r"help(?: me)?|i need help|menu|what|who (?:are|r) (?:you|u)|who is this|what(?: is|s) (?:this|your name)(?: bot)?"
    r"|what (?:are you|(?:can|do) you (?:do|teach)(?: me)?|now|do you mean)"
    r"|how (?:do you|does (?:this|it|this bot)) work"
    r"|how do i (?:start|begin|use (?:this|you))|is (?:this|it) free|my name is \w+",
    r"도와 ?(?:줘요?|주세요)|도움말?|사용법|(?:너는? |넌 )?(?:누구|뭐)(?:야|세요|니|예요|지)|이[게거건] 뭐\w*"
    r"|(?:너는? |넌 )?[뭐뭘] ?할 ?수 ?있\w+|어떻게 (?:써|쓰|사용|하)\w*(?: 거\w+)?",
)
_PHRASE = re.compile("|".join(_PHRASES))
_ADDRESS = re.compile(
    r"there|again|syllabot|bot|tutor|teacher|friend|partner|you|everyone|all|and|so|then|봇|선생님"
)
_NAMES = re.compile("LoL|WoW|GM|(?i:yo-yo)")
_LONGEST = 80


def is_small_talk(text: str) -> bool:
    """Whether the whole text is small talk, as "hi there, thanks" is and "Hindi" or "Hello Kitty" is not."""
    if len(text) > _LONGEST or _NAMES.fullmatch(text):
        return False
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFC", text).casefold()))
    ends = {0}  # how many words can be read as small talk
    for end in range(1, len(words) + 1):
        for start in list(ends):
            phrase = " ".join(words[start:end])
            if _PHRASE.fullmatch(phrase) or (start and _ADDRESS.fullmatch(phrase)):
                ends.add(end)
    return len(words) in ends
