"""Plain words for the names under which things are stored. tests/console/test_words.py finds any that lack them."""

from syllabot.domain.accounts import Role
from syllabot.domain.articles import Receipt
from syllabot.domain.champions import ContestResult, ContestTask
from syllabot.domain.exercises import ExerciseKind
from syllabot.domain.learnings import Origin
from syllabot.domain.lessons import ExampleKind
from syllabot.domain.marking import Outcome
from syllabot.domain.mastery import Standing
from syllabot.domain.requests import Action
from syllabot.domain.runs import DataSource, RunStatus
from syllabot.domain.sources import Format
from syllabot.storage.learners import LearnerRow


class Words(dict[str, str]):
    """A name that an earlier release stored, and this one has dropped, is shown as it is."""

    def __missing__(self, name: str) -> str:
        return spaced(name)


def spaced(name: str) -> str:
    return name.rpartition("/")[2].replace("_", " ").replace("-", " ").capitalize()


def counted(count: int, thing: str, several: str = "") -> str:
    return (
        f"1 {thing}"
        if count == 1
        else f"{count:,} {several or thing + ('es' if thing.endswith('ch') else 's')}"
    )


def name_of(learner: LearnerRow) -> str:
    """Platforms tell the bot no group's name."""
    return learner.name.strip() or f"{'Group' if learner.role is Role.GROUP else 'Learner'} {learner.id}"


ROLES = {Role.OWNER: "Owner", Role.MEMBER: "Member", Role.GROUP: "Study group", Role.GUEST: "No access"}

RUNS = Words(
    {
        "lesson": "Lesson",
        "explanation": "Further explanation",
        "answer": "Reply from the tutor",
        "request": "Check for a request",
        "photo": "Reading of a photo",
        "quiz": "Exercise on an answer",
        "fresh questions": "New wording for reviews",
        "practice": "Exercises for practice",
        "placement": "Placement test",
        "marking": "Marking of an answer",
        "hints": "Hints for an exercise",
        "recheck": "Check of a reported exercise",
        "feedback": "Feedback on a lesson",
        "correction": "Correction of a card",
        "roadmap": "Change to a course",
        "related": "Subjects to take next",
        "voice_note": "Voice note",
        "speech": "Lesson read aloud",
        "transcript": "Transcript of a recording",
        "ideas": "Project ideas",
        "improve": "Self-improvement",
        "guide": "Advice from a guide",
        "eval": "Quality test",
    }
)

STATUSES = {
    RunStatus.RUNNING: "Running",
    RunStatus.OK: "Done",
    RunStatus.PARTIAL: "Partly done",
    RunStatus.INSUFFICIENT: "Too little material",
    RunStatus.POLICY_BLOCKED: "Refused",
    RunStatus.OVER_QUOTA: "Out of questions",
    RunStatus.OVER_BUDGET: "Over a cap",
    RunStatus.CANCELLED: "Stopped",
    RunStatus.FAILED: "Failed",
}

# Each label once, with the steps and prompts that it covers. Spending is added up by label.
_STEPS = {
    "Screening the request": ("guard", "guard_small"),
    "Telling requests from questions": ("requests/decide", "requests/translate"),
    "Verdict on the message": ("requests/decided",),
    "Reading a photo": ("requests/photo",),
    "Planning the course": ("lesson/plan", "lesson/part", "course/reorder"),
    "Choosing a known tutorial": ("known tutorial",),
    "Suggesting subjects": ("lesson/related",),
    "Choosing a search": ("lesson/query", "lesson/requery", "answer/search_again"),
    "Searching": ("search",),
    "Picking material": ("lesson/collect", "answer/rerank"),
    "Leaving a chapter with no more material": ("chapter ran out of sources",),
    "Reusing a lesson": ("shared lesson", "kept lesson"),
    "Taking advice": ("learnings",),
    "Planning the lesson": ("lesson/outline",),
    "Checking the lesson's plan": ("lesson/plan-checked",),
    "Transcribing sound": ("voice/transcribe",),
    "Reading aloud": ("voice/read_aloud",),
    "Writing cards": ("lesson/card",),
    "Writing examples": ("lesson/example",),
    "Explaining further": ("lesson/explain",),
    "Rewriting what failed": ("lesson/repair", "answer/repair", "models/repair"),
    "Writing exercises": ("lesson/quiz",),
    "Checking facts": ("verify/claims", "verify/entailment", "verify/unsourced"),
    "Checking exercises": ("verify/keys",),
    "Verdict on facts": ("verify claims", "verify unsourced"),
    "Verdict on a card": ("lesson/card-checked",),
    "Verdict on exercises": ("verify keys", "lesson/quizzes-checked"),
    "Dropping a draft": (
        "lesson/example-rejected",
        "lesson/quiz-rejected",
        "answer/rejected",
        "answer/unsound_steps",
        "ideas/rejected",
    ),
    "Marking an answer": ("marking/words", "marking/entailment", "marking/second look"),
    "Writing hints": ("marking/help",),
    "Notes for next time": ("lesson/reflect", "lesson/reflection"),
    "Reading the question": ("answer/plan", "answer/raw_question"),
    "Searching the learner's library": ("answer/library",),
    "Reading a page": ("answer/read",),
    "Writing the answer": ("answer/write", "answer/write_briefly", "answer/unwritten"),
    "Quoting a source": ("answer/extract",),
    "Looking for gaps in the answer": ("answer/review",),
    "Tutoring": ("answer/tutor",),
    "Breaking a problem into steps": ("answer/steps",),
    "Holding back what gives the answer away": ("answer/withheld",),
    "Reading trends": ("ideas/scan",),
    "Looking for similar projects": ("ideas/search", "ideas/compare", "ideas/novelty"),
    "Writing project ideas": ("ideas/concepts", "ideas/sketch", "ideas/smaller"),
    "Weighing project ideas": (
        "ideas/feasibility",
        "ideas/decision",
        "ideas/too_hard",
        "ideas/similar_exists",
    ),
    "Doing without a trend source": ("ideas/sources_failed",),
    "Drawing advice from drafts": ("improve/review", "improve/correction", "improve/guide"),
    "Comparing drafts": ("improve/axes", "improve/judge", "improve/judged", "improve/result"),
    "Checking a trial answer": ("improve/answer-checked",),
    "Testing a model": ("improve/calibration", "models/proof"),
}
STEPS = Words({name: label for label, names in _STEPS.items() for name in names})

# What did a step, where its stored name is meant for the learner or says nothing.
TOOLS = {"code": "", "keywords": "by keywords", "your documents": "the learner's sources"}

# Each follows "It took the message for".
REQUESTS = {
    Action.QUESTION: "a question",
    Action.CHAT: "a greeting or thanks",
    Action.LEARN: "a request for a course",
    Action.NEXT_LESSON: "a request for the next lesson",
    Action.PRACTISE: "a request for practice",
    Action.PROGRESS: "a request to see their progress",
    Action.HISTORY: "a request to see earlier lessons",
    Action.SCHEDULE: "a change to when lessons arrive",
    Action.PAUSE: "a request to pause",
    Action.RESUME: "a request to resume",
    Action.LEVEL: "a change of level",
    Action.DEADLINE: "news of an exam",
    Action.FEEDBACK: "feedback on lessons",
    Action.EXPORT: "a request for a copy of their data",
    Action.FORGET: "a request to erase their data",
}

DATA_SOURCES = {
    DataSource.REAL_API: "An outside service",
    DataSource.CACHE: "A stored copy",
    DataSource.LOCAL: "This machine",
    DataSource.LLM_INFERENCE: "A model",
    DataSource.FALLBACK: "A substitute, after a failure",
}

NOTICES = Words(
    {
        "making": "Progress of a lesson",
        "called_off": "A lesson that was called off",
        "level_question": "Question about their level",
        "purpose_question": "Question about their goal",
        "preview": "Start of a lesson",
        "preview_rewritten": "Note that a lesson's start has changed",
        "preview_unfinished": "Note that a lesson was not finished",
        "made": "Note that a lesson is ready",
        "cards": "Lesson",
        "spoken": "Lesson as a voice message",
        "transcribing": "Progress of a transcript",
        "transcribed": "How a transcript ended",
        "no_lesson": "Why there is no lesson",
        "course_finished": "End of a course",
        "chapters_reopened": "Note on reopened chapters",
        "exam_near": "Reminder of an exam",
        "exam_today": "Good wishes for an exam",
        "exam_over": "Question about how an exam went",
        "quiz": "Quiz",
        "reviews": "Reviews",
        "reported": "Alert: a reported exercise",
        "rechecked": "Outcome of their report",
        "zone_question": "Question about their time zone",
        "reminder": "Reminder to study",
        "recap": "Weekly summary",
        "dormant": "Note that lessons stop after silence",
        "woken": "Note that lessons start again",
        "disclosure": "What the operator can see",
        "room_answers": "Answers to a group's quiz",
        "room_leaderboard": "Leaderboard",
        "room_cards": "Group's lesson",
        "room_explanation": "Further explanation for a group",
        "room_quiz": "Group's quiz",
        "room_closing": "Last results of a group's course",
        "room_paused": "Note that a group's lessons stop",
        "interrupted": "Apology for an interrupted answer",
        "outcome": "Why a question got no answer",
        "feed_import": "Progress of added feeds",
        "book": "Progress of a book",
        "scanning": "Progress of project ideas",
        "ideas": "Project ideas",
        "cap_reached": "Alert: the cap is reached",
        "service_broken": "Alert: a service is failing",
        "lessons_late": "Alert: lessons are late",
        "model_retiring": "Alert: a model will be withdrawn",
        "improve": "Alert: self-improvement needs you",
    }
)

RECEIPTS = {
    Receipt.SOURCED: "Checked against its source",
    Receipt.COMPUTED: "Worked out by computer",
    Receipt.ILLUSTRATION: "An illustration, with no new fact",
}
EXAMPLES = {
    ExampleKind.PROGRAM: "This code was run",
    ExampleKind.WORKING: "Each calculation was checked",
    ExampleKind.QUOTED: "From the source",
    ExampleKind.ILLUSTRATION: "An illustration",
}
EXERCISES = {
    ExerciseKind.CHOICE: "Multiple choice",
    ExerciseKind.GAP: "Fill the gap",
    ExerciseKind.NUMBER: "Work out a number",
    ExerciseKind.EXPRESSION: "Give an expression",
    ExerciseKind.OUTPUT: "Predict the output",
    ExerciseKind.CODE: "Write code",
    ExerciseKind.ORDER: "Put in order",
    ExerciseKind.TEXT: "Explain in your own words",
}
STANDINGS = {
    Standing.AHEAD: "",
    Standing.UNMET: "Needs practice",
    Standing.SKIPPED: "Skipped",
    Standing.DONE: "Done",
    Standing.CHECKED: "Done, and remembered",
}
MARKS = {
    Outcome.RIGHT: "Right",
    Outcome.PARTLY: "Partly right",
    Outcome.WRONG: "Wrong",
    Outcome.UNSURE: "Left to them to mark",
}
FORMATS = {
    Format.FEED: "Feed",
    Format.OPML: "List of feeds",
    Format.PAGE: "Web page",
    Format.PDF: "PDF",
    Format.NOTES: "Notes",
    Format.ROWS: "Collection of texts",
    Format.EPUB: "E-book",
    Format.WORD: "Word document",
    Format.NOTEBOOK: "Notebook",
    Format.SLIDES: "Slides",
    Format.SUBTITLES: "Subtitles",
    Format.RECORDING: "Transcript of a recording",
    Format.TABLE: "Table",
    Format.DECK: "Anki deck",
    Format.ARCHIVE: "Folder of notes",
    Format.BOOK: "Book",
}

SKILLS = Words(
    {
        "cards": "Lesson cards",
        "quizzes": "Exercises",
        "answers": "Answers to questions",
        "ideas": "Project ideas",
        "curricula": "Course plans",
        "queries": "Web searches",
    }
)
ORIGINS = {
    Origin.SELF_REVIEW: "the writer's look at its own work",
    Origin.CROSS_MODEL: "another model's review",
    Origin.HUMAN_FEEDBACK: "a person's correction or choice",
    Origin.ONLINE_EXPERT: "experts' work on the web",
    Origin.GITHUB_LEARN: "a guide that you named",
    Origin.CHAMPION_BATTLE: "a comparison of drafts",
}
TASKS = {
    ContestTask.FIRST_CHAMPION: "Two first drafts",
    ContestTask.CHALLENGE: "A new draft against the best",
    ContestTask.COMPARE: "The best against experts' work",
}
RESULTS = {
    ContestResult.CROWNED: "New best",
    ContestResult.DEFENDED: "Best kept",
    ContestResult.NOT_IMPROVED: "Best kept, after rewrites",
    ContestResult.WAITING: "Waits for you",
}
# By the word with which `LanguageReport.flags` begins each.
FLAGS = Words(
    {
        "unsettled": "The best sample keeps being replaced, so the judging may be at fault. "
        "Name a stronger model in SYLLABOT_JUDGES.",
        "restarting": "The next comparison starts afresh, from two new drafts.",
        "expired": "Nobody used this for a month, so its best sample was dropped.",
        "not improved": "The latest draft lost, and so did its rewrites. That needs nothing from you.",
    }
)
