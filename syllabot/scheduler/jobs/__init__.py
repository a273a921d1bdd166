"""One module per subject, each with its `JOBS`, its `CHORES`, or both."""
