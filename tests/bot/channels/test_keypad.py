from syllabot.bot.channels.terminal.keypad import Keypad
from syllabot.bot.replies import button, reply


def test_a_chapters_button_has_the_chapters_number_until_a_newer_message_needs_it():
    keypad = Keypad()
    chapters = [button(str(number), "chapter", 7, number) for number in (1, 2, 3)]

    keypad.show("roadmap", reply("Tides", buttons=[[button("Level", "level?", 7)], chapters]))
    assert [keypad.find(typed, latest_only=False).button.label for typed in "1234"] == [*"123", "Level"]

    keypad.show("answer", reply("Searching", buttons=[[button("Cancel", "cancel", 9)]]))
    assert [(key.number, key.button.label) for row in keypad.rows for key in row] == [
        (1, "Cancel"),
        (2, "Level"),
    ]
