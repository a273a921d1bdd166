"""Each feature's commands, buttons and notices."""
