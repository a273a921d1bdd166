"""The arguments of `syllabot skills`."""

from pathlib import Path
from typing import Annotated

import typer

from syllabot.cli.output import AsJson, finish

commands = typer.Typer()
skills = typer.Typer(rich_markup_mode=None)
commands.add_typer(skills, name="skills")

SkillName = Annotated[str, typer.Argument(help="cards, quizzes, answers, ideas, curricula or queries.")]
Key = Annotated[str, typer.Argument(help="As `syllabot skills` lists it, such as dispute-7.")]
Number = Annotated[int, typer.Argument(min=1, max=2**31 - 1)]


@skills.callback(invoke_without_command=True)
def overview(context: typer.Context, as_json: AsJson = False) -> None:
    """Show each skill's champion and learnings, and take your decisions."""
    if context.invoked_subcommand is None:
        from syllabot.cli.commands.skills.printing import print_skills

        finish(print_skills(), as_json)


@skills.command()
def show(skill: SkillName, as_json: AsJson = False) -> None:
    """Show one skill in full: its champion's text, its contests and its archive."""
    from syllabot.cli.commands.skills.printing import print_skills

    finish(print_skills(skill), as_json)


@skills.command()
def accept(key: Key, as_json: AsJson = False) -> None:
    """Say yes to something that waits for you."""
    from syllabot.cli.commands.skills.printing import print_decision

    finish(print_decision(key, accept=True), as_json)


@skills.command()
def decline(key: Key, as_json: AsJson = False) -> None:
    """Say no to something that waits for you."""
    from syllabot.cli.commands.skills.printing import print_decision

    finish(print_decision(key, accept=False), as_json)


@skills.command()
def retire(learning: Number, as_json: AsJson = False) -> None:
    """Keep a learning out of all prompts."""
    from syllabot.cli.commands.skills.printing import print_ruling

    finish(print_ruling(learning, restore=False), as_json)


@skills.command()
def restore(learning: Number, as_json: AsJson = False) -> None:
    """Bring back an archived or retired learning."""
    from syllabot.cli.commands.skills.printing import print_ruling

    finish(print_ruling(learning, restore=True), as_json)


@skills.command()
def restart(
    skill: SkillName,
    language: Annotated[str | None, typer.Option(help="Only this one, such as ko.")] = None,
    as_json: AsJson = False,
) -> None:
    """Look for a skill's first champion again."""
    from syllabot.cli.commands.skills.printing import print_restart

    finish(print_restart(skill, language), as_json)


@skills.command()
def edit(
    work: Number,
    file: Annotated[
        Path | None, typer.Argument(help="Your version. Without it, the work is printed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Teach by rewriting a champion or a challenger."""
    from syllabot.cli.commands.skills.printing import print_edit

    finish(print_edit(work, file), as_json)


@skills.command()
def learn(
    skill: SkillName,
    guide: Annotated[str, typer.Argument(help="A web page, a GitHub file or a file of yours.")],
    as_json: AsJson = False,
) -> None:
    """Take learnings from a guide."""
    from syllabot.cli.commands.skills.printing import print_guide

    finish(print_guide(skill, guide), as_json)


@skills.command()
def cycle(
    recalibrate: Annotated[bool, typer.Option("--recalibrate", help="Test the judges afresh.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run today's cycle now, if it has not run. `syllabot run` does this by itself."""
    from syllabot.cli.commands.skills.printing import print_cycle

    finish(print_cycle(recalibrate), as_json)
