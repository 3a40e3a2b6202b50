"""What a restore takes and what it refuses, on each database."""

import gzip
import json
import zlib
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from django.db import connection

from casino.backup import format, restoration, snapshot
from casino.backup.files import new_file
from casino.house.models import Account, Invitation
from casino.records import guards
from casino.records.models import Draft
from casino.refusals import Invalid, Refused
from tests.backups.homes import Opened
from tests.commands.homes import anchor_of

pytestmark = pytest.mark.slow

on_each_database = pytest.mark.both_databases


def restore(file, anchor=None, accept_findings=False):
    return restoration.restore(file, anchor=anchor, accept_findings=accept_findings, progress=lambda _: None)


def everything():
    with connection.cursor() as cursor:
        found = {}
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            found[table] = cursor.fetchall()
        sequences = "pg_sequences" if connection.vendor == "postgresql" else "sqlite_sequence"
        cursor.execute(f"SELECT * FROM {sequences}")
        return found, set(cursor.fetchall()), guards.missing()


def _unpacked(content):
    with suppress(gzip.BadGzipFile, zlib.error, EOFError):
        return gzip.decompress(content)


def test_a_backup_cut_off_or_altered_anywhere_is_not_whole(busy, tmp_path):
    whole, file = (busy / "whole.pitbook").read_bytes(), tmp_path / "damaged"
    assert format.check(busy / "whole.pitbook").anchor.startswith("316:")
    text = gzip.decompress(whole)
    # The first ten bytes are gzip's own, and hold a date and the like.
    places = [*range(10, len(whole), len(whole) // 40), *range(len(whole) - 8, len(whole))]
    flipped = (whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :] for at in places)
    damaged = [
        *(whole[:at] for at in [0, 1, *places]),
        # Now and then a flipped bit only packs the same text another way, and then nothing is lost.
        *(content for content in flipped if _unpacked(content) != text),
        whole + b"more",
        whole + whole,
        text,
        gzip.compress(text.replace(b"Amina", b"Anima", 1), 1),
        gzip.compress(text[: text.rindex(b'{"sha256"')], 1),
        gzip.compress(b"day,table,drop\n"),
        (busy / "pitbook.sqlite3").read_bytes(),
    ]
    for content in damaged:
        file.write_bytes(content)
        with pytest.raises(Invalid, match=r"cut off or has been altered|is not a Pitbook backup"):
            format.check(file)


def _raise_a_fill(backup):
    backup.row("record", label="Fill 1")["amount"] += 100


def _rewrite_history(backup):
    backup.row("record", label="Fill 1")["author_name"] = "Nobody"
    entry = backup.row("journal", entry=backup.row("record", label="Fill 1")["entry"])
    entry["text"] = entry["text"].replace('"author_name":"Amina Juma (101)"', '"author_name":"Nobody"')
    backup.rebuild_journal()


FORGERIES = [
    (_raise_a_fill, "Fill 1: altered (amount)"),
    (_rewrite_history, "does not match the anchor"),
    (lambda backup: backup.rows["archive"][0].update(pdf={"base64": "JVBERg=="}), "altered (pdf)"),
    (lambda backup: backup.rows["account"][0].update(staff_id=999), "account refer to rows of staff"),
    (lambda backup: backup.rows.pop("void"), "the table void is missing"),
    (lambda backup: backup.rows["account"].append(backup.rows["account"][0]), "refuses a row of account"),
    (lambda backup: backup.headings["account"].update(table='x"; DROP TABLE house'), "not as its migrations"),
    (lambda backup: backup.header["migrations"].remove("house.0001_initial"), "has a gap"),
    (lambda backup: backup.header["migrations"].append("house.9999_later"), "newer Pitbook"),
    (lambda backup: backup.header.update(version=3), "newer Pitbook"),
]


@on_each_database
def test_a_backup_altered_with_its_checksums_recomputed_is_refused_and_changes_nothing(
    transactional_db, busy, tmp_path
):
    Invitation.objects.create(
        digest="the link that serve printed", expires_at=datetime(2040, 1, 1, tzinfo=UTC)
    )
    before, file = everything(), tmp_path / "forged"
    for forge, why in FORGERIES:
        forge(backup := Opened(busy / "whole.pitbook"))
        with pytest.raises(Refused) as refusal:
            restore(backup.save(file), anchor_of("0.2.0"))
        findings = refusal.value.verdict.findings if isinstance(refusal.value, restoration.Unverified) else []
        assert why in " ".join([refusal.value.message, *findings])
        assert everything() == before
    # Past the command's first reading, as if it had been cut since: every row is loaded before it shows.
    file.write_bytes((busy / "whole.pitbook").read_bytes()[:-4])
    with pytest.raises(Invalid, match="cut off"):
        restore(file)
    assert everything() == before


@on_each_database
def test_every_value_comes_back_as_it_was_and_no_id_is_given_out_twice(transactional_db, busy, tmp_path):
    backup, typed = Opened(busy / "whole.pitbook"), {"note": 'Zoë\t"𝄞"\\N\n'}
    draft = {"id": 3, "subject": "\\N\t\r\n'é𝄞", "typed": json.dumps(typed), "author_id": 1}
    backup.rows["draft"] = [{name: draft[name] for name, _ in backup.headings["draft"]["columns"]}]
    backup.headings["draft"]["last_id"] = 7
    backup.rows["account"][0]["last_login"] = "2026-03-14T20:00:00.000001Z"
    backup.rows["account"][1]["last_login"] = "2026-03-14T20:00:00.000000Z"
    assert restore(backup.save(tmp_path / "first")).ok
    snapshot.take(tmp_path / "second")
    again = Opened(tmp_path / "second")
    for each in (backup, again):
        for table, heading in each.headings.items():
            heading["last_id"] = heading["last_id"] or 0
            for row in each.rows[table]:
                row |= {
                    name: json.loads(row[name] or "0") for name, kind in heading["columns"] if kind == "json"
                }
    # The restore itself adds an entry, with its exception.
    for table in ("journal", "notice", "notice_standing", "restore"):
        again.rows[table].pop()
    del again.rows["journal_head"], backup.rows["journal_head"]
    assert again.rows == backup.rows
    changed = {table for table, heading in again.headings.items() if heading != backup.headings[table]}
    assert changed == {"notice", "restore"}
    assert Draft.objects.get().typed == typed
    assert Draft.objects.create(author_id=1, subject="next", typed={}).pk == 8
    # SQLite compares times as text, so a whole second must be spelled as Django spells it.
    assert Account.objects.filter(last_login=datetime(2026, 3, 14, 20, tzinfo=UTC)).count() == 1


@on_each_database
def test_a_casino_with_a_record_torn_out_can_be_had_back(transactional_db, busy, tmp_path):
    backup = Opened(busy / "whole.pitbook")
    backup.rows["record"].remove(backup.row("record", label="Fill 1"))
    verdict = restore(backup.save(tmp_path / "torn"), accept_findings=True)
    assert "Fill 1: removed." in verdict.findings
    assert "Rows of signature refer to rows of record that are not there." in verdict.findings
    assert guards.missing() == []


@on_each_database
def test_another_programs_database_is_left_alone(db, busy):
    connection.cursor().execute("CREATE TABLE payroll (id integer)")
    with pytest.raises(Refused, match="not this Pitbook's: payroll"):
        restore(busy / "whole.pitbook")


def test_a_full_disk_or_a_name_taken_meanwhile_loses_nothing_and_leaves_nothing(tmp_path):
    def write(meanwhile):
        with new_file(tmp_path / "backup") as stream:
            stream.write(b"ours")
            meanwhile()

    def fill_the_disk():
        raise OSError(28, "No space left on device")

    with pytest.raises(Refused, match="No space left"):
        write(fill_the_disk)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(Refused, match="already there"):
        write(lambda: (tmp_path / "backup").write_text("theirs"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]
