from syllabot.cli.commands.runs import _detail_lines


def test_a_runs_verdicts_are_listed_in_words_and_empty_details_left_out():
    verdicts = [{"text": "Tides turn.", "accepted": True, "reason": ""}, {"text": "No.", "accepted": False}]

    assert _detail_lines("verdicts", verdicts) == [
        "verdicts:",
        "  - text: Tides turn.; accepted: True",
        "  - text: No.; accepted: False",
    ]
    assert _detail_lines("used", {"cards": [], "quizzes": []}) == []
