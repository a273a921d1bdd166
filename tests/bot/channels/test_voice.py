"""Voice notes in and voice messages out, through each platform's own library."""

import pytest

from tests.bot.channels.people import learner_on
from tests.fakes.providers_speech import voice_note


async def say(platform, person, folder):
    if platform == "telegram":
        person.user.send(file=("", voice_note()), kind="voice")
    elif platform == "discord":
        stored = person.server.env.backend.store_attachments(
            person.channel.id, [("voice-message.ogg", voice_note())]
        )
        stored[0] |= {"duration_secs": 2.0, "waveform": "AAAA"}
        await person.user.send_dm("", attachments=stored)
    else:
        (folder / "note.ogg").write_bytes(voice_note())
        await person.send(str(folder / "note.ogg"))


@pytest.mark.parametrize("platform", ["telegram", "discord", "terminal"])
async def test_a_course_is_asked_for_aloud_and_listened_to(platform, tutor, telegram, providers, tmp_path):
    async with learner_on(platform, tutor, telegram) as ada:
        await ada.send("/start")
        await ada.sees("What would you like to learn?")
        providers.speech.will_hear("Tides.")
        await say(platform, ada, tmp_path)
        assert "Tides" in await ada.sees("I heard:")
        await ada.sees("Question 1")
        await ada.send("UTC")
        await ada.sees("When should")
        await ada.press("08:00")
        await ada.press("Listen")
        shown = await ada.sees("🎧")
        if platform == "telegram":
            assert len(telegram.calls_to("sendVoice")) == 1
        elif platform == "discord":
            assert [file.filename for m in ada.messages() for file in m.attachments] == ["lesson.ogg"]
        else:
            assert "lesson.ogg" in shown
            assert (tutor.settings.home / "files" / "lesson.ogg").read_bytes().startswith(b"OggS")


@pytest.mark.parametrize(
    "refusal",
    [
        "VOICE_MESSAGES_FORBIDDEN",
        "user restricted receiving of voice note messages",
        "not enough rights to send voice notes to the chat",
    ],
)
async def test_telegram_is_sent_the_same_sound_once_or_as_a_file_where_voice_is_forbidden(
    tutor, telegram, refusal
):
    async with learner_on("telegram", tutor, telegram) as ada:
        await ada.send("/learn tides")
        await ada.sees("Question 1")
        for count in (1, 2, 3):
            ada.user.chat.voice_refusal = refusal if count == 1 else ""
            await ada.press("Listen")
            await ada.user.expect("🎧", count=count)
        assert len(telegram.calls_to("sendDocument")) == 1
        assert [type(call.arguments["voice"]) for call in telegram.calls_to("sendVoice")] == [
            tuple,
            tuple,
            str,
        ]


async def test_telegrams_audio_is_a_recording_and_a_large_one_needs_a_link(tutor, telegram):
    async with learner_on("telegram", tutor, telegram) as ada:
        ada.user.send(file=("talk.ogg", voice_note()), kind="audio")
        await ada.sees("I can transcribe it")
        ada.user.send(file=("talk.mp3", bytes(21 * 2**20)), kind="audio")
        await ada.sees("Send a link to the recording")
