"""All that a worker does: the jobs that it can be given, and the chores that it does by the clock."""

from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.daily.making import MAKE_LESSON
from syllabot.tutor.daily.tick import tick
from syllabot.tutor.idea_days import push_ideas
from syllabot.tutor.ideas import MAKE_IDEAS
from syllabot.tutor.improve.cycle import IMPROVE, start_cycles
from syllabot.tutor.operations.alerts import watch, watch_models
from syllabot.tutor.operations.pruning import prune
from syllabot.tutor.operations.telemetry import export_traces
from syllabot.tutor.own.polling import IMPORT_FEEDS, POLL_FEEDS, start_polling
from syllabot.tutor.people.forgetting import SCRUB, scrub_at_any_size, scrub_if_quick
from syllabot.tutor.questions.interrupted import HEARTBEAT, apologise_for_interrupted
from syllabot.tutor.study.fresh_questions import WRITE_FRESH
from syllabot.tutor.study.reports import RECHECK, UNDO

JOBS = (MAKE_LESSON, WRITE_FRESH, RECHECK, UNDO, MAKE_IDEAS, POLL_FEEDS, IMPORT_FEEDS, IMPROVE, SCRUB)

CHORES = (
    Chore(tick, timedelta(seconds=2)),
    Chore(apologise_for_interrupted, 2 * HEARTBEAT),
    Chore(push_ideas, timedelta(minutes=1)),
    Chore(start_polling, timedelta(minutes=1)),
    Chore(watch, timedelta(minutes=1)),
    Chore(export_traces, timedelta(minutes=1)),
    Chore(start_cycles, timedelta(minutes=5)),  # often enough to catch a lesson before its hour
    Chore(scrub_if_quick, timedelta(minutes=5)),
    Chore(prune, timedelta(hours=1)),
    Chore(watch_models, timedelta(hours=6)),
    Chore(scrub_at_any_size, timedelta(days=1)),
)
