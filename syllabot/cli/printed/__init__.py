"""The work behind the commands that print a result and end."""
