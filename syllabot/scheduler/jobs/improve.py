from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.improve.cycle import IMPROVE, start_cycles

JOBS = (IMPROVE,)
# Often enough to catch a lesson between its making and its hour.
CHORES = (Chore(start_cycles, timedelta(minutes=5)),)
