"""Telling the owners, once, about trouble that only they can mend."""

import logging
from datetime import timedelta

from syllabot.domain import notices
from syllabot.domain.schedule import DAY
from syllabot.models.backend import ModelUnavailable
from syllabot.storage import outbox
from syllabot.storage.alerts import raise_once
from syllabot.storage.learners import owners
from syllabot.tutor.context import Tutor
from syllabot.tutor.operations.health import health
from syllabot.tutor.operations.models import hosted_models_health

log = logging.getLogger(__name__)


async def watch(tutor: Tutor) -> None:
    async with tutor.db.read() as session:
        state = await health(session, tutor.settings, tutor.now())
    if state.cap_reached:
        await _alert(tutor, notices.CapAlert())
    for name in state.broken:
        await _alert_broken(tutor, name)
    if state.late_lessons:
        await _alert(tutor, notices.LessonsLate(count=state.late_lessons))


async def watch_models(tutor: Tutor) -> None:
    """Finds a dead key before a lesson does, and a retirement while there is time to choose."""
    for model in await hosted_models_health(tutor.settings):
        if isinstance(model.error, ModelUnavailable):
            await _alert_broken(tutor, model.name)
        elif model.retires_on and model.retires_soon(tutor.now().date()):
            retiring = notices.ModelRetiring(name=model.name, day=model.retires_on)
            await _alert(tutor, retiring, about=model.name, again_after=7 * DAY)


async def _alert_broken(tutor: Tutor, name: str) -> None:
    # A provider's models share a key, and so an alert.
    await _alert(tutor, notices.ServiceBroken(name=name), about=name.partition(":")[0])


async def _alert(
    tutor: Tutor, notice: notices.Notice, *, about: str = "", again_after: timedelta = DAY
) -> None:
    now, subject = tutor.now(), f"{notice.kind}:{about}"
    async with tutor.db.write() as session:
        if not await raise_once(session, subject, now, quiet_since=now - again_after):
            return
        for owner in await owners(session):
            key = f"alert:{subject}:{owner.id}:{now.isoformat()}"
            await outbox.post(session, owner.id, owner.address, notice, key=key, due_at=now, urgent=True)
    log.warning(
        "Alert: %s %s. `syllabot doctor` names the fix",
        notice.kind.replace("_", " "),
        notice.model_dump(mode="json") or "",
    )
