"""A home that was there before Pitbook, and that every user of the machine may enter."""

import os
import stat

import pytest

from tests.commands.running import ROOT, cold_start, pitbook, python, serving, sql, until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _the_usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(home):
    return sorted(
        str(path.relative_to(home))
        for path in home.rglob("*")
        if path.is_file() and path.stat().st_mode & 0o077
    )


def test_in_a_folder_of_mode_755_nothing_that_is_written_can_be_read_by_others(tmp_path):
    home = tmp_path / "home"
    home.mkdir(mode=0o755)
    with serving("serve", home) as server:
        server.get("/sign-in/")
        until((home / "pitbook.sqlite3-wal").exists)
        assert open_to_others(home) == []
    assert stat.S_IMODE(home.stat().st_mode) == 0o755


def test_files_left_by_an_earlier_version_are_closed_and_other_peoples_are_left(played):
    assert pitbook("backup", played / "by-hand.pitbook", "--home", played).returncode == 0
    assert pitbook("report", "--out", played / "day.csv", "--home", played).returncode == 0
    assert open_to_others(played) == []
    (played / "backups").mkdir(exist_ok=True)
    (played / "by-hand.pitbook").rename(played / "backups" / "nightly-20260314T060000Z.pitbook")
    (played / "day.csv").rename(played / "backups" / "holiday.txt")
    for path in [played, *played.rglob("*")]:
        path.chmod(0o755 if path.is_dir() else 0o644)
    assert pitbook("verify", "--home", played).returncode == 0
    assert open_to_others(played) == ["backups/holiday.txt"]


def test_a_database_that_django_makes_elsewhere_is_closed_too(tmp_path):
    variables = {"PITBOOK_HOME": tmp_path / "home", "DATABASE_URL": f"sqlite:///{tmp_path}/pitbook.sqlite3"}
    make = "from django.db import connection; connection.cursor().execute('CREATE TABLE t (c)')"
    done = python(ROOT / "manage.py", "shell", "-v0", "-c", make, start=cold_start, **variables)
    assert done.returncode == 0, done.stderr
    assert sql(tmp_path, "SELECT name FROM sqlite_master") == [("t",)]
    assert open_to_others(tmp_path) == []
