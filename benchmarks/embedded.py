"""A newly typed interest, to its first lesson, on the real embedded models and with no network."""

import time

from benchmarks.lesson import fresh_school, until_cards
from syllabot.agent.models import load_models
from syllabot.models.profile import EMBEDDED_VERIFIER, EMBEDDED_WRITER
from syllabot.settings.models import ModelSettings

MODELS = {"writer": EMBEDDED_WRITER, "planner": EMBEDDED_WRITER, "verifier": EMBEDDED_VERIFIER}


async def measure(interest="Python"):
    """Loading the models is timed. Downloading them is not."""
    downloader = load_models(ModelSettings(**MODELS))
    await downloader.warm()
    await downloader.aclose()
    async with fresh_school(**MODELS, offline=True) as school:
        newcomer, started = school.person(), time.monotonic()
        await newcomer.send(f"/learn {interest}", wait=False)
        arrived, lessons = await until_cards(school.tutor, (await newcomer.learner()).id, 1)
    cards, exercises = lessons[0] if lessons else (0, 0)
    seconds = round(arrived - started, 1) if (cards, exercises) == (1, 3) else None
    return {"embedded_lesson_s": seconds, "cards": cards, "quizzes": exercises}
