"""Each statement gets the check that fits it. Both models here pass all that they are asked, unless told not to."""

import pytest

from syllabot.agent.verify.choose import open_verifier
from syllabot.agent.verify.contract import KeyedQuestion, Statement, example_of
from syllabot.agent.verify.embedded import EmbeddedVerifier
from syllabot.domain.articles import Receipt
from syllabot.domain.lessons import ExampleKind
from syllabot.models.entailment import Relation
from syllabot.run import Run
from syllabot.settings import Settings
from syllabot.text.blocks import code_block
from tests.fakes.providers import VERIFIER

SOURCED, COMPUTED, ILLUSTRATION = Receipt
CHANCE = (
    "Probability\n\nTo find the chance that two independent events both happen, multiply their chances. "
    "The test finds the disease with probability 0.98."
)
RUST = 'let s1 = String::from("hello");\nif true {\n    println!("{s1}, world!");\n}'
BOOK = f"Names\n\nA name refers to a value.\n\n{code_block(RUST, 'rust')}\n\n{code_block('print(total)', 'python')}"


class Lenient:
    """An entailment model for which a text follows if it has few new words, and clashes if it says "never"."""

    hub_id = "lenient"

    async def is_multilingual(self):
        return True

    async def relations(self, pairs):
        return [
            Relation(len(set(said.lower().split()) - set(source.lower().split())) < 2, "never" in said)
            for source, said in pairs
        ]


@pytest.fixture
async def chat(providers):
    opened = open_verifier(VERIFIER, Settings(**providers.settings()))
    yield opened
    await opened.aclose()


@pytest.fixture
def embedded():
    return EmbeddedVerifier(Lenient(), Lenient())


@pytest.fixture(params=["chat", "embedded"])
def verifier(request, chat, embedded):
    return chat if request.param == "chat" else embedded


async def check(verifier, text, receipt=ILLUSTRATION, evidence=CHANCE, **more):
    [verdict] = await verifier.check_claims(
        Run(), [Statement(text=text, evidence=evidence, receipt=receipt, **more)]
    )
    return verdict


async def run_example(verifier, code, text="", language="python", **more):
    return await check(verifier, text, COMPUTED, BOOK, code=code, language=language, **more)


@pytest.mark.parametrize("label", Receipt)
async def test_a_calculation_with_new_numbers_is_kept_and_a_wrong_one_fails_under_any_label(verifier, label):
    case = "Suppose rain has chance 0.3 and a late bus 0.5. Both happen with chance 0.3 × 0.5 = {}."
    right, wrong = [await check(verifier, case.format(result), label) for result in (0.15, 0.8)]
    assert (right.accepted, right.receipt, right.kind) == (True, COMPUTED, ExampleKind.WORKING)
    assert (wrong.accepted, wrong.reason) == (False, "its sum is wrong: 0.3 × 0.5 is 0.15, not 0.8")


async def test_a_percentage_stands_for_the_sources_decimal(verifier):
    claim = "The test finds the disease with probability {}."
    assert (await check(verifier, claim.format("98%"), SOURCED)).accepted
    assert not (await check(verifier, claim.format("89%"), SOURCED)).accepted


async def test_an_analogy_is_kept_as_an_illustration(verifier):
    verdict = await check(verifier, "Think of it as two gates in a row: you must get through both.")
    assert (verdict.accepted, verdict.receipt) == (True, ILLUSTRATION)


@pytest.mark.parametrize("label", Receipt)
@pytest.mark.parametrize(
    "text",
    [
        "For example, the rule was first printed in 1657.",
        "For example, Denmark tests 400 people a day.",
        "In a week, Denmark tests 400 × 7 = 2800 people.",
        "Suppose you want more. Read https://shop.example/book",
    ],
)
async def test_a_fact_dressed_as_an_illustration_fails(verifier, label, text):
    assert not (await check(verifier, text, label)).accepted


@pytest.mark.parametrize(
    "text",
    [
        "For example, rats carry the disease.",
        "For example, a flea carried it from rats to people.",
        "For example, a rat can carry the disease.",
        "For example, a patient waits 14 days.",
        "Suppose you toss a coin. Gamblers founded modern insurance.",
        "Suppose you toss 2 coins, so the chance is 0.4.",
        "Suppose you toss 2 coins. Now you have 3.",
        "Imagine Pascal tossing a coin.",
        "Think of it as two events that never both happen.",
    ],
)
async def test_the_embedded_verifier_leaves_out_what_it_cannot_tell_from_a_fact(embedded, text):
    assert not (await check(embedded, text)).accepted


async def test_a_step_may_go_on_with_the_case_before_it(verifier):
    step = "Both happen with chance 0.3 × 0.5 = 0.15."
    assert (await check(verifier, step, SOURCED, context="Suppose the chances are 0.3 and 0.5.")).accepted
    assert not (await check(verifier, step, SOURCED)).accepted


async def test_a_learners_wrong_sum_may_be_pointed_out_but_not_agreed_with(verifier):
    theirs = {"learner_text": "I got 0.3 × 0.5 = 0.8. Is that right?", "evidence": ""}
    assert (await check(verifier, "You got 0.3 × 0.5 = 0.8, but 0.3 × 0.5 = 0.15.", **theirs)).accepted
    assert not (await check(verifier, "Right: 0.3 × 0.5 = 0.8.", **theirs)).accepted


async def test_a_program_is_shown_with_what_it_printed(verifier):
    statement = Statement(
        text="This program prints 5.",
        evidence=BOOK,
        code="price = 4\nprint(price + 1)  # 5",
        language="python",
    )
    [verdict] = await verifier.check_claims(Run(), [statement])
    example = example_of(statement, verdict)
    assert (verdict.receipt, example.kind, example.output) == (COMPUTED, ExampleKind.PROGRAM, "5")


async def test_a_session_loses_the_outputs_that_it_claimed(verifier):
    verdict = await run_example(verifier, ">>> 7 / 2\n3\n>>> if True:\n...     'a'\n...\n'b'", language="")
    assert (verdict.code, verdict.output) == (">>> 7 / 2\n>>> if True:\n...     'a'", "3.5\n'a'")


@pytest.mark.parametrize(
    ("code", "text", "reason"),
    [
        ("print(4 + 1)", "This program prints 4.", "its program does not print 4, but 5"),
        ("print(7 / 2)  # Output: 3", "", "its program does not print 3, but 3.5"),
        ("print(price)", "", "its program raises NameError: name 'price' is not defined"),
        ("while True: pass", "", "its program does not finish"),
        ("for n in range(500): print(n)", "", "its program prints too much"),
        (
            "",
            f"Suppose you run this.\n\n{code_block('print(1 / 0)', 'python')}",
            "its code is not the source's own",
        ),
    ],
)
async def test_a_program_that_does_not_do_what_is_said_fails(verifier, code, text, reason):
    verdict = await run_example(verifier, code, text)
    assert not verdict.accepted
    assert verdict.reason.startswith(reason)


async def test_an_error_that_the_text_announces_is_the_output(verifier):
    verdict = await run_example(verifier, "1 / 0", "This program raises a `ZeroDivisionError`.")
    assert verdict.output.endswith("ZeroDivisionError: division by zero")


async def test_output_that_would_differ_for_the_learner_is_not_shown(verifier):
    verdict = await run_example(verifier, "import random\nprint(random.random())")
    assert (verdict.accepted, verdict.kind, verdict.output) == (True, ExampleKind.ILLUSTRATION, "")


@pytest.mark.parametrize(("code", "language"), [(RUST, "rust"), ("print(total)", "python")])
async def test_the_sources_code_is_quoted_where_it_cannot_run(verifier, providers, code, language):
    verdict = await run_example(verifier, code, language=language)
    assert (verdict.accepted, verdict.kind, verdict.output) == (True, ExampleKind.QUOTED, "")
    assert not providers.calls


@pytest.mark.parametrize(
    ("code", "language"), [(RUST.replace("hello", "hi"), "rust"), ("import numpy", "python")]
)
async def test_other_code_that_cannot_run_needs_a_model_that_can_read_it(
    chat, embedded, providers, code, language
):
    verdict = await run_example(chat, code, language=language)
    assert (verdict.accepted, verdict.kind) == (True, ExampleKind.ILLUSTRATION)
    assert "Code, not run:" in providers.calls[0].user
    assert not (await run_example(embedded, code, language=language)).accepted


async def test_all_kinds_go_in_one_call_which_shows_code_by_its_lines(chat, providers):
    statements = [
        Statement(text="A name refers to a value.", evidence=BOOK),
        Statement(
            text="Think of it as an invented label.", evidence=BOOK, receipt=ILLUSTRATION, learner_text="Why?"
        ),
        Statement(text="Try it.", evidence=BOOK, code="if 1:\n    print('''a\n4. b''')", language="python"),
    ]
    verdicts = await chat.check_claims(Run(), statements)
    assert [verdict.accepted for verdict in verdicts] == [True, False, True]
    [call] = providers.calls
    assert call.user.startswith("The learner wrote this, which is no source:\n<data>\nWhy?\n</data>")
    assert call.user.endswith(
        "1. A name refers to a value.\n2. (example) Think of it as an invented label.\n3. (example) Try it.\n"
        "   Code:\n   | if 1:\n   |     print('''a\n   | 4. b''')\n   Prints:\n   | a\n   | 4. b\n</data>"
    )


async def key_verdict(verifier, question, options, answer=0, receipt=COMPUTED, **more):
    keyed = KeyedQuestion(
        question=question, options=options, answer=answer, evidence=CHANCE, receipt=receipt, **more
    )
    return (await verifier.check_keys(Run(), [keyed]))[0]


@pytest.mark.parametrize("label", Receipt)
@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("a = 2\nb = a\na = 7\nprint(b)", ("2", "7", "9", "a")),
        ("print('1')\nprint(True)", ("1, then True", "'1', then True", "1, then true")),
        ("print('a' + 1)", ("A TypeError", "a1", "`b`")),
    ],
)
async def test_what_a_program_prints_is_settled_by_running_it(verifier, label, code, options):
    question = f"What does this print?\n\n{code_block(code, 'python')}"
    right, wrong = [await key_verdict(verifier, question, options, answer, label) for answer in (0, 1)]
    assert (right.accepted, right.receipt, wrong.accepted) == (True, COMPUTED, False)


async def test_a_program_whose_output_varies_makes_no_exercise(verifier):
    question = "What does this print?\n\n" + code_block("print({'a', 'b'})", "python")
    for answer in (0, 1):
        assert not (await key_verdict(verifier, question, ("{'a', 'b'}", "{'b', 'a'}"), answer)).accepted


RAIN = "Suppose rain has chance 30% and a late bus 0.5. What is the chance of both?"


@pytest.mark.parametrize(
    ("options", "working", "reason"),
    [
        (("15%", "0.8", "0.2"), "0.3 × 0.5 = 0.15", ""),
        (("0.8", "0.15"), "0.3 × 0.5 = 0.8", "its sum is wrong: 0.3 × 0.5 is 0.15, not 0.8"),
        (("0.8", "0.15"), "0.3 × 0.5 = 0.15", "its sums lead to 0.15, which is not its key"),
        (("0.15", "15%"), "0.3 × 0.5 = 0.15", "more than one option is right"),
        (("0.2", "0.15"), "0.4 × 0.5 = 0.2", "its working uses 0.4, which the question does not give"),
    ],
)
async def test_a_calculations_key_is_where_its_working_ends(verifier, options, working, reason):
    verdict = await key_verdict(verifier, RAIN, options, working=working)
    assert (verdict.accepted, verdict.reason) == (not reason, reason)


async def test_right_sums_by_the_wrong_method_fail(verifier, providers):
    providers.always({"verdicts": ["1 none"]})
    assert not (await key_verdict(verifier, RAIN, ("0.8", "0.15"), working="0.3 + 0.5 = 0.8")).accepted


async def test_a_bare_sum_needs_no_working(verifier):
    verdicts = [await key_verdict(verifier, "What is 15% of 80?", ("12", "15"), answer) for answer in (0, 1)]
    assert [verdict.accepted for verdict in verdicts] == [True, False]


async def test_a_calculation_that_the_embedded_verifier_cannot_redo_is_not_called_wrong(embedded):
    verdict = await key_verdict(embedded, RAIN, ("0.15", "0.8"))
    assert (verdict.accepted, verdict.checked) == (False, False)


async def test_an_idea_may_be_applied_to_an_invented_case(verifier):
    question = "Ann tosses a coin and rolls a die. To find the chance that both happen,"
    verdict = await key_verdict(
        verifier, question, ("multiply their chances.", "add up both numbers"), 0, ILLUSTRATION
    )
    assert (verdict.accepted, verdict.receipt) == (True, ILLUSTRATION)
