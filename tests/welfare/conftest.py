import pytest

from tests.clock import set_clock
from tests.welfare.care import Care


@pytest.fixture
def care(pit, monkeypatch):
    """Pages and the API read the time that the test has set."""
    set_clock(monkeypatch, lambda: pit.now)
    return Care(pit)


@pytest.fixture
def wong(care):
    return care.add("Wong")
