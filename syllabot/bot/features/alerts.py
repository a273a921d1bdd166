"""What the owner is told when the service needs them."""

from syllabot.bot.language import N_, _, ngettext
from syllabot.bot.replies import Reply, bold, code, reply
from syllabot.bot.routes import Routes
from syllabot.storage.learners import Learner
from syllabot.tutor.context import Tutor

routes = Routes()

_NEWS = {
    "judge_unfit": N_(
        "The judge {subject} failed its calibration, so it will crown nothing. Lessons go on as usual. "
        "For self-improvement, name a stronger model in SYLLABOT_JUDGES."
    ),
    "disputed": N_(
        "My judges cannot agree on {subject}. The champion stays until you decide in syllabot skills."
    ),
    "unsettled": N_(
        "The champion for {subject} keeps changing, even after two restarts. See syllabot skills."
    ),
    "retired": N_("Fewer drafts passed the verifier after I learned this, so I have retired it: {subject}"),
}


@routes.notice("cap_reached")
async def cap_reached(_tutor: Tutor, _owner: Learner) -> Reply:
    return reply(
        bold(_("Today's spending cap is reached.")),
        _(
            "Work that needs a model is being turned down until midnight UTC. To allow more, raise "
            "SYLLABOT_DAILY_BUDGET_USD, or SYLLABOT_DAILY_BUDGET_TOKENS for a model with no price."
        ),
    )


@routes.notice("service_broken")
async def service_broken(_tutor: Tutor, _owner: Learner, name: str) -> Reply:
    return _with_doctor(_("{name} has stopped working.").format(name=name))


@routes.notice("lessons_late")
async def lessons_late(_tutor: Tutor, _owner: Learner, count: int) -> Reply:
    return _with_doctor(
        ngettext("{count} lesson is late.", "{count} lessons are late.", count).format(count=count)
    )


@routes.notice("model_retiring")
async def model_retiring(_tutor: Tutor, _owner: Learner, name: str, day: str) -> Reply:
    return _with_doctor(_("{name} will be withdrawn on {day}.").format(name=name, day=day))


@routes.notice("improve")
async def self_improvement(_tutor: Tutor, _owner: Learner, news: str, subject: str) -> Reply:
    return reply(_(_NEWS[news]).format(subject=subject))


def _with_doctor(trouble: str) -> Reply:
    return reply(
        bold(trouble), [_("For the cause and the fix, run this on the server:"), " ", code("syllabot doctor")]
    )
