"""The stated limits on input. Anything larger is refused before work starts."""

INTEREST_CHARACTERS = 200
QUESTION_CHARACTERS = 4096
FEEDBACK_CHARACTERS = 1000
FILE_BYTES = 20 * 1024 * 1024
OPML_FEEDS = 5000
TOPICS_PER_LEARNER = 20
GROUPS_PER_LEARNER = 5
LARGEST_ID = 2**31 - 1  # that an integer column holds on PostgreSQL
