"""The words for what code has to say in an answer."""

from datetime import date

from syllabot.bot.labels import short_date
from syllabot.bot.language import N_, _
from syllabot.bot.marks import feedback, hint_text
from syllabot.bot.replies import Style, Text, reply
from syllabot.domain.marking import Hint, Mark
from syllabot.domain.tutoring import Remark
from syllabot.text.blocks import code_block, inline_code

_REMARKS = {
    Remark.NO_SUBJECT: N_(
        "We haven't covered anything yet. Ask me a question, or start a course with /learn."
    ),
    Remark.NO_PROBLEM: N_("Which problem do you mean? Send it to me, with what you have tried so far."),
    Remark.IN_TEST: N_("This is a test, so I'll keep quiet until it ends. Then we can go through it."),
    Remark.HAVE_A_GO: N_(
        "That is a hint, since the exercise is still open. To be told, say “tell me the answer”."
    ),
    Remark.KEPT_BACK: N_("Any more would give it away. Have a go, or say “tell me the answer”."),
    Remark.ANSWER_IS: N_("Answer: {answer}"),
    Remark.YOU_ANSWERED: N_("You answered: {answer}"),
    Remark.YOU_WERE_RIGHT: N_("Your answer was right: {answer}"),
    Remark.SOURCE_SAYS: N_("This is what it rests on:"),
    Remark.IN_SHORT: N_("The heart of it:"),
    Remark.NO_MORE: N_("I have nothing more on this that I could check. Tell me which part is unclear."),
    Remark.LESSON_OF: N_("{day} · {course} · {chapter}"),
    Remark.NO_LESSON_THEN: N_("You had no lesson then. This was your latest:"),
    Remark.NO_LESSON_YET: N_("You have had no lesson yet. /learn starts a course."),
    Remark.CLAIM_RIGHT: N_("Yes, {answer} is right."),
    Remark.CLAIM_WRONG: N_("No, {answer} is not right."),
    Remark.OPEN_RIGHT: N_("Yes, {answer} is right. Give it as your answer in the quiz."),
    Remark.OPEN_WRONG: N_("Not yet: {answer} is not the answer to the open exercise."),
    Remark.SUMS_RIGHT: N_("The arithmetic itself has no slip."),
    Remark.METHOD_UNCHECKED: N_("I have not checked that it is the right calculation for the problem."),
    Remark.RIGHT_UNTIL: N_("Your calculations hold as far as {step}."),
    Remark.FIRST_MISTAKE: N_("The first slip is in {step}."),
    Remark.COMES_TO: N_("That comes to {value}."),
    Remark.REST_FOLLOWS: N_("The calculations after it have no further slip."),
    Remark.PRINTS: N_("I ran your code. It prints:"),
    Remark.PRINTS_NOTHING: N_("I ran your code. It ends with no error, and prints nothing."),
    Remark.STOPS_AT: N_("I ran your code. It stops at line {line}:"),
    Remark.NEVER_ENDS: N_("I ran your code, and had to stop it, because it did not end."),
    Remark.PASSES_TESTS: N_("I ran your code, and it passes the exercise's tests."),
    Remark.FAILS_TESTS: N_("I ran your code, and it does not pass the exercise's tests yet."),
    Remark.AGREES: N_("Yes, that agrees with the lesson:"),
    Remark.UNCONFIRMED: N_("I can't confirm that. Compare it with what the lesson says:"),
    Remark.LETS_GO: N_("Let's take it a step at a time."),
    Remark.STEP: N_("Step {number} of {count}."),
    Remark.VALUE_AFTER: N_("After these lines, what is {name}?"),
    Remark.WHAT_PRINTS: N_("So what does it print?"),
    Remark.STEP_RIGHT: N_("That's it."),
    Remark.STEP_WRONG: N_("Not quite."),
    Remark.STEP_SHOWN: N_("Here is that step:"),
    Remark.SOLVED: N_("That solves it."),
    Remark.NOW_ANSWER: N_("That solves it. Now give your answer in the quiz."),
    Remark.STOPPED: N_("All right, we'll leave it there."),
    Remark.SEND_WORKING: N_(
        "I have no checked solution to lead you through. "
        "Send me your working, a line at a time, and I'll check each calculation."
    ),
}


class Phrases:
    """The `Phrasebook` of the language that is being spoken."""

    def remark(self, remark: Remark, **values: object) -> str:
        worded = {
            name: short_date(value) if isinstance(value, date) else value for name, value in values.items()
        }
        return _(_REMARKS[remark]).format(**worded)

    def feedback(self, mark: Mark) -> str:
        return _as_markdown(feedback(mark))

    def hint(self, hint: Hint) -> str:
        return _as_markdown(hint_text(hint))


def _as_markdown(text: Text) -> str:
    def marked(words: str, style: Style) -> str:
        if style is Style.CODE_BLOCK:
            return f"\n\n{code_block(words)}\n\n"
        return inline_code(words) if style in (Style.CODE, Style.QUOTED_CODE) else words

    return "".join(marked(span.text, span.style) for span in reply(text).spans).strip()
