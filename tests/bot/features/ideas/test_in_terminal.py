from datetime import timedelta

from syllabot.cancelling import cancel_all
from tests.bot.channels.people import InTerminal


async def test_ideas_come_to_an_open_terminal_on_the_picked_day(tutor, clock):
    ada = InTerminal(tutor)
    for line in ("/ideas days", "Wed", "/help"):
        await ada.send(line)
    assert "Idea 1 of 3" not in "".join(ada.texts())
    clock.now += timedelta(days=2)
    await ada.send("/help")
    await cancel_all([ada.task])
    assert "".join(ada.texts()).count("Idea 1 of 3") == 1
