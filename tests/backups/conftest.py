import os
import shutil

import pytest
from django.db import connection

from tests.commands.conftest import demo_user, migrated, played_once  # noqa: F401
from tests.commands.homes import made_once, upgraded
from tests.commands.running import ok


@pytest.fixture(scope="session")
def _busy(tmp_path_factory):
    def make(home):
        upgraded(tmp_path_factory, "0.2.0", home)
        # It makes the home's secrets.
        ok("manage", "migrate", "--check", "--skip-checks", "--home", home)
        # Asking for a finished report's PDF archives it.
        ok("report", "--out", home / "report.pdf", "--home", home)
        ok("report", "--out", home / "report.json", "--home", home)
        ok("backup", home / "whole.pitbook", "--home", home)

    return made_once(tmp_path_factory, "busy", make)


@pytest.fixture
def busy(_busy, tmp_path):
    """A home with the worked day and a busy day after it, beside the first's reports and a backup of all."""
    return shutil.copytree(_busy, tmp_path / "busy")


@pytest.fixture
def this_database(transactional_db, tmp_path):
    """The variables that give a command the tests' own database, which is migrated and empty."""
    name = connection.settings_dict["NAME"]
    server = "sqlite://" if connection.vendor == "sqlite" else os.environ["DATABASE_URL"].rpartition("/")[0]
    return {"DATABASE_URL": f"{server}/{name}", "PITBOOK_HOME": tmp_path / "secrets"}
