"""A small model can restate or ask about one plain sentence. Code does all the choosing around it."""
