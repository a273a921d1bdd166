"""The one verifier of cards, quizzes and answers."""
