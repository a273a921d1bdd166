from datetime import timedelta

from syllabot.tutor.context import Chore
from syllabot.tutor.operations.alerts import watch, watch_models
from syllabot.tutor.operations.pruning import prune
from syllabot.tutor.operations.telemetry import export_traces

CHORES = (
    Chore(watch, every=timedelta(minutes=1)),
    Chore(watch_models, every=timedelta(hours=6)),
    Chore(export_traces, every=timedelta(minutes=1)),
    Chore(prune, every=timedelta(hours=1)),
)
