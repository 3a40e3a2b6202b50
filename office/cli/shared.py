"""What the commands with a home share: starting Django in it, and refusing in plain words."""

import os
import secrets
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from casino.home import DATABASE_FILE, PEPPER_FILE, PEPPER_VARIABLE, SERVING_LOCK, find_home
from casino.startup import start_django
from office.cli.basics import Stop

SECRETS = {"PITBOOK_SECRET_KEY": "secret-key", PEPPER_VARIABLE: PEPPER_FILE}


def by_name(module: str) -> Any:
    """A module of a department above this one."""
    return import_module(module)


def no_casino() -> Stop:
    where = "the database that DATABASE_URL names" if os.environ.get("DATABASE_URL") else find_home()
    return Stop(f"There is no casino in {where}. Name its home with --home, or set one up: pitbook serve")


def start_without_making_secrets(pepper: str | None = None) -> None:
    """A secret that the home lacks has a stand-in until the command ends. So has its pepper, if given."""
    stand_ins = {
        variable: secrets.token_urlsafe()
        for variable, name in SECRETS.items()
        if not os.access(find_home() / name, os.R_OK)
    } | ({PEPPER_VARIABLE: pepper} if pepper else {})
    unset = {variable: value for variable, value in stand_ins.items() if not os.environ.get(variable)}
    os.environ.update(unset)
    start_django()
    for variable in unset:
        del os.environ[variable]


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
