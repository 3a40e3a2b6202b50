"""A casino stored by any release opens in this one, whole and still verifying."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests import worked_day
from tests.commands.running import pitbook

STORED = sorted(Path(__file__).parent.glob("*.sql.gz"))


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_it_migrates_verifies_against_its_anchor_and_gives_the_same_report(stored, tmp_path):
    script = gzip.decompress(stored.read_bytes()).decode()
    anchor = script.partition("\n")[0].removeprefix("-- ")
    with closing(sqlite3.connect(tmp_path / "pitbook.sqlite3")) as database:
        database.executescript(script)
    out = tmp_path / "report.json"
    for command in (["manage", "migrate"], ["verify", "--anchor", anchor], ["report", "--out", out]):
        done = pitbook(*command, PITBOOK_HOME=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(out.read_text())
    figures = {row["table"]: tuple(row[name] for name in worked_day.COLUMNS) for row in report["tables"]}
    assert figures == worked_day.TABLES
    worked_day.assert_exceptions([exception["text"] for exception in report["exceptions"]])
