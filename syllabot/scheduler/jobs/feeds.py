from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.own.polling import IMPORT_FEEDS, POLL_FEEDS, start_polling

JOBS = (POLL_FEEDS, IMPORT_FEEDS)
CHORES = (Chore(start_polling, every=timedelta(minutes=1)),)
