"""A short kill trial. docs/production.md has the long one."""

import json
import subprocess
import sys

import pytest

from tests.commands.running import PATIENCE_S, ROOT, environment
from tests.production.parts import Postgres, short_folder

KILLS = 16


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_database(request):
    if request.param == "sqlite":
        yield {}
        return
    with short_folder() as folder, Postgres(folder) as postgres:
        yield {"DATABASE_URL": postgres.url("admin", "postgres")}


def test_every_acknowledged_form_is_there_once_however_its_writer_died(empty_database):
    done = subprocess.run(
        [sys.executable, "-m", "tests.production.kills", str(KILLS)],
        env=environment(**empty_database),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    outcome = json.loads(done.stdout.splitlines()[-1])
    assert (outcome["faults"], sum(outcome["kills"].values())) == ([], KILLS)
    assert outcome["kills"]["rows written"] > 0, "No kill landed inside a transaction."
    assert outcome["sent again and found saved"] > 0, "No kill landed between a commit and its answer."
