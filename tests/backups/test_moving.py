"""Backups taken and restored by the commands, as an operator would."""

import json
import stat
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import worked_day
from tests.backups.homes import Opened
from tests.commands.forks import forked_with_pipe
from tests.commands.homes import anchor_of, unpack
from tests.commands.running import NO_WORKER, ROOT, environment, ok, pitbook, refusal, serving, sql

pytestmark = pytest.mark.slow

FORMAT_1 = Path(__file__).parent / "format-1.pitbook"


def entry(anchor):
    return int(anchor.partition(":")[0])


@contextmanager
def being_written(**variables):
    """Gives the anchors that another process printed: one at first, and all of them once it has stopped."""
    env = environment(DJANGO_SETTINGS_MODULE="casino.settings", **variables)
    with forked_with_pipe(["-m", "tests.backups.writer"], env=env, cwd=ROOT) as (writer, printed):
        anchors = [printed.readline().strip()]
        yield anchors
        writer.kill()
        anchors += printed.read().split()


def report(out, **variables):
    ok("report", "--out", out, **variables)
    return json.loads(out.read_text())


@pytest.mark.both_databases
def test_a_backup_taken_under_load_moves_there_and_back_with_the_same_report(
    busy, this_database, migrated, tmp_path
):
    before = json.loads((busy / "report.json").read_text())
    homes = [{"PITBOOK_HOME": busy}, this_database, {"PITBOOK_HOME": migrated}]
    for leg, (source, target) in enumerate([homes[:2], homes[1:]]):
        file = tmp_path / f"{leg}.pitbook"
        with being_written(**source) as anchors:
            taken = ok("backup", file, **source).split()[-1]
        assert entry(anchors[0]) < entry(taken) < entry(anchors[-1])
        printed = ok("restore", file, "--anchor", anchors[0] if leg else before["anchor"], **target)
        assert f"the anchor holds.\nAnchor: {taken}" in printed
        assert taken in anchors
        assert report(tmp_path / "report.json", **target) == before


def test_a_backup_is_private_holds_no_secret_or_sign_in_and_replaces_nothing(busy, tmp_path):
    sql(busy, "INSERT INTO django_session VALUES ('live-session', 'data', '2040-01-01 00:00:00')")
    sql(
        busy,
        "INSERT INTO held_file (by_id, digest, name, content, at) "
        "SELECT MIN(id), '0', 'only-previewed', x'00', '2040-01-01 00:00:00' FROM staff",
    )
    ok("backup", file := tmp_path / "new.pitbook", "--home", busy)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    content = json.dumps(vars(Opened(file)))
    assert "only-previewed" not in content
    for secret in ("live-session", (busy / "secret-key").read_text(), (busy / "pin-pepper").read_text()):
        assert secret not in content
    written = file.read_bytes()
    assert "already there" in refusal("backup", file, "--home", busy)
    assert file.read_bytes() == written
    assert sorted(path.name for path in tmp_path.iterdir()) == ["busy", "new.pitbook"]


def test_the_first_format_restores_into_a_home_that_is_not_there_yet(tmp_path):
    home = tmp_path / "new" / "home"
    printed = ok(
        "restore",
        FORMAT_1,
        "--anchor",
        anchor_of("0.1.0"),
        "--home",
        home,
        "--key",
        FORMAT_1.with_name("format-2.key"),
    )
    assert all(
        part in printed for part in ("No PIN works here", "old home's pin-pepper", "pitbook new-pepper")
    )
    assert {path.name for path in home.iterdir()} == {"pitbook.sqlite3", "pitbook.sqlite3.lock"}
    tables = report(tmp_path / "report.json", PITBOOK_HOME=home)["tables"]
    assert {
        row["table"]: tuple(row[name] for name in worked_day.COLUMNS) for row in tables
    } == worked_day.TABLES


@pytest.mark.both_databases
def test_a_backup_of_an_unmigrated_casino_restores_where_this_version_has_been_migrated(
    this_database, tmp_path
):
    old = unpack("0.1.0", tmp_path / "old")
    as_stored = (old / "pitbook.sqlite3").read_bytes()
    ok("backup", file := tmp_path / "old.pitbook", "--home", old)
    assert {path.name: path.read_bytes() for path in old.iterdir()} == {"pitbook.sqlite3": as_stored}
    assert "the anchor holds" in ok("restore", file, "--anchor", anchor_of("0.1.0"), **this_database)
    assert "a casino here already" in refusal("restore", file, **this_database)


def test_records_that_fail_verification_are_saved_and_come_back_only_when_asked_for(busy, migrated, tmp_path):
    sql(busy, "DROP TRIGGER guard_record_update")
    sql(busy, "UPDATE record SET amount = 'plenty', happened_at = 'teatime' WHERE label = 'Fill 1'")
    ok("backup", file := tmp_path / "damaged.pitbook", "--home", busy)
    message = refusal("restore", file, "--home", migrated)
    assert "Fill 1: altered" in message
    assert "--accept-findings" in message
    done = pitbook("restore", file, "--accept-findings", "--home", migrated)
    assert (done.returncode, "Fill 1: altered" in done.stdout) == (1, True)
    assert sql(migrated, "SELECT amount, happened_at FROM record WHERE label = 'Fill 1'") == [
        ("plenty", "teatime")
    ]


def test_a_refused_restore_leaves_no_home_behind(busy, tmp_path):
    cut = tmp_path / "cut.pitbook"
    cut.write_bytes((busy / "whole.pitbook").read_bytes()[:-1])
    newer = Opened(busy / "whole.pitbook")
    newer.header["migrations"].append("house.9999_later")
    for file, why in ((cut, "cut off"), (newer.save(tmp_path / "newer.pitbook"), "newer Pitbook")):
        assert why in refusal("restore", file, "--home", tmp_path / "new" / "home")
        assert not (tmp_path / "new").exists()


def test_serve_backs_up_before_it_migrates_and_does_not_migrate_without(tmp_path):
    home = unpack("0.2.0", tmp_path / "home")
    applied = sql(home, "SELECT * FROM django_migrations")
    message = refusal(
        "serve", "--port", 0, "--home", home, PITBOOK_BACKUP_DIR=home / "pitbook.sqlite3" / "in"
    )
    assert "not migrated, because its backup failed" in message
    assert sql(home, "SELECT * FROM django_migrations") == applied
    # The stored casino's pepper was not stored with it.
    sql(home, "UPDATE account SET pin_hash = ''")
    with serving("serve", home, **NO_WORKER) as server:
        (file,) = (home / "backups").iterdir()
        assert str(file) in server.printed
    header = Opened(file).header
    assert header["anchor"] == anchor_of("0.2.0")
    assert "office.0003_safeguard" not in header["migrations"]
    assert sql(home, "SELECT 1 FROM django_migrations WHERE name = '0003_safeguard'")
