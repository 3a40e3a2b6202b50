import click
from django.core.management import execute_from_command_line

from casino.startup import start_django
from office.cli.basics import home_option


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@home_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run any Django command, as manage.py does."""
    start_django()
    try:
        execute_from_command_line(["pitbook manage", *arguments])
    except SystemExit as ending:
        # Django ends with 1 for a command that it does not know, and here 1 means findings.
        if ending.code == 1 and isinstance(ending.__context__, KeyError):
            raise SystemExit(2) from None
        raise
