"""Telling an article from what sites serve in its place."""

import re

from syllabot.domain.source_faults import Fault

SHORTEST_TEXT = 200
# A wall is short. A long text that mentions cookies or captchas is an article about them.
_LONGEST_WALL = 1500
_LONGEST_NOTICE = 6000
_WALLS = {
    Fault.BOT_CHECK: (
        r"(verify(ing)?|confirm|prove|make sure)( that)? you('re| are) (a |not a )?(human|robot|bot)"
        r"|are you a (human|robot)|checking (if the site connection|your browser)|^just a moment"
        r"|unusual (traffic|activity) from your|complete the (captcha|security check)|cloudflare ray id"
        r"|pardon our interruption|로봇이 아닙니다|자동 ?입력 방지|사람인지 확인"
    ),
    Fault.COOKIE_WALL: (
        r"(we|our partners|this (web)?site) uses? cookies|accept (all )?cookies|^before you continue to"
        r"|manage (your )?(cookie|consent) (settings|preferences)|we value your privacy"
        r"|wir verwenden cookies|nous utilisons des cookies|쿠키를 사용합니다|쿠키 사용에 동의"
    ),
    Fault.LOGIN_WALL: (
        r"(subscribe|sign in|log ?in|register|sign up)( now)? to (continue|keep reading|read|view|unlock)"
        r"|is (only )?(available )?for (paid |paying )?(subscribers|members)|로그인이 필요|유료 ?회원 ?전용"
    ),
    Fault.NEEDS_SCRIPT: (
        r"(please|need to|must) (enable|turn on) javascript|javascript is (disabled|required|not available)"
        r"|자바스크립트를 (활성화|켜)"
    ),
    Fault.ERROR_PAGE: (
        r"^\W*(error )?(40[0-4]|410|50[0-4])\W*( error)?\W*"
        r"($|[-|:]|not found|forbidden|bad |service|internal)"
        r"|^(page not found|not found|access denied|internal server error|service unavailable)\W*($|[-|])"
        r"|page (that )?you(\W?re| are| were)? (looking for|requested)"
        r"|(can.?t|couldn.t|cannot) find th\w+ page"
        r"|this (page|article) (does ?n.t exist|is no longer available|could not be found)"
        r"|down for maintenance|this domain (is|may be) for sale|페이지를 찾을 수 없|존재하지 않는 페이지"
    ),
}


def block_page_fault(title: str, text: str) -> Fault | None:
    """Why a page is not an article, or None if it is one."""
    if len(text) >= _LONGEST_NOTICE:
        return None
    shown = f"{title}\n{text}".replace("’", "'").lower()
    for fault, pattern in _WALLS.items():
        signs = list(re.finditer(pattern, shown[:_LONGEST_NOTICE], re.MULTILINE))
        # Consent notices do run long, but then they open with the request and repeat it.
        insistent = len(signs) > 2 and signs[0].start() < len(title) + 100
        if insistent or (signs and len(text) < _LONGEST_WALL and not _is_aside(signs[0].start(), len(shown))):
            return fault
    return Fault.EMPTY if len(text) < SHORTEST_TEXT else None


def _is_aside(position: int, length: int) -> bool:
    """A notice that comes only after some real paragraphs is a footer."""
    return position > max(3 * SHORTEST_TEXT, length // 2)
