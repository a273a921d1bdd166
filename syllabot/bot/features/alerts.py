"""What the owner is told when the service needs them."""

from syllabot.bot.language import N_, _, ngettext
from syllabot.bot.replies import Reply, bold, code, reply
from syllabot.bot.routes import Routes
from syllabot.domain import notices
from syllabot.domain.accounts import Learner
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


@routes.notice(notices.CapAlert)
async def cap_reached(_tutor: Tutor, _owner: Learner, _notice: notices.CapAlert) -> Reply:
    return reply(
        bold(_("Today's spending cap is reached.")),
        _(
            "Work that needs a model is being turned down until midnight UTC. To allow more, raise "
            "SYLLABOT_DAILY_BUDGET_USD, or SYLLABOT_DAILY_BUDGET_TOKENS for a model with no price."
        ),
    )


@routes.notice(notices.ServiceBroken)
async def service_broken(_tutor: Tutor, _owner: Learner, notice: notices.ServiceBroken) -> Reply:
    return _with_doctor(_("{name} has stopped working.").format(name=notice.name))


@routes.notice(notices.LessonsLate)
async def lessons_late(_tutor: Tutor, _owner: Learner, notice: notices.LessonsLate) -> Reply:
    return _with_doctor(
        ngettext("{count} lesson is late.", "{count} lessons are late.", notice.count).format(
            count=notice.count
        )
    )


@routes.notice(notices.ModelRetiring)
async def model_retiring(_tutor: Tutor, _owner: Learner, notice: notices.ModelRetiring) -> Reply:
    return _with_doctor(_("{name} will be withdrawn on {day}.").format(name=notice.name, day=notice.day))


@routes.notice(notices.ImprovementNews)
async def self_improvement(_tutor: Tutor, _owner: Learner, notice: notices.ImprovementNews) -> Reply:
    return reply(_(_NEWS[notice.news]).format(subject=notice.subject))


def _with_doctor(trouble: str) -> Reply:
    return reply(
        bold(trouble), [_("For the cause and the fix, run this on the server:"), " ", code("syllabot doctor")]
    )
