import pytest

from casino.web import pdf
from tests import worked_day
from tests.copies import played_once


@pytest.fixture
def worked(pit):
    """The worked day, signed off."""
    worked_day.play(pit)
    return pit.day()


@played_once
def _play_a_short_day(pit):
    pit.open("AR1")
    pit.click("AR1", 200)
    closing = pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 2})
    pit.sign_off()
    return closing


@pytest.fixture
def short_day(pit):
    """One table wins 200 on a drop of 200, and the day is signed off."""
    pit.closing = _play_a_short_day(pit)
    return pit.day()


@pytest.fixture
def no_pango(monkeypatch):
    monkeypatch.setattr(pdf, "_has_pango", [False])
