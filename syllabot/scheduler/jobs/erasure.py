from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.people.forgetting import SCRUB, scrub_at_any_size, scrub_if_quick

JOBS = (SCRUB,)
CHORES = (
    Chore(scrub_if_quick, every=timedelta(minutes=5)),
    Chore(scrub_at_any_size, every=timedelta(days=1)),
)
