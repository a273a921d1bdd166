from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.daily.making import MAKE_LESSON
from syllabot.tutor.daily.tick import tick

JOBS = (MAKE_LESSON,)
CHORES = (Chore(tick, every=timedelta(seconds=2)),)
