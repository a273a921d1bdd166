from syllabot.domain.calendar import DAY
from syllabot.tutor.context import Chore
from syllabot.tutor.forgetting import finish_erasures

CHORES = (Chore(finish_erasures, every=DAY),)
