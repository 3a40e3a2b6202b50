"""What every command needs, those that run without Django too."""

import os
from pathlib import Path

import click


class Stop(click.ClickException):
    """The input was refused."""

    exit_code = 2


def _choose_home(_context: click.Context, _option: click.Parameter, home: str | None) -> None:
    if home == "":
        raise click.BadParameter("Name a folder.")
    if home:
        # Through the environment, so that the settings and any child process see it.
        os.environ["PITBOOK_HOME"] = str(Path(os.path.expanduser(home)).absolute())  # noqa: PTH111


home_option = click.option(
    "--home",
    type=click.Path(file_okay=False),
    metavar="DIR",
    expose_value=False,
    callback=_choose_home,
    help="The folder with the database and secrets. Default: PITBOOK_HOME, else your data folder.",
)


def option_for(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def progress(text: str) -> None:
    click.echo(text, err=True)


def printable(text: str) -> str:
    """Text from a file or a record must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
