"""One stored casino, made ready once for the whole run and copied for each test.

It has AR1 open, and a day signed off whose three reports have not been archived.
"""

import shutil

import pytest

from tests.commands.homes import home_with, made_once, upgraded
from tests.house import PASSWORD, PIN
from tests.migrated import migrated_sqlite
from tests.production.parts import TOKEN, Casino, Postgres, Redis, copy_cluster, short_folder

ENROL = f"""
from casino.house.models import Account, Staff
from casino.records.operations import OperationContext
from office.accounts import credentials, operations
Account.objects.update(pin_hash=credentials.hashed(pin={PIN!r}).pin_hash)
Account.objects.update(password=credentials.hashed(password={PASSWORD!r}).password_hash)
boss, secret = Staff.objects.get(number="101"), credentials.Secret({TOKEN!r})
context = OperationContext(boss)
operations.make_token(context, owner=credentials.Owner(boss), name="Tests", days=1, secret=secret)
"""


@pytest.fixture(scope="session")
def stored_home(tmp_path_factory):
    def make(home):
        Casino(upgraded(tmp_path_factory, "0.2.0", home)).pitbook("manage", "shell", "-c", ENROL)

    return made_once(tmp_path_factory, "production-home", make)


@pytest.fixture(scope="session")
def stored_cluster(tmp_path_factory, stored_home):
    """The same casino, moved to PostgreSQL as a house would move it."""

    def make(data):
        backup = data.parent / "backup"
        Casino(shutil.copytree(stored_home, data.parent / "old")).pitbook("backup", backup)
        with short_folder() as folder:
            with Postgres(folder) as postgres:
                postgres.make_roles()
                moved = Casino(data.parent / "new", postgres)
                moved.pitbook("restore", backup, "--move", role="owner", PITBOOK_DATABASE_ROLE="pitbook")
            copy_cluster(postgres.data, data)

    return made_once(tmp_path_factory, "production-cluster", make)


@pytest.fixture
def on_sqlite(stored_home, tmp_path):
    return Casino(shutil.copytree(stored_home, tmp_path / "home"))


@pytest.fixture
def not_set_up(tmp_path):
    """It has no reports for a worker to archive."""
    return Casino(home_with(migrated_sqlite(), tmp_path / "home"))


@pytest.fixture
def on_postgres(stored_cluster, tmp_path):
    with short_folder() as folder, Postgres(folder, stored_cluster) as postgres:
        yield Casino(tmp_path / "home", postgres)


@pytest.fixture(params=["on_sqlite", "on_postgres"])
def casino(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def broker():
    with short_folder() as folder:
        server = Redis(folder)
        server.start()
        yield server
        server.stop()
