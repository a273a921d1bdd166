from syllabot.tutor.study.reports import RECHECK, UNDO

JOBS = (RECHECK, UNDO)
