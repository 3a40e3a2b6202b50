"""A casino stored by any release opens in this one, whole and still verifying."""

import json

import pytest

from tests import worked_day
from tests.commands.homes import STORED, anchor_of, upgraded
from tests.commands.running import ok

pytestmark = pytest.mark.slow

VERSIONS = sorted(path.name.removesuffix(".sql.gz") for path in STORED.glob("*.sql.gz"))


@pytest.mark.parametrize("version", VERSIONS)
def test_it_migrates_verifies_against_its_anchor_and_gives_the_same_report(
    version, tmp_path, tmp_path_factory
):
    home, out = upgraded(tmp_path_factory, version, tmp_path / "home"), tmp_path / "report.json"
    ok("verify", "--anchor", anchor_of(version), PITBOOK_HOME=home)
    ok("report", "--out", out, PITBOOK_HOME=home)
    report = json.loads(out.read_text())
    figures = {row["table"]: tuple(row[name] for name in worked_day.COLUMNS) for row in report["tables"]}
    assert figures == worked_day.TABLES
    worked_day.assert_exceptions([exception["text"] for exception in report["exceptions"]])
