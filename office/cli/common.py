"""What the commands share: writing to the terminal and to files, and starting Django in a home."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
from filelock import FileLock, Timeout
from rich.console import Console

from casino.backup.files import alone_in
from casino.home import DATABASE_FILE, PEPPER_FILE, PEPPER_VARIABLE, SERVING_LOCK, find_home
from casino.refusals import Refused

SECRETS = {"PITBOOK_SECRET_KEY": "secret-key", PEPPER_VARIABLE: PEPPER_FILE}
_PIPED_WIDTH = 160


class Stop(click.ClickException):
    """The input was refused."""

    exit_code = 2


def option_for(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def progress(text: str) -> None:
    click.echo(text, err=True)


def printable(text: str) -> str:
    """Text from a file or a record must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def console() -> Console:
    # A terminal or file that cannot hold a letter gets a question mark for it.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(width=width, markup=False, emoji=False, highlight=False)


@contextmanager
def replacing(path: Path, *, option: str) -> Iterator[Path]:
    """A temporary file to write, which then replaces `path`. Half a report would pass for a whole one."""
    unfinished = path.with_name(f".pitbook-{os.getpid()}.part")
    try:
        yield unfinished
        unfinished.replace(path)
    except OSError as error:
        raise Stop(f"{path} cannot be written: {error.strerror}. Name another file with {option}.") from error
    finally:
        with suppress(OSError):
            unfinished.unlink()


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


def no_casino() -> Stop:
    where = "the database that DATABASE_URL names" if os.environ.get("DATABASE_URL") else find_home()
    return Stop(f"There is no casino in {where}. Name its home with --home, or set one up: pitbook serve")


def require_database_file() -> None:
    """For commands that only read: starting Django would make a home where there is none."""
    if not os.environ.get("DATABASE_URL") and not os.path.isfile(find_home() / DATABASE_FILE):  # noqa: PTH113
        raise no_casino()


def is_served(home: Path) -> bool:
    try:
        if (home / SERVING_LOCK).exists():
            FileLock(home / SERVING_LOCK, timeout=0).acquire().lock.release()
    except Timeout:
        return True
    return False


def open_casino() -> None:
    """Start Django on a casino that has been set up and migrated."""
    from casino import startup

    require_database_file()
    startup.start_django()
    startup.require_migrated()
    from casino.house.models import House

    if House.find() is None:
        raise no_casino()


def open_for_reading() -> None:
    from django.db import connection

    require_database_file()
    start_without_making_secrets()
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA query_only=ON"


def start_without_making_secrets(pepper: str | None = None) -> None:
    """A secret that the home lacks has a stand-in until the command ends. So has its pepper, if given."""
    from casino import startup

    stand_ins = {
        variable: secrets.token_urlsafe()
        for variable, name in SECRETS.items()
        if not os.access(find_home() / name, os.R_OK)
    } | ({PEPPER_VARIABLE: pepper} if pepper else {})
    unset = {variable: value for variable, value in stand_ins.items() if not os.environ.get(variable)}
    os.environ.update(unset)
    startup.start_django()
    for variable in unset:
        del os.environ[variable]


def migrate() -> None:
    from django.core.management import call_command

    from casino import startup

    with migrating_alone():
        if startup.needs_migrating():
            _back_up_before_upgrade()
            progress("Preparing the database.")
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def migrating_alone() -> Iterator[None]:
    """The lock is on the folder itself, so that a restore which is refused leaves no file in it."""
    from casino import startup

    with ExitStack() as stack:
        try:
            stack.enter_context(alone_in(find_home()))
        except OSError as error:
            raise startup.unusable_home(error) from error
        yield


def _back_up_before_upgrade() -> None:
    from casino.backup import folder, snapshot

    if not snapshot.holds_casino():
        return
    progress("Backing up before the upgrade.")
    try:
        path = folder.new_path(folder.BEFORE_UPGRADE)
        snapshot.take(path)
    except Refused as refusal:
        advice = "Make room, or name another folder with PITBOOK_BACKUP_DIR."
        raise Stop(
            f"The database was not migrated, because its backup failed. {refusal.message} {advice}"
        ) from None
    progress(f"The backup is {path}.")
