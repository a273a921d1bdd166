import re

import pytest

from syllabot.domain.accounts import Role
from syllabot.platforms import Platform
from syllabot.tutor.accounts.access import claim_code, demote_unlisted_owners


@pytest.fixture
def overrides():
    return {"open_to_all": False}


def code_of(message):
    return re.search(r"\w{4}-\w{4}-\w{4}", message.text)[0]


async def owner_of(school):
    owner = school.person("Olive")
    await owner.send(f"/start {await claim_code(school.tutor)}")
    return owner


async def test_a_stranger_gets_one_line_and_costs_nothing(school, providers):
    eve = school.person("Eve", language="ko")
    for text in ("/start", "/learn tides", "what are tides?"):
        await eve.send(text)
    assert [message.text[:5] for message in eve.messages] == ["죄송해요,"]
    assert not providers.calls and await eve.learner() is None


async def test_the_claim_code_works_once(school):
    stale, code = await claim_code(school.tutor), await claim_code(school.tutor)
    olive, eve = school.person("Olive"), school.person("Eve")
    assert "out of date" in (await eve.send(stale))[0].text
    assert "What would you like to learn?" in (await olive.send(f" {code.lower()} "))[0].text
    assert "out of date" in (await eve.send(code))[0].text
    assert (await olive.learner()).role is Role.OWNER
    assert await claim_code(school.tutor) is None


@pytest.mark.parametrize("overrides", [{"open_to_all": False, "owners": "telegram:77"}])
async def test_owners_can_be_named_in_the_settings(school):
    assert await claim_code(school.tutor) is None
    assert "one person in" in (await school.person(user_id="77").send("/invite"))[0].text
    assert "private" in (await school.person(user_id="77", platform=Platform.DISCORD).send("/invite"))[0].text


async def test_an_invitation_lets_one_person_in_for_a_week(school):
    owner = await owner_of(school)
    first, second = [code_of((await owner.send("/invite"))[0]) for _ in range(2)]
    ada, bo = school.person("Ada"), school.person("Bo")
    await ada.send(first)
    assert "Only the owner" in (await ada.send("/invite"))[0].text
    assert "out of date" in (await bo.send(first))[0].text
    await school.wait(days=8)
    assert "out of date" in (await bo.send(second))[0].text


async def test_a_code_among_words_is_taken_as_a_code_and_never_as_a_question(school, providers):
    owner, ada = await owner_of(school), school.person("Ada")
    invitation, link = [(await owner.send(command))[0].text for command in ("/invite", "/link")]
    assert "What would you like to learn?" in (await ada.send(invitation))[0].text
    member = school.person("Olive", platform=Platform.DISCORD)
    await member.send(f"my code is {code_of((await owner.send('/invite'))[0]).lower()}, thanks")
    assert "Olive" in (await member.send(link))[0].text and member.last.buttons
    assert not providers.calls
    await owner.send("/new")
    await owner.send("What does what-they-were mean?")
    assert providers.calls


async def test_a_link_brings_a_new_account_in_and_lets_lessons_follow(school):
    telegram = await owner_of(school)
    await telegram.send("/learn tides")
    code = code_of((await telegram.send("/link"))[0])
    assert "out of date" in (await school.person("Eve").send(f"/link {code}"))[0].text

    discord = school.person(platform=Platform.DISCORD)
    assert "arrive in Telegram" in (await discord.send(f"/link {code}"))[0].text
    await discord.press("Send them here")
    await school.wait(days=1)
    assert (len(telegram.lessons), len(discord.lessons)) == (1, 1)


@pytest.mark.parametrize("overrides", [{}])
async def test_a_link_keeps_the_progress_of_both_accounts(school):
    telegram, discord = (
        await school.student("tides"),
        await school.student("tides", platform=Platform.DISCORD),
    )
    await discord.take_quiz()
    await discord.send("/learn chess")
    await telegram.press("A")

    late = code_of((await telegram.send("/link"))[0])
    await school.wait(minutes=11)
    assert "out of date" in (await discord.send(f"/link {late}"))[0].text
    await discord.send(code_of((await telegram.send("/link"))[0]))
    assert "joined" in (await discord.press("That is me")).text

    assert (await telegram.learner()).id == (await discord.learner()).id
    topics = (await telegram.send("/topics"))[0].text
    assert "Chapter 2 of" in topics and topics.count("Foundations of chess") == 1
    assert "Question 3 of 5" in (await telegram.press("A", telegram.quiz)).text
    assert "Question 2 of 5" in (await discord.press("A", discord.quiz)).text


@pytest.mark.parametrize("overrides", [{"open_to_all": False, "owners": "telegram:77,telegram:78"}])
async def test_an_owner_taken_off_the_list_becomes_a_member_and_their_invitations_lapse(school):
    staying, leaving = school.person(user_id="77"), school.person(user_id="78")
    kept, lapsed = [code_of((await owner.send("/invite"))[0]) for owner in (staying, leaving)]

    school.tutor.settings = school.tutor.settings.model_copy(update={"owners": ("telegram:77",)})
    await demote_unlisted_owners(school.tutor)

    assert [(await one.learner()).role for one in (staying, leaving)] == [Role.OWNER, Role.MEMBER]
    assert "out of date" in (await school.person().send(lapsed))[0].text
    assert "What would you like to learn?" in (await school.person().send(kept))[0].text
