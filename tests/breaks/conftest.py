from datetime import datetime

import pytest
from django.utils import timezone

from tests.breaks.night import Shift
from tests.copies import played_once


@played_once
def _open_shift(pit):
    found = Shift(pit)
    found.open_tables()
    return found


@pytest.fixture
def shift(pit):
    """Three open tables and five dealers, at noon, with no list yet."""
    return _open_shift(pit)


@pytest.fixture
def planned(shift):
    shift.plan()
    return shift


@pytest.fixture
def _clock(pit, monkeypatch):
    """Pages and the API read the time that the test has set."""

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return pit.now.astimezone(tz)

    monkeypatch.setattr(timezone, "datetime", Stopped)
