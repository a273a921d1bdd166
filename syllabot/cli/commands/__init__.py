"""One module per command, each with a Typer application named `commands`.

All of them are imported for any `--help`, so none imports its work at the top. A short command does so inside
its function. A longer one is a package: its arguments are in `__init__.py`, and its work and printing beside it.
"""
