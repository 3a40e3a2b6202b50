"""Encrypted backups: what they hide, what opens them, and what becomes of the earlier ones."""

import gzip
import json
import os
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from io import BytesIO
from threading import active_count

import pytest

from casino.backup import age, earlier, folder, format, home_secrets, recovery, snapshot
from casino.records import journal
from casino.records.models import Notice
from casino.refusals import Invalid
from office.recovery.tasks import encrypt_earlier_backups
from tests.backups.homes import keep_a_key
from tests.players.desk import Desk

# Its 32 bytes are all 0x42.
KEY = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX"
PASSPORT = "K7730214Z"
NOW = datetime(2026, 3, 15, 11, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _own_home(settings, tmp_path):
    settings.HOME, settings.BACKUP_DIR = tmp_path / "home", tmp_path / "backups"
    (settings.HOME / "tls").mkdir(parents=True)
    (settings.HOME / "tls" / "authority.key").write_text("The house's authority")
    settings.BACKUP_DIR.mkdir()


def with_age(*arguments):
    return subprocess.run(["age", *arguments], capture_output=True, check=True).stdout


def secrets_in(file, *keys):
    with closing(format.Reader(file, keys)) as reader:
        reader.skip_to_end()
        return reader.secrets


@pytest.mark.both_databases
def test_zcat_shows_nothing_once_the_key_is_kept_and_age_opens_everything(pit, tmp_path, settings):
    desk = Desk(pit)
    desk.identify(desk.add("Wei Tan"))
    recovery.offer(now=NOW)
    snapshot.take(plain := tmp_path / "plain")
    assert PASSPORT.encode() in gzip.decompress(plain.read_bytes())
    assert secrets_in(plain) == {}

    keep_a_key()
    snapshot.take(file := tmp_path / "encrypted")
    assert subprocess.run(["zcat", file], capture_output=True).stdout == b""
    assert PASSPORT.encode() not in file.read_bytes()
    (key := tmp_path / "key").write_text(recovery.as_file(recovery.in_use()))
    (opened := tmp_path / "opened").write_bytes(with_age("-d", "-i", key, file))
    first, rest = gzip.decompress(opened.read_bytes()).split(b"\n", 1)
    assert (json.loads(first)["version"], PASSPORT.encode() in rest) == (2, True)
    assert secrets_in(opened) == {
        "pin-pepper": settings.PIN_PEPPER.encode(),
        "tls/authority.key": b"The house's authority",
    }


def test_a_backup_cut_off_or_altered_anywhere_or_with_another_key_is_refused(house, tmp_path):
    key, threads = keep_a_key(), active_count()
    snapshot.take(file := tmp_path / "backup")
    whole = file.read_bytes()
    assert format.check(file, [KEY, key]).anchor == journal.anchor()
    with pytest.raises(Invalid, match="is encrypted"):
        format.check(file)
    with pytest.raises(Invalid, match="That key does not open"):
        format.check(file, [KEY])
    places = [*range(0, 200, 7), *range(200, len(whole), len(whole) // 20), len(whole) - 1]
    flipped = (whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :] for at in places)
    for content in (*(whole[:at] for at in places), *flipped, whole + b"more"):
        file.write_bytes(content)
        with pytest.raises(Invalid, match=r"has been altered|is not a Pitbook backup"):
            format.check(file, [key])
    assert active_count() == threads


def test_a_backup_can_put_no_file_anywhere_but_among_the_secrets(house, tmp_path):
    snapshot.take(plain := tmp_path / "plain")
    for name in ("tls/../pitbook.sqlite3", "/etc/passwd", "tls//key", "secret-key", "tls"):
        (file := tmp_path / "forged").write_bytes(format.start({name: b"x"}) + plain.read_bytes())
        with pytest.raises(Invalid, match="none of the home's secrets"):
            format.check(file)


@pytest.mark.parametrize("size", [10, 3_000_000])
def test_a_disk_that_fills_while_encrypting_says_so(size):
    class Full(BytesIO):
        def write(self, content):
            raise OSError(28, "No space left on device")

    with (
        pytest.raises(OSError, match="No space left"),
        age.encrypted(Full(), age.recipient_of(KEY)) as plain,
    ):
        plain.write(bytes(size))


BODY = KEY.removeprefix("AGE-SECRET-KEY-1")
IN_GROUPS = " ".join(BODY[at : at + 6] for at in range(0, 58, 6))


@pytest.mark.parametrize(
    "saved",
    [
        f"# Société’s key: AGE-SECRET-KEY-1\r\n{KEY}\r\n".encode("utf-8-sig"),
        f"# A comment\r\n{KEY}\r\n".encode("utf-16"),
        f"  {KEY.lower()}  # in the safe\n\n".encode(),
        f"AGE-SECRET-KEY-1\n{IN_GROUPS[:34]}\n{IN_GROUPS[34:]}".encode(),
        IN_GROUPS.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        f'Recovery key: "{KEY.replace("-", "–")}", printed in March'.encode("cp1252"),
    ],
)
def test_a_key_is_read_as_people_save_and_type_it(saved):
    assert age.keys_in(saved) == [KEY]


def test_a_file_with_no_key_or_a_mistyped_one_says_which():
    for saved, why in {"": "no recovery key", KEY[:-1]: "cut short", KEY[:-1] + "Q": "mistyped"}.items():
        with pytest.raises(Invalid, match=why):
            age.keys_in(saved.encode())


def test_earlier_backups_are_encrypted_where_they_lie_and_again_when_the_key_is_replaced(house, settings):
    where = settings.BACKUP_DIR
    whole, cut, own = (
        where / name
        for name in ("before-upgrade-20260301T000000Z.pitbook", "nightly-20260302T000000Z.pitbook", "mine")
    )
    snapshot.take(whole)
    content = whole.read_bytes()
    cut.write_bytes(content[:-9])
    own.write_bytes(content)
    os.utime(whole, (1e9, 1e9))
    assert earlier.encrypt_all() == 0

    for _ in range(2):
        key = keep_a_key()
        assert (earlier.encrypt_all(), earlier.encrypt_all()) == (2, 0)
        assert secrets_in(whole, key)["pin-pepper"] == settings.PIN_PEPPER.encode()
        for file, before in ((whole, content), (cut, content[:-9])):
            with age.decrypted(file, [key]) as plain:
                assert plain.read().endswith(before)
    assert not age.opens(whole, recovery.keys()[:1])
    assert (set(where.iterdir()), own.read_bytes(), whole.stat().st_mtime) == (
        {whole, cut, own},
        content,
        1e9,
    )


def test_an_earlier_backup_that_cannot_be_encrypted_stays_and_is_reported(house, settings, monkeypatch):
    snapshot.take(file := folder.new_path(folder.NIGHTLY))
    content = file.read_bytes()
    keep_a_key()
    monkeypatch.setattr(earlier.shutil, "copyfileobj", lambda old, new: new.write(old.read(100)))
    for _ in range(2):
        encrypt_earlier_backups()
    assert f"{file} is as it was" in Notice.objects.get(kind="backup_unencrypted").text
    assert [path.read_bytes() for path in settings.BACKUP_DIR.iterdir()] == [content]


@pytest.mark.slow
def test_encrypted_backups_are_pruned_by_their_place_in_the_journal_but_never_another_casinos(pit, settings):
    theirs, *ours = (settings.BACKUP_DIR / f"nightly-2026030{day}T000000Z.pitbook" for day in (1, 9, 2, 3))
    with theirs.open("wb") as stream, age.encrypted(stream, age.recipient_of(KEY)) as plain:
        plain.write(b"Theirs")
    for file in ours:
        keep_a_key()
        snapshot.take(file)
    folder.prune(folder.NIGHTLY, newest=ours[-1], kept="2")
    assert set(settings.BACKUP_DIR.iterdir()) == {theirs, *ours[1:]}


def test_a_key_about_to_replace_an_exposed_one_is_not_in_a_backup_that_the_exposed_one_opens(house, tmp_path):
    exposed, coming = keep_a_key(), recovery.offer(now=NOW)
    snapshot.take(tmp_path / "backup")
    with age.decrypted(tmp_path / "backup", [exposed]) as plain:
        text = gzip.decompress(plain.read()).decode()
    assert (recovery.in_use().identity in text, coming.identity in text) == (True, False)


def test_a_first_key_that_was_shown_and_not_yet_kept_can_be_replaced(house, settings):
    seen = recovery.offer(now=NOW)
    assert recovery.offer(now=NOW) == seen
    new = recovery.offer(now=NOW, anew=True)
    assert new.recipient != seen.recipient
    settings.PIN_PEPPER = "another"
    assert age.recipient_of(recovery.text_of(recovery.offer(now=NOW))) != new.recipient


def test_secrets_that_are_put_in_a_home_are_taken_back_if_the_restore_then_fails(settings):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in settings.HOME.rglob("*")}

    before, found = files(), {"pin-pepper": b"pepper", "tls/authority.key": b"another", "tls/a/b": b"more"}
    with pytest.raises(KeyboardInterrupt), home_secrets.placed(settings.HOME, found, print):
        raise KeyboardInterrupt
    assert files() == before


def test_another_casinos_plain_backup_in_the_same_folder_is_left_for_its_own_key(house, monkeypatch):
    snapshot.take(file := folder.new_path(folder.NIGHTLY))
    content = file.read_bytes()
    keep_a_key()
    monkeypatch.setattr(earlier.journal, "first_hash", lambda: "f" * 64)
    assert (earlier.encrypt_all(), file.read_bytes()) == (0, content)
