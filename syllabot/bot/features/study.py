"""Setting a group up to study together."""

import re
from datetime import time

from syllabot.bot.language import N_, _
from syllabot.bot.phrases.times import read_time
from syllabot.bot.replies import bold, code, lines, reply
from syllabot.bot.routes import Routes
from syllabot.bot.turn import Turn
from syllabot.storage.courses import enrolments_of
from syllabot.storage.learners import Learner
from syllabot.storage.sittings import SittingState
from syllabot.tutor.courses import order_now
from syllabot.tutor.making import begin_making
from syllabot.tutor.preferences import changing
from syllabot.tutor.rooms import subscribe

routes = Routes()

_SIGN_OF_A_TIME = re.compile(r"^at |\d\s*[ap]\.?m|\d:\d\d|\d\s*시", re.IGNORECASE)


@routes.command(
    "study",
    N_("Give this group a daily lesson"),
    takes="topic",
    in_private=False,
    in_groups=True,
    opens_room=True,
)
async def study(turn: Turn, text: str) -> None:
    tutor, room = turn.tutor, turn.learner
    interest, times = split_off_time(text)
    if len(times) > 1:
        question = _("Do you mean {early} or {late}? Send it again with one of those.")
        await turn.say(question.format(early=f"{times[0]:%H:%M}", late=f"{times[1]:%H:%M}"))
        return
    async with tutor.db.read() as session:
        current = next(iter(await enrolments_of(session, room.id)), None)
    if any(character.isalnum() for character in interest):
        enrolment = await subscribe(tutor, room.id, interest, times[0] if times else None)
    elif current and times:
        enrolment = current
        async with changing(tutor, room.id) as changed:
            changed.lesson_time = times[0]
    else:
        await turn.say(
            reply(_("Name a topic and an hour, like this:"), code(_("/study the immune system at 9am")))
        )
        return
    await _confirm(turn, enrolment.title)
    if current is None or current.id != enrolment.id:
        sitting = await order_now(tutor, room.id, room.address, enrolment.id)
        if sitting and sitting.state is SittingState.WANTED:
            await begin_making(tutor, sitting)


def split_off_time(text: str) -> tuple[str, tuple[time, ...]]:
    """`tides at 9` and `tides 9am` end in a time; `Apollo 13` does not."""
    words = text.split()
    for start in range(max(len(words) - 5, 0), len(words)):
        ending, head = " ".join(words[start:]), " ".join(words[:start])
        if (_SIGN_OF_A_TIME.search(ending) or head.endswith(",")) and (times := read_time(ending)):
            return head.rstrip(","), times
    return text, ()


async def _confirm(turn: Turn, topic: str) -> None:
    async with turn.tutor.db.read() as session:
        room = await session.get_one(Learner, turn.learner.id)
    hour = _("A new chapter arrives every day at {time}, {zone} time.")
    await turn.say(
        reply(
            lines(
                bold(_("This group is studying {topic}.").format(topic=topic)),
                hour.format(time=f"{room.lesson_time:%H:%M}", zone=room.zone),
            ),
            _("Anyone may answer the quiz. An admin can change the hour with /study at 9am, or /pause."),
        )
    )
