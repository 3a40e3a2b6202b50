"""The recovery key and the PIN pepper, from the command line."""

import shutil
import stat
from pathlib import Path

import pytest

from tests.backups.test_encryption import KEY
from tests.commands.running import NO_WORKER, ok, pitbook, refusal, serving, sql

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
PINS_THAT_WORK = """
from casino.house import hashing
from casino.house.models import Account
print({hashing.pin_matches("1234", account.pin_hash) for account in Account.objects.all()[:2]})
"""


def files(home):
    return {
        path: path.read_bytes() for path in home.rglob("*") if path.is_file() and "sqlite3-" not in path.name
    }


@pytest.fixture(scope="module")
def kept(played_once, tmp_path_factory):
    """A practice casino's home, beside its key and an encrypted backup."""
    home = shutil.copytree(played_once, tmp_path_factory.mktemp("kept") / "home")
    (home / "tls").mkdir()
    (home / "tls" / "authority.key").write_text("The house's authority")
    assert "cannot be written" in refusal("recovery-key", "--out", home / "nowhere" / "key", "--home", home)
    assert sql(home, "SELECT * FROM recovery_key") == []
    ok("recovery-key", "--out", home.parent / "key", "--home", home)
    ok("backup", home.parent / "backup", "--home", home)
    return home


def test_the_key_file_is_private_replaces_nothing_and_is_the_same_until_a_new_one_is_asked_for(
    kept, tmp_path
):
    home, key = shutil.copytree(kept, tmp_path / "home"), kept.parent / "key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    written = key.read_text()
    assert "already there" in refusal("recovery-key", "--new", "--out", key, "--home", home)
    ok("recovery-key", "--out", tmp_path / "again", "--home", home)
    assert (tmp_path / "again").read_text() == key.read_text() == written
    ok("recovery-key", "--new", "--out", tmp_path / "new", "--home", home)
    ok("backup", tmp_path / "backup", "--home", home)
    assert "does not open" in refusal("restore", tmp_path / "backup", "--key", key, "--home", tmp_path / "to")
    ok("restore-pepper", tmp_path / "backup", "--key", tmp_path / "new", "--out", tmp_path / "pepper")
    assert (tmp_path / "pepper").read_text() == (home / "pin-pepper").read_text()


def test_a_backup_and_its_key_bring_back_everything_on_a_machine_with_secrets_of_its_own(
    kept, migrated, tmp_path
):
    backup, key = kept.parent / "backup", kept.parent / "key"
    (cut := tmp_path / "cut").write_bytes(backup.read_bytes()[:-1])
    (wrong := tmp_path / "wrong").write_text(KEY)
    before = files(migrated)
    for arguments, variables, why in (
        ([backup], {}, "is encrypted"),
        ([backup, "--key", wrong], {}, "does not open"),
        ([backup, "--key", cut], {}, "holds no recovery key"),
        ([cut, "--key", key], {}, "cut off"),
        ([backup, "--key", key], {"PITBOOK_PIN_PEPPER": "another"}, "is not the backup's pepper"),
        ([backup, "--key", key], {"DATABASE_URL": f"sqlite:///{tmp_path}/other"}, "with another pepper"),
        ([backup, "--key", key, "--anchor", f"1:{'0' * 16}"], {}, "does not match the anchor"),
    ):
        message = refusal("restore", *arguments, "--home", migrated, **variables)
        assert (why in message, "Nothing was changed" in message, files(migrated)) == (True, True, before)

    ok("restore", backup, "--key", key, "--home", migrated)
    assert ok("manage", "shell", "-v0", "-c", PINS_THAT_WORK, PITBOOK_HOME=migrated).strip() == "{True}"
    assert (migrated / "tls" / "authority.key").read_text() == "The house's authority"
    [aside] = migrated.glob("pin-pepper.replaced-*")
    assert aside.read_bytes() == before[migrated / "pin-pepper"]


def test_a_lost_pepper_stops_serve_until_it_is_put_back_and_a_lost_secret_key_does_not(kept, tmp_path):
    home, key = shutil.copytree(kept, tmp_path / "home"), kept.parent / "key"
    for name in ("pin-pepper", "secret-key"):
        (home / name).unlink()
    message = refusal("serve", "--port", 0, "--home", home)
    assert all(part in message for part in ("is missing", "pitbook restore-pepper", "pitbook new-pepper"))
    assert not (home / "pin-pepper").exists()

    done = pitbook("backup", tmp_path / "without", "--home", home)
    assert (done.returncode, "lacks the PIN pepper" in done.stderr) == (0, True)
    assert "holds no PIN pepper" in refusal(
        "restore-pepper", tmp_path / "without", "--key", key, "--home", home
    )
    ok("manage", "check", PITBOOK_HOME=home)
    assert "pin-pepper is not this casino's" in refusal("serve", "--port", 0, "--home", home)

    ok("restore-pepper", kept.parent / "backup", "--key", key, "--home", home)
    assert (home / "pin-pepper").read_text() == (kept / "pin-pepper").read_text()
    with serving("serve", home, **NO_WORKER) as server:
        assert server.get("/sign-in/")[0] == 200
        # The server would go on with the old one, and all that was then stored under it would be lost again.
        (home / "pin-pepper").unlink()
        assert "is being served" in refusal("new-pepper", "--home", home)


def test_a_new_pepper_is_made_only_when_the_old_is_lost_and_ends_what_depended_on_it(kept, tmp_path):
    home = shutil.copytree(kept, tmp_path / "home")
    assert "not lost" in refusal("new-pepper", "--home", home)
    sql(home, "UPDATE account SET totp_salt = 'on'")
    passwords = sql(home, "SELECT password FROM account")
    (home / "pin-pepper").write_bytes(b"\xff\x00")
    assert "pepper is lost" in refusal("recovery-key", "--out", tmp_path / "key", "--home", home)
    ok("new-pepper", "--home", home)
    assert sql(home, "SELECT DISTINCT pin_hash, totp_salt FROM account") == [("", "")]
    assert sql(home, "SELECT password FROM account") == passwords
    assert sql(home, "SELECT COUNT(*) FROM notice WHERE kind = 'new_pepper'") == [(1,)]
    ok("recovery-key", "--out", tmp_path / "key", "--home", home)
    assert (tmp_path / "key").read_text().split()[-1] != (kept.parent / "key").read_text().split()[-1]
    old = ("restore-pepper", kept.parent / "backup", "--key", kept.parent / "key", "--home", home)
    assert "has been replaced" in refusal(*old)


@pytest.mark.both_databases
def test_the_second_format_restores_with_its_pins_and_its_lost_serials(this_database):
    ok("restore", HERE / "format-2.pitbook", "--key", HERE / "format-2.key", **this_database)
    script = f"{PINS_THAT_WORK}print(*LostSerials.objects.values_list('form', 'last'))"
    assert ok("manage", "shell", "-v0", "-c", script, **this_database) == "{True}\n('fill', 12)\n"
