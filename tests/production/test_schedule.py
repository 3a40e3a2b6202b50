from datetime import UTC, datetime, timedelta

from casino.celery import EVERY_S, app
from casino.scheduling import Scheduler


def test_the_schedule_goes_on_when_a_clock_that_was_300_days_ahead_is_put_right(monkeypatch):
    clock, sent = [datetime(2027, 1, 8, tzinfo=UTC)], set()
    monkeypatch.setattr(app, "now", lambda: clock[0])
    monkeypatch.setattr(Scheduler, "producer", None)
    monkeypatch.setattr(Scheduler, "apply_entry", lambda self, entry, producer: sent.add(entry.task))
    scheduler = Scheduler(app)
    scheduler.tick()
    clock[0] -= timedelta(days=300)
    for _ in range(2000):
        clock[0] += timedelta(seconds=max(scheduler.tick(), 0.01))
    assert sent >= set(EVERY_S)
