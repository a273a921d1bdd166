import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from syllabot.models.replies import BadReply, parse, parse_so_far, without_reasoning

quick = settings(derandomize=True, max_examples=40, deadline=None)
texts = st.lists(
    st.sampled_from(["a", "한", " ", "\n", '"', "\\", "{", "}", "```", "<think>", "</think>"])
).map("".join)
wrappers = st.sampled_from(
    [
        "%s",
        "```json\n%s\n```",
        "Here it is: %s Enjoy!",
        "<think>{x}</think>%s",
        "Hmm, {x}?\n</think>\n\n%s",
        "[THINK]{[/THINK]%s",
    ]
)


class Note(BaseModel):
    text: str
    numbers: list[int]


@quick
@given(texts, st.lists(st.integers(-999, 999), max_size=3), wrappers)
def test_any_wrapping_gives_the_same_object_and_no_prefix_shows_an_unfinished_value(text, numbers, wrapper):
    reply = wrapper % json.dumps({"text": text, "numbers": numbers})
    assert parse(reply, Note) == Note(text=text, numbers=numbers)
    for end in range(len(reply)):
        so_far = parse_so_far(reply[:end])
        assert so_far.get("text", text) == text
        assert (shown := so_far.get("numbers", [])) == numbers[: len(shown)]


def test_no_prefix_of_a_reply_shows_its_reasoning():
    reply = " <Thinking>secret</Thinking> <think>more</think>Models wrap it in <think> and </think> tags."
    final = "Models wrap it in <think> and </think> tags."
    assert without_reasoning(reply) == final
    assert all(final.startswith(without_reasoning(reply[:end])) for end in range(len(reply)))


@pytest.mark.parametrize(
    "reply",
    ["", '{"text": "a", "numbers": ["1"]}', '{"text": "a", "numbers": []} {"text": "b", "numbers": []}'],
)
def test_doubtful_replies_are_refused(reply):
    with pytest.raises(BadReply):
        parse(reply, Note)


def test_null_characters_never_reach_storage():
    assert parse(r'{"text": "a\u0000b \\u0000", "numbers": []}', Note).text == r"ab \u0000"


class Said(BaseModel):
    text: str


TEX = [
    r"$2^{\textrm{nd}}$-order",
    r"$\frac{a}{\beta} \times \theta \to \nabla f \neq \nu$",
    r"Since $\left(\rho\right) \ne \alpha$, $\underline{x} \in \mathbb{R}$.",
]


@pytest.mark.parametrize("tex", TEX)
def test_tex_is_read_whether_or_not_its_backslashes_are_escaped(tex):
    for reply in (f'{{"text": "{tex}"}}', json.dumps({"text": tex})):
        assert parse(reply, Said).text == parse_so_far(reply)["text"] == tex


@pytest.mark.parametrize(
    "text",
    [
        "$$\ny = f(u)\nu = 3\n$$",
        "$$\ne^x \\\\\nx = é\n$$",
        "It costs $5\nand $6.",
        "if x:\n\text = 1\n\to = 2",
        "echo $a\necho $b",
    ],
)
def test_line_breaks_and_tabs_stay_what_they_are(text):
    assert parse(json.dumps({"text": text}), Said).text == text
