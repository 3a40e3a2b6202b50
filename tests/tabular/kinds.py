"""What the tests that try one kind of file against every reader share."""

import pytest

from tests.tabular.files import WORKBOOKS
from tests.tabular.readers import LOG, READERS, RESULTS, TALLY


def readers(*some):
    return pytest.mark.parametrize("reader", some or READERS, ids=str)


every_workbook = pytest.mark.parametrize("kind", WORKBOOKS)
with_amounts, with_money = readers(LOG, TALLY, RESULTS), readers(LOG, RESULTS)


def assert_clean(found, reader, rows=None):
    assert (found.said, found.ready, found.rows) == ("", True, reader.meaning(rows))


def assert_refused(found, reader, row, *words):
    """That row alone. A log goes ahead without it, and has it as a finding."""
    assert all(word in found.said for word in words), found.said
    assert (found.file["refused"], found.ready) == (1, reader is LOG)
    assert found.rows == reader.meaning(reader.rows[: row - 2] + reader.rows[row - 1 :])
