from syllabot.tutor.context import Chore
from syllabot.tutor.questions.interrupted import HEARTBEAT, apologise_for_interrupted

JOBS = ()
CHORES = (Chore(apologise_for_interrupted, every=2 * HEARTBEAT),)
