import shutil

import pytest

from casino.home import PEPPER_FILE, write_private
from tests.commands.homes import home_with, made_once
from tests.commands.running import ok
from tests.migrated import migrated_sqlite


@pytest.fixture
def migrated(tmp_path):
    """A home with tables and secrets, and no casino."""
    home = home_with(migrated_sqlite(), tmp_path / "home")
    for name in ("secret-key", PEPPER_FILE):
        write_private(home / name, f"The {name} of a new home".encode())
    (home / "pitbook.sqlite3.lock").touch(0o600)
    return home


@pytest.fixture(scope="session")
def demo_user(tmp_path_factory):
    """The folder of a user who has run the demo with a real casino's variables set."""

    def make(folder):
        folder.mkdir()
        # A command that takes this for one of its own backups closes it, and a practice key would encrypt it.
        backup = folder / "nightly-20260314T060000Z.pitbook"
        backup.touch()
        backup.chmod(0o640)
        folders = {"HOME": folder, "XDG_DATA_HOME": folder, "PITBOOK_BACKUP_DIR": folder}
        real = f"sqlite:///{folder}/real.sqlite3"
        ok("demo", "--no-serve", "--days=1", "--tables=2", DATABASE_URL=real, **folders)

    return made_once(tmp_path_factory, "demo-user", make)


@pytest.fixture(scope="session")
def played_once(demo_user):
    """To be copied, and never changed."""
    return next(demo_user.rglob("pitbook-demo"))


@pytest.fixture
def played(tmp_path, played_once):
    """A home with two tables, one day signed off and one in progress."""
    return shutil.copytree(played_once, tmp_path / "home")
