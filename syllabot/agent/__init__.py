"""The work that models do: typed in, typed out, with no SQL and no chat."""
