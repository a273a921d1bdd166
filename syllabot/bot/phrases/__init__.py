"""Times, places and languages as people type them. Each reader gives every likely meaning."""
