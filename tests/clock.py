"""The clock that pages and a live server go by."""

from datetime import UTC, datetime

from django.utils import timezone


def set_clock(monkeypatch, now):
    """`now()` is asked each time. Django's own `now` stays, since `Act` holds a reference to it."""

    class LikeDatetime(type):
        def __instancecheck__(cls, value):
            return isinstance(value, datetime)

    class Clock(metaclass=LikeDatetime):
        @staticmethod
        def now(tz):
            return now().astimezone(tz)

    monkeypatch.setattr(timezone, "datetime", Clock)


class RunningClock:
    """It runs on from wherever it is set."""

    def __init__(self, monkeypatch, moment):
        self.set(moment)
        set_clock(monkeypatch, lambda: datetime.now(UTC) + self.offset)

    def set(self, moment):
        self.offset = moment - datetime.now(UTC)
