from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.making import MAKE_LESSON
from syllabot.tutor.tick import tick

JOBS = (MAKE_LESSON,)
CHORES = (Chore(tick, every=timedelta(seconds=2)),)
