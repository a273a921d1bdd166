from syllabot.agent.improve.distil import usable_advice


def test_a_judges_remark_on_the_two_works_is_no_advice():
    said = ["Work 2 explains why ice floats, while Work 1 is vague.", "Work through one example."]
    assert usable_advice(said) == ("Work through one example.",)
