from syllabot.tutor.reports import RECHECK, UNDO

JOBS = (RECHECK, UNDO)
