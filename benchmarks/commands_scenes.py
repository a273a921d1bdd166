"""Buttons that no command leads to by itself. Each scene brings some about, and checks that they did their work."""

from sqlalchemy import update

from syllabot.domain.mastery import Standing
from syllabot.storage.courses import enrolments_of
from syllabot.storage.lessons import ExerciseRow
from syllabot.storage.sources import UserSourceRow
from syllabot.tutor.courses.roadmap import skip
from tests.bot.features.exercises.samples import CHOICE, GAP, TEXT, quiz_of
from tests.bot.features.questions.lessons import BUS
from tests.fakes.figures import png
from tests.fakes.web import stories
from tests.fakes.web_books import sphinx_site
from tests.uploads import notes_on, send_file

_BOOK = ("waves", "currents", "storms", "reefs", "ice", "salt", "whales", "ships", "ports")
_STEPS = [
    {
        "ask": ask,
        "kind": "number",
        "program": "",
        "working": f"{sum_} = {answer}",
        "answer": answer,
        "hint": "",
    }
    for ask, sum_, answer in (
        ("How likely is the bus to be on time?", "1 - 0.3", "0.7"),
        ("And the train?", "1 - 0.4", "0.6"),
        ("So how likely are both to be on time?", "0.7 × 0.6", "0.42"),
    )
]


class Scenes:
    """They are played by the first learner, who must be reading English and typing their answers."""

    def __init__(self, school, meter, person):
        self._school, self._meter, self._person = school, meter, person

    async def play(self):
        for scene in (
            self._practise_a_chapter,
            self._try_once_more,
            self._dispute_marks,
            self._work_in_steps,
            self._say_what_was_meant,
            self._send_a_photo,
            self._read_a_page_again,
            self._take_a_book,
            self._begin_and_reopen_a_course,
            self._run_out_of_material,
        ):
            await scene()
            await self._school.settle()
            self._school.providers.reset()

    async def _practise_a_chapter(self):
        async with self._school.tutor.db.write() as session:
            # With no history, the first lesson's own exercises all wait in its quiz.
            session.add(ExerciseRow(lesson_id=1, body=CHOICE))
        oldest = (await self._courses())[0]
        (page,) = await self._person.send("/settings")
        await self._person.tap(f"chapter:{oldest.id}:0", page)
        await self._press("drillon", page, shows="Practice\n")

    async def _try_once_more(self):
        await self._open_quiz(CHOICE)
        await self._press("again", await self._person.choose(right=False), shows="Once more")

    async def _dispute_marks(self):
        await self._open_quiz(GAP, TEXT)
        await self._person.send("attraction")
        self._school.providers.script({"verdict": "right", "feedback": ""}, when="Marked")
        await self._press("appeal", shows="✅")
        await self._person.send("arguably they are in a line")
        await self._press("hadit", shows="You got 2 of 2")

    async def _work_in_steps(self):
        await self._open_quiz(BUS)
        self._school.providers.always({"problem": "", "steps": _STEPS}, when="Solution")
        await self._person.send("help me with this")
        await self._press("step", shows="Step 2 of 3")
        await self._person.send("stop here")

    async def _say_what_was_meant(self):
        harder = {"action": "level", "level": "harder", "course": ""}
        self._school.providers.script({"requests": [harder]}, when="Requests")
        await self._person.send("harder, all of it")
        await self._press("meant", shows="will be at level")

    async def _send_a_photo(self):
        page = {"title": "Glaciers", "text": notes_on("glaciers", 2).decode(), "kind": "page"}
        self._school.providers.script(page, when="PhotoText")
        await send_file(self._person, "page.png", png())
        await self._press("photo", label="Add to my sources", shows="Added: Glaciers")

    async def _read_a_page_again(self):
        page = self._school.web.page("/eddies", stories("eddies", 1)[0])
        await self._person.send(page)
        details = self._person.last
        source_id = int(details.action("own_ask").split(":")[1])
        async with self._school.tutor.db.write() as session:  # as an upgrade from 0.1.0 leaves it
            await session.execute(update(UserSourceRow).filter_by(id=source_id).values(is_outdated=True))
        await self._person.tap(f"own:{source_id}", details)
        for verb, shows in (("own_old", "Eddies"), ("own_new", "The new reading is in use")):
            await self._press("own_again", shows="Nothing has changed yet")
            await self._press(verb, shows=shows)

    async def _take_a_book(self):
        await self._person.send(sphinx_site(self._school.web, _BOOK)[1])
        await self._press("book")
        await self._school.send_outbox()
        await self._press("book_stop", shows="up to 500 pages")
        await self._press("book_page", shows="Added: Currents")

    async def _begin_and_reopen_a_course(self):
        self._school.conversation.scripted = False  # or the first lesson would not wait for answers
        await self._person.send("/learn origami", wait=False)
        self._school.conversation.scripted = True
        await self._school.send_outbox()
        lessons = len(self._person.lessons)
        await self._press("unsaid")
        await self._school.settle()
        assert len(self._person.lessons) == lessons + 1
        await self._pick_a_card()
        course = (await self._courses())[-1]
        for one in course.course.chapters:
            await skip(self._school.tutor, 1, course.id, one.id, Standing.UNMET)
        await self._school.settle()
        await self._press("reopen")
        assert not (await self._courses())[-1].finished

    async def _pick_a_card(self):
        """With the buttons of a lesson in print, as the terminal shows it."""
        cards = self._person.cards
        save = next(one for row in cards.reply.in_print.buttons for one in row if one.label == "Save")
        await self._tap(save.action, cards, shows="Which part of the lesson?")
        await self._press("thiscard", shows="Saved.")

    async def _run_out_of_material(self):
        web = self._school.web
        usual, web.find = web.find, lambda _service, _query: stories("drains", 5)
        await self._person.send("/learn zorblax")
        web.find = usual
        await self._press("material", shows="Send me a file or a link")

    async def _courses(self):
        async with self._school.tutor.db.read() as session:
            return await enrolments_of(session, 1)

    async def _open_quiz(self, *exercises):
        await self._person.send("/settings")
        await self._person.tap(f"quiz:{await quiz_of(self._school.tutor, 1, *exercises)}", self._person.last)

    async def _press(self, verb, message=None, *, label=None, shows=""):
        """Time a button of `message`, or of the last one."""
        message = message or self._person.last
        action = message.buttons[label] if label else message.action(verb)
        assert action and action.partition(":")[0] == verb, (verb, message.text, message.buttons)
        await self._tap(action, message, shows)

    async def _tap(self, action, message, shows):
        """Jobs are left waiting. `shows` must then be in the tapped message or in the last one."""
        asides = len(self._person.private_replies)
        await self._meter.record(action.partition(":")[0], self._person.tap(action, message, wait=False))
        assert not any("no longer works" in aside for aside in self._person.private_replies[asides:]), action
        assert shows in message.text or shows in self._person.last.text, (action, self._person.last.text)
