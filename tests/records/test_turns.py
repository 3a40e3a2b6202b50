import fcntl
from pathlib import Path

import pytest
from django.db import connection

from casino.records import turns


def test_a_writer_that_cannot_get_its_turn_is_refused_and_gets_it_later(pit, monkeypatch):
    monkeypatch.setattr(turns, "LOCK_TIMEOUT_S", 0.02)
    with Path(f"{connection.settings_dict['NAME']}.lock").open() as other_process:
        fcntl.flock(other_process, fcntl.LOCK_EX)
        with pytest.raises(turns.Busy, match="nothing was saved"):
            pit.start_day()
    assert pit.start_day().shifts.count() == 2
