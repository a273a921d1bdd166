"""The subject in an answer to "What would you like to learn?", which people often give as a sentence."""

import re

_WISH_BEFORE = re.compile(
    r"(?:please,? )?(?:(?:i )?(?:want to|wanna|would like to|need to)|i['’]?d (?:like|love) to) "
    r"(?:learn|study|understand|know)(?: more)?(?: about)? "
    r"|(?:please,? )?(?:teach me(?: about)?|tell me about|learn about|i(?:['’]?m| am) interested in) ",
    re.IGNORECASE,
)
_WISH_AFTER = re.compile(
    r"(?:에 ?(?:대해서?|대하여|관해서?)|를|(?P<particle>을))? "
    r"(?:(?:배우고|공부하고|알고) ?싶(?:어요?|습니다|다)|(?:가르쳐|알려) ?(?:줘요?|주세요))\W*$"
)
# Not in "Hello Kitty" or "Hello, World".
_GREETING = re.compile(
    r"(?:hi|hello|hey|안녕(?:하세요)?)(?: there)?(?:(?P<pause>[,.!]+|(?<=하세요)) | )(?!world\W*$)",
    re.IGNORECASE,
)
_FIRST_SYLLABLE, _FINALS = ord("가"), 28


def read_interest(text: str) -> str:
    text = " ".join(text.split())
    if (greeting := _GREETING.match(text)) and (
        greeting["pause"] is not None or _WISH_BEFORE.match(text, greeting.end())
    ):
        text = text[greeting.end() :]
    if wish := _WISH_BEFORE.match(text):
        subject = re.sub(r"(?:,? please)?[.!]*$", "", text[wish.end() :], flags=re.IGNORECASE)
        return re.sub(r"^the (?=[A-Z])", "The ", re.sub(r"^to ", "how to ", subject)) or text
    if (wish := _WISH_AFTER.search(text)) and (subject := text[: wish.start()]):
        # The particle 을 follows a consonant, so after a vowel it is part of the word, as in 가을.
        return subject + "을" if wish["particle"] and _ends_in_a_vowel(subject) else subject
    return re.sub(r"(?<!\bto),? (?:please|pls)[.!]*$", "", text)


def _ends_in_a_vowel(word: str) -> bool:
    return "가" <= word[-1] <= "힣" and (ord(word[-1]) - _FIRST_SYLLABLE) % _FINALS == 0
