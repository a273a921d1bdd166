"""Who may use the bot. It is closed until the owner claims it and invites others."""

import logging
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from syllabot.domain.accounts import Address, Learner, Platform, Role, Sender
from syllabot.storage import codes
from syllabot.storage.codes import Purpose
from syllabot.storage.learners import Account, LearnerRow, learner_behind, locked
from syllabot.storage.questions import Ask
from syllabot.tutor.context import Tutor
from syllabot.tutor.schedule.silence import wake

log = logging.getLogger(__name__)

CLAIM_LIFE = timedelta(days=1)
INVITE_LIFE = timedelta(days=7)
_SEEN_PRECISION = timedelta(minutes=10)  # spares most taps a write
_GRANTS = {Purpose.CLAIM: Role.OWNER, Purpose.INVITE: Role.MEMBER}


async def admit(tutor: Tutor, sender: Sender, address: Address, code: str | None = None) -> Learner | None:
    """The learner behind a private message, or None for a stranger, of whom nothing is stored."""
    async with tutor.db.read() as session:
        learner = await learner_behind(session, sender.platform, sender.user_id)
    standing = _standing_role(tutor, sender)
    has_access = learner is not None and learner.role is not Role.GUEST
    if learner and has_access and not code:
        promoted = standing is Role.OWNER and learner.role is not Role.OWNER
        if not promoted and (learner.chat_id or not address.chat_id):
            return (await _seen(tutor, learner)).record()
    if not (has_access or standing or code):
        return None
    async with tutor.db.write() as session:
        learner = await learner_behind(session, sender.platform, sender.user_id)
        # Someone who is already in must not use up an invitation meant for another.
        purposes = (Purpose.CLAIM,) if has_access else tuple(_GRANTS)
        redeemed = await codes.redeem(session, code, purposes, tutor.now()) if code else None
        roles = (standing, redeemed and _GRANTS[redeemed.purpose], learner and learner.role)
        role = next((role for role in (Role.OWNER, Role.MEMBER) if role in roles), None)
        if role is None:
            return None
        learner = learner or await _register(tutor, session, sender, address, role)
        if not learner.chat_id:
            learner.address = address
        learner.role = role
    return learner.record()


async def with_access(tutor: Tutor, sender: Sender) -> Learner | None:
    """The learner behind a message in a group, if they may use the bot on their own as well."""
    return await admit(tutor, sender, _no_private_chat(sender))


async def guest_behind(tutor: Tutor, sender: Sender) -> Learner | None:
    """Someone with no access, whose answers or questions in a group are stored."""
    asked = select(Ask.id).where(Ask.asker == sender.user_id, Ask.platform == sender.platform).limit(1)
    async with tutor.db.read() as session:
        known = await learner_behind(session, sender.platform, sender.user_id)
        if known or not await session.scalar(asked):
            return known.record() if known else None
    async with tutor.db.write() as session:
        known = await learner_behind(session, sender.platform, sender.user_id)
        return (known or await register_guest(tutor, session, sender)).record()


async def register_guest(tutor: Tutor, session: AsyncSession, sender: Sender) -> LearnerRow:
    return await _register(tutor, session, sender, _no_private_chat(sender), Role.GUEST)


async def _register(
    tutor: Tutor, session: AsyncSession, sender: Sender, address: Address, role: Role
) -> LearnerRow:
    now = tutor.now()
    learner = LearnerRow(
        name=sender.name, role=role, language=sender.language, joined_at=now, last_seen_at=now
    )
    learner.address = address
    if sender.zone:
        learner.zone, learner.zone_chosen = sender.zone, True
    session.add(learner)
    await session.flush()
    session.add(Account(platform=sender.platform, user_id=sender.user_id, learner_id=learner.id))
    return learner


async def demote_unlisted_owners(tutor: Tutor) -> None:
    """Where the settings name the owners, whoever is left out becomes a member."""
    if not tutor.settings.owners:
        return
    async with tutor.db.write() as session:
        theirs = (
            await session.execute(
                select(LearnerRow, Account).join(Account).where(LearnerRow.role == Role.OWNER)
            )
        ).all()
        listed = {owner for owner, account in theirs if _is_listed(tutor, account)}
        for owner in {owner for owner, _ in theirs} - listed:
            log.warning("Learner %d is not in SYLLABOT_OWNERS, and is now a member", owner.id)
            owner.role = Role.MEMBER
            await codes.revoke(session, Purpose.INVITE, owner.id)


async def claim_code(tutor: Tutor) -> str | None:
    """A fresh code that makes its sender the owner, unless the bot has one."""
    async with tutor.db.write() as session:
        await codes.revoke(session, Purpose.CLAIM, None)
        in_a_chat = select(LearnerRow.id).join(Account).where(Account.platform != Platform.TERMINAL)
        if tutor.settings.owners or await session.scalar(in_a_chat.where(LearnerRow.role == Role.OWNER)):
            return None
        return codes.issue(session, Purpose.CLAIM, None, tutor.now() + CLAIM_LIFE)


async def invitation(tutor: Tutor, owner_id: int | None = None) -> str:
    """A code that lets one person in. The console's are no owner's."""
    async with tutor.db.write() as session:
        return codes.issue(session, Purpose.INVITE, owner_id, tutor.now() + INVITE_LIFE)


def _no_private_chat(sender: Sender) -> Address:
    """Stands for the address of someone met only in a group, until they write in private."""
    return Address(platform=sender.platform, chat_id="")


def _standing_role(tutor: Tutor, sender: Sender) -> Role | None:
    if _is_listed(tutor, sender):
        return Role.OWNER
    return Role.MEMBER if tutor.settings.open_to_all else None


def _is_listed(tutor: Tutor, who: Sender | Account) -> bool:
    # Whoever has the terminal can read the data folder anyway.
    return who.platform is Platform.TERMINAL or f"{who.platform}:{who.user_id}" in tutor.settings.owners


async def _seen(tutor: Tutor, learner: LearnerRow) -> LearnerRow:
    if abs(tutor.now() - learner.last_seen_at) < _SEEN_PRECISION and not learner.dormant:
        return learner
    async with tutor.db.write() as session:
        learner = await locked(session, learner.id)
        learner.last_seen_at = tutor.now()
        await wake(session, learner, tutor.now())
    return learner


async def find_learner(tutor: Tutor, learner_id: int) -> Learner | None:
    async with tutor.db.read() as session:
        row = await session.get(LearnerRow, learner_id)
    return row.record() if row else None
