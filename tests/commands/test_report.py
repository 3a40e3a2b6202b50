import json
from datetime import date

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from tests.commands.running import pitbook, refusal, sql

pytestmark = pytest.mark.slow


def written(home, out, *arguments):
    done = pitbook("report", "--home", home, "--out", out, *arguments)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return out


def test_the_last_day_signed_off_is_the_default_and_its_anchor_verifies(played, tmp_path):
    [(day,)] = sql(played, "SELECT date FROM gaming_day WHERE signed_off IS NOT NULL")
    report = json.loads(written(played, tmp_path / "day.json").read_text())
    assert report["day"] == day
    assert [(row["table"], row["basis"]) for row in report["tables"]] == [
        ("AR1", "counted"),
        ("BJ1", "counted"),
    ]
    assert pitbook("verify", "--home", played, "--anchor", report["anchor"]).returncode == 0


def test_the_ending_of_the_file_chooses_its_kind(played, tmp_path):
    [(day,)] = sql(played, "SELECT min(date) FROM gaming_day")
    pdf = PdfReader(written(played, tmp_path / "late.PDF", "--day", day, "--shift", "Late"))
    assert f"{date.fromisoformat(day):%B %Y}" in pdf.pages[0].extract_text()
    assert "Late" in pdf.pages[0].extract_text()
    assert "AR1" in written(played, tmp_path / "day.csv").read_text()
    sheet = load_workbook(written(played, tmp_path / "day.xlsx")).worksheets[0]
    assert any("AR1" in row for row in sheet.values)


@pytest.mark.parametrize(
    ("arguments", "out", "cause"),
    [
        ([], "day.docx", "must end in .pdf"),
        ([], "missing/day.json", "cannot be written"),
        (["--day", "14/03/2026"], "day.json", "--day"),
        (["--day", "1999-01-02"], "day.json", "2 January 1999"),
        (["--shift", "Graveyard"], "day.json", "Early"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(played, tmp_path, arguments, out, cause):
    assert cause in refusal("report", "--home", played, "--out", tmp_path / out, *arguments)
    assert list(tmp_path.iterdir()) == [played]
