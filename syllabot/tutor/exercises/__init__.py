"""What a learner does with lessons, and the record of it."""
