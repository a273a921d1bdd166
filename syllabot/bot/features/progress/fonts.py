"""The system's fonts, and which of them can draw a line of text."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from PIL import ImageFont, features


class _Family(NamedTuple):
    """Pillow looks for a file of each name in the system's font folders."""

    regular: str
    bold: str = ""  # if it has a file of its own
    faces: tuple[int, int] = (0, 0)  # the regular and the bold one, in a file that holds several


_MACOS = "/System/Library/Fonts"
_FAMILIES = (
    # Linux. Face 1 is the Korean one, which also has Japanese and Chinese.
    _Family("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc", (1, 1)),
    _Family("NotoSansCJK-VF.ttc", faces=(1, 1)),
    _Family("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    _Family("NanumGothic.ttf", "NanumGothicBold.ttf"),
    _Family("wqy-microhei.ttc"),
    _Family("wqy-zenhei.ttc"),
    # macOS
    _Family("Arial.ttf", "Arial Bold.ttf"),
    _Family("AppleSDGothicNeo.ttc", faces=(0, 6)),
    _Family(f"{_MACOS}/ヒラギノ角ゴシック W3.ttc", f"{_MACOS}/ヒラギノ角ゴシック W6.ttc"),
    _Family("Hiragino Sans GB.ttc", faces=(0, 2)),
    _Family("Arial Unicode.ttf"),
    # Windows
    _Family("arial.ttf", "arialbd.ttf"),
    _Family("malgun.ttf", "malgunbd.ttf"),
    _Family("YuGothR.ttc", "YuGothB.ttc"),
    _Family("msyh.ttc", "msyhbd.ttc"),
)
_BUILT_IN = _Family("")  # Pillow's own, which has little more than ASCII
# Hebrew, Arabic, and the scripts of South and South-East Asia. Not every Pillow can order and join them.
_NEEDS_SHAPING = re.compile(r"[\u0590-\u1cff\ufb1d-\ufdff\ufe70-\ufeff]")
_NO_SUCH_CHARACTER = "\U0010ffff"


class Fonts:
    """The fonts of one picture, since a loaded font serves one thread only."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[_Family, int, bool, ImageFont.Layout | None], ImageFont.FreeTypeFont] = {}
        self._has = cache(self._probe)

    def drawable(self, text: str, size: int, bold: bool) -> tuple[str, ImageFont.FreeTypeFont]:
        """The first font with all of the text's letters, and the text without the symbols that it lacks.

        If there is none, the text is empty, which is better than boxes or a wrong word.
        """
        for family in _installed():
            lacking = {character for character in set(text) if not self._has(family, character)}
            if not any(character.isalpha() for character in lacking):
                return "".join(c for c in text if c not in lacking).strip(), self._font(family, size, bold)
        return "", self._font(_BUILT_IN, size, bold)

    def _probe(self, family: _Family, character: str) -> bool:
        """Whether the family can draw the character."""
        if not character.isprintable() or _NEEDS_SHAPING.match(character):
            return False
        # Without shaping, which would draw a missing accent as a box beside a dotted circle.
        probe = self._font(family, 12, False, ImageFont.Layout.BASIC)
        box = bytes(probe.getmask(_NO_SUCH_CHARACTER))
        # With Raqm, a letter that the font lacks is put together from its base and its accents.
        spellings = (character, normalize("NFD", character)) if features.check("raqm") else (character,)
        return character == " " or any(
            all(bytes(probe.getmask(part)) != box for part in spelling) for spelling in spellings
        )

    def _font(
        self, family: _Family, size: int, bold: bool, layout: ImageFont.Layout | None = None
    ) -> ImageFont.FreeTypeFont:
        if (key := (family, size, bold, layout)) not in self._loaded:
            if family is _BUILT_IN:
                font = ImageFont.load_default(size)
                assert isinstance(font, ImageFont.FreeTypeFont)
            else:
                file = family.bold if bold else family.regular
                font = ImageFont.truetype(file, size, family.faces[bold], layout_engine=layout)
                with suppress(OSError):  # only a variable font has a weight to set
                    font.set_variation_by_axes([700 if bold else 400])
            self._loaded[key] = font
        return self._loaded[key]


@cache
def _installed() -> list[_Family]:
    """The families that this system has, with their files' paths."""
    found = []
    for regular, bold, faces in _FAMILIES:
        if path := _path(regular, faces[0]):
            bold_path = _path(bold or path, faces[1])
            found.append(_Family(path, bold_path or path, faces if bold_path else (faces[0], faces[0])))
    return [*found, _BUILT_IN]


def _path(name: str, face: int) -> str | None:
    try:
        return str(ImageFont.truetype(name, index=face).path)
    except OSError:
        return None
