"""The auditor's export, checked by the script inside it with nothing but Python's own library."""

import csv
import hashlib
import io
import json
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import pytest

from casino.backup.exports import export
from casino.records import guards, journal
from casino.records.models import Archive, Revision
from casino.refusals import Invalid
from tests import worked_day
from tests.commands.homes import anchor_of
from tests.commands.running import ROOT, ok

pytestmark = pytest.mark.slow

DAY = date(2026, 3, 14)
SCRIPT = ROOT / "scripts" / "verify-export.py"


def verified(file, *anchors, script=SCRIPT):
    # With -I -S no installed package can be imported.
    command = [sys.executable, "-I", "-S", script, file, *(f"--anchor={anchor}" for anchor in anchors)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def files_of(file):
    with ZipFile(file) as package:
        return {name: package.read(name) for name in package.namelist()}


def sheet(file, name):
    return list(csv.DictReader(io.StringIO(files_of(file)[name].decode("utf-8-sig"), newline="")))


@pytest.fixture(scope="module")
def exports(_busy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    home = shutil.copytree(_busy, folder / "home")
    for day in ("2026-03-14", "2026-03-15"):
        ok("export", "--from", day, "--to", day, folder / f"{day}.zip", "--home", home)
    return folder / "2026-03-14.zip", folder / "2026-03-15.zip", home


def test_a_day_verifies_against_its_reports_anchor_with_the_script_that_it_carries(exports, tmp_path):
    first, _, home = exports
    (script := tmp_path / "script.py").write_bytes(files_of(first)["verify-export.py"])
    anchor = json.loads((home / "report.json").read_text())["anchor"]
    status, printed = verified(first, anchor, script=script)
    assert (status, f"The anchor holds up to entry {anchor.partition(':')[0]}." in printed) == (0, True)
    assert files_of(first)["reports/2026-03-14-r1.pdf"] == (home / "report.pdf").read_bytes()


def test_the_spreadsheets_add_up_to_the_worked_day(exports):
    records, pieces = sheet(exports[0], "records.csv"), sheet(exports[0], "pieces.csv")
    for table, figures in worked_day.TABLES.items():
        fills = [row for row in records if (row["Form"], row["Table"]) == ("fill", table)]
        due = Decimal(figures[worked_day.COLUMNS.index("fills")])
        assert sum(Decimal(row["Amount in effect"] or 0) for row in fills) == due
        standing = {row["Record"] for row in fills if row["Status"] == "in_effect"}
        assert sum(Decimal(row["Worth"]) for row in pieces if row["Record"] in standing) == due
    assert {row["Gaming day"] for row in records} == {"2026-03-14", ""}


def test_a_later_period_verifies_without_the_entries_before_it(exports):
    status, printed = verified(exports[1], anchor_of("0.2.0"))
    assert (status, "from 2026-03-15 to 2026-03-15" in printed, "Taken on trust" in printed) == (
        0,
        True,
        True,
    )
    assert any(name.startswith("attachments/") for name in files_of(exports[1]))
    assert verified(exports[1], f"3:{'0' * 16}") == (
        1,
        "The anchor names entry 3, and this export holds entries 159 to 316.\nThe export does NOT verify.\n",
    )


def _rebuild(files):
    """Alters the journal and the spreadsheet alike, and works every hash out again."""
    manifest, lines = json.loads(files["manifest.json"]), []
    last = manifest["previous_hash"].encode()
    for line in files["journal.txt"].replace(b"Amina Juma", b"Anima Juma").splitlines():
        last = hashlib.sha256(last + line[65:]).hexdigest().encode()
        lines.append(last + line[64:] + b"\n")
    manifest["anchor"] = f"{len(lines)}:{last.decode()}"
    sheets = {
        name: files[name].replace(b"Amina Juma", b"Anima Juma") for name in files if name.endswith(".csv")
    }
    return {**sheets, "journal.txt": b"".join(lines), "manifest.json": json.dumps(manifest)}


FORGERIES = [
    (
        lambda f: {"records.csv": f["records.csv"].replace(b"28480.00", b"28380.00")},
        "'records.csv' is not as",
    ),
    (lambda f: {"reports/2026-03-14-r1.pdf": b"%PDF"}, "r1.pdf' is not as"),
    (lambda f: {"reports/2026-03-14-r1.pdf": None}, "r1.pdf' is missing"),
    (lambda f: {"reports/2026-03-14-r2.pdf": b"%PDF"}, "r2.pdf' has been added"),
    (lambda f: {"journal.txt": f["journal.txt"].replace(b"2848000", b"2838000")}, "has been altered"),
    (lambda f: {"journal.txt": b"".join(f["journal.txt"].splitlines(True)[:-1])}, "not where the manifest"),
    (lambda f: {"manifest.json": "[]"}, "cannot be read"),
    (_rebuild, "does not match the anchor"),
]


def test_any_change_to_an_export_is_named(exports, tmp_path):
    first, _, home = exports
    files, anchor = files_of(first), json.loads((home / "report.json").read_text())["anchor"]
    for forge, why in FORGERIES:
        with ZipFile(forged := tmp_path / "forged.zip", "w") as package:
            for name, content in (files | forge(files)).items():
                if content is not None:
                    package.writestr(name, content)
        status, printed = verified(forged, anchor)
        assert (status, why in printed) == (1, True), printed
    # The last is consistent in itself: only the anchor gives it away.
    assert verified(forged)[0] == 0
    forged.write_bytes(first.read_bytes()[:-30])
    assert verified(forged)[0] == 2


@pytest.mark.both_databases
def test_a_blind_count_stays_out_of_the_spreadsheets_and_a_formula_stays_text(pit, tmp_path):
    pit.open("AR1")
    pit.void(pit.fill("AR1", {25: 80}), reason='=HYPERLINK("x")\nZoë')
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    file = tmp_path / "export.zip"
    assert export(file, DAY, DAY).findings == []
    records = {row["Record"]: row for row in sheet(file, "records.csv")}
    assert records["Void 1"]["Reason"].startswith('\'=HYPERLINK("x")')
    assert (records["Fill 1"]["Amount"], records["Fill 1"]["Amount in effect"]) == ("2000.00", "")
    assert records["Closing sheet 1"]["Amount"] == ""
    assert "Closing sheet 1" not in {row["Record"] for row in sheet(file, "pieces.csv")}
    with pytest.raises(Invalid, match="Its days run from 2026-03-14 to 2026-03-14"):
        export(tmp_path / "none.zip", date(2026, 4, 1), date(2026, 4, 30))
    assert list(tmp_path.iterdir()) == [file]


def test_a_pdf_swapped_in_the_database_is_exported_and_named(pit, tmp_path):
    pit.open("AR1")
    with journal.writing("archive_report", by=None, now=pit.now):
        journal.add(Archive(revision=journal.add(Revision(day=pit.day(), number=1)), pdf=b"%PDF", at=pit.now))
    with guards.lifted():
        Archive.objects.update(pdf=b"%PDF another")
    done = export(tmp_path / "export.zip", DAY, DAY)
    assert done.findings == ["'reports/2026-03-14-r1.pdf' is not as the journal has it."]
