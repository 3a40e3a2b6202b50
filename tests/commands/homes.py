"""Homes that are costly to make, and so are made once for the whole run. A test works on a copy."""

import gzip
import os
import shutil
import sqlite3
from contextlib import closing

from filelock import FileLock

from casino.home import DATABASE_FILE
from tests.commands.running import ROOT, ok

STORED = ROOT / "tests" / "stored"


def made_once(tmp_path_factory, name, make):
    """The folder that `make(folder)` makes, however many workers ask."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            make(unfinished := tmp_path_factory.mktemp("unfinished") / name)
            shutil.move(unfinished, folder)
    return folder


def home_with(database, home):
    home.mkdir()
    shutil.copy(database, home / DATABASE_FILE)
    return home


def _script(version):
    return gzip.decompress((STORED / f"{version}.sql.gz").read_bytes()).decode()


def anchor_of(version):
    return _script(version).partition("\n")[0].removeprefix("-- ")


def unpack(version, home):
    """The casino that a release stored."""
    home.mkdir()
    with closing(sqlite3.connect(home / DATABASE_FILE)) as database:
        database.executescript(_script(version))
    return home


def upgraded(tmp_path_factory, version, home):
    """That casino after `pitbook manage migrate`."""
    made = made_once(
        tmp_path_factory,
        f"upgraded-{version}",
        lambda new: ok("manage", "migrate", "--home", unpack(version, new)),
    )
    return home_with(made / DATABASE_FILE, home)
