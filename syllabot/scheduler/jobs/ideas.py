from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.idea_days import push_ideas
from syllabot.tutor.ideas import MAKE_IDEAS

JOBS = (MAKE_IDEAS,)
CHORES = (Chore(push_ideas, every=timedelta(minutes=1)),)
