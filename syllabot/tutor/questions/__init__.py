"""A learner's questions, from taking one to what follows its answer."""
