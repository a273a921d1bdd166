"""Telling a question about a file from a caption that only labels it."""

import re

_ASKS = re.compile(
    r"[?？]|(?:^|[,.:;!] |\n)(?:(?:please|pls|hi|hey|so|and) )*"
    r"(?:what(?:['’]?s)?|which|who|whose|when|where|why|how(?! to\b)|(?:does|did|is|are|can|could) (?:th\w+|it|you)"
    r"|explain|summari[sz]e|tell me|describe|compare|define|give me|list the|tl;?dr)\b"
    r"|(?:뭐(?:야|지|예요|에요|죠)|무엇\w*|[인한는]가요?|나요|까요?"
    r"|(?:알려|설명해|요약해|정리해|말해) ?(?:줘요?|주세요|봐)"
    r"|요약|궁금\w*)[.!~]*$",
    re.IGNORECASE,
)
_ASKS_TO_ADD = re.compile(
    r"(?:can|could|would|will) you (?:please )?(?:add|save|keep|import|use|teach me|make a course)\b"
    r"|추가해|저장해",
    re.IGNORECASE,
)
_POINTS = re.compile(
    r"\b(?:this|these|that|it|here|attached|file|document|pdf|picture|photo|image|screenshot|summari[sz]e)\b"
    r"|이거|이게|이것|이건|여기|파일|문서|사진|요약",
    re.IGNORECASE,
)


def is_question(caption: str) -> bool:
    words = re.sub(r"\S+://\S+", "", caption)  # a link's query is no question
    return bool(_ASKS.search(words)) and not _ASKS_TO_ADD.search(words)


def points_at_a_file(question: str) -> bool:
    return bool(_POINTS.search(question))
