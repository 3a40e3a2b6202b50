"""A short kill trial. docs/develop/benchmarks.md has the long one."""

import json
import shutil

import pytest

from tests.commands.running import python
from tests.migrated import migrated_sqlite
from tests.production.parts import Postgres, short_folder

pytestmark = pytest.mark.slow

KILLS = 16


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_database(request, tmp_path):
    if request.param == "sqlite":
        yield {"DATABASE_URL": f"sqlite:///{shutil.copy(migrated_sqlite(), tmp_path)}"}
        return
    with short_folder() as folder, Postgres(folder) as postgres:
        yield {"DATABASE_URL": postgres.url("admin", "postgres")}


def test_every_acknowledged_form_is_there_once_however_its_writer_died(empty_database):
    done = python("-m", "tests.production.kills", KILLS, **empty_database)
    assert done.returncode == 0, done.stdout + done.stderr
    outcome = json.loads(done.stdout.splitlines()[-1])
    assert (outcome["faults"], sum(outcome["kills"].values())) == ([], KILLS)
    assert outcome["kills"]["rows written"] > 0, "No kill landed inside a transaction."
    assert outcome["sent again and found saved"] > 0, "No kill landed between a commit and its answer."
