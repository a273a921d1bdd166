from syllabot.tutor.daily.fresh_questions import WRITE_FRESH
from syllabot.tutor.study.reports import RECHECK, UNDO

JOBS = (RECHECK, UNDO, WRITE_FRESH)
