"""When each learner is due a lesson."""
