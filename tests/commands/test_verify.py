import json

import pytest

from tests.commands.running import pitbook, refusal, sql

pytestmark = pytest.mark.slow


def test_an_untouched_casino_verifies_without_its_secrets_and_is_left_as_it_was(played):
    for other in played.iterdir():
        if other.name != "pitbook.sqlite3":
            other.unlink()
    [(entry, digest)] = sql(played, "SELECT entry, hash FROM journal ORDER BY entry DESC LIMIT 1")
    before = (played / "pitbook.sqlite3").read_bytes()
    done = pitbook("--home", played, "verify", "--anchor", f"{entry}:{digest}")
    assert done.returncode == 0
    assert f"Anchor: {entry}:{digest}" in done.stdout
    assert [file.name for file in played.iterdir()] == ["pitbook.sqlite3"]
    assert (played / "pitbook.sqlite3").read_bytes() == before


def test_an_altered_form_is_named_in_json_that_stands_alone(played):
    [(key, label)] = sql(played, "SELECT id, label FROM record WHERE form = 'click' AND serial = 2")
    sql(played, "DROP TRIGGER guard_record_update")
    sql(played, f"UPDATE record SET amount = amount + 100 WHERE id = {key}")
    done = pitbook("verify", "--json", PITBOOK_HOME=played)
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["ok"]) == (1, False)
    assert f"{label}: altered (amount)." in verdict["findings"]


def test_a_table_that_has_been_dropped_is_a_finding(played):
    sql(played, "DROP TABLE click")
    done = pitbook("verify", "--home", played)
    assert (done.returncode, "click" in done.stdout) == (1, True)


def test_an_anchor_of_another_journal_is_a_finding_and_a_garbled_one_is_refused(played):
    done = pitbook("verify", "--home", played, "--anchor", f"5:{'0' * 64}")
    assert (done.returncode, "does not match the anchor" in done.stdout) == (1, True)
    assert "N:HASH" in refusal("verify", "--home", played, "--anchor", "five")


def test_a_home_with_no_casino_does_not_pass(migrated):
    assert "There is no casino" in refusal("verify", "--home", migrated)


@pytest.mark.parametrize("command", [["verify"], ["report", "--out", "day.json"]])
def test_reading_makes_no_home_and_migrates_nothing(tmp_path, command):
    home = tmp_path / "home"
    assert "There is no casino" in refusal(*command, "--home", home)
    assert not home.exists()
    home.mkdir()
    (home / "pitbook.sqlite3").touch()
    assert "pitbook manage migrate" in refusal(*command, "--home", home)
    assert not sql(home, "SELECT name FROM sqlite_master")


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "pitbook.sqlite3").write_text("Not a database, though it is long enough to look like one.")
    assert "not a database" in refusal("verify", "--home", tmp_path)
