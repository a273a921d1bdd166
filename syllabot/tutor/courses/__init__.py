"""A learner's courses: taking them up, moving through them and steering them."""
