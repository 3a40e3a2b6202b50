from datetime import timedelta

from django.utils import timezone

from casino.house.models import ApiToken
from tests.api.caller import Caller, signed_in
from tests.clock import set_clock


def test_a_sign_in_ends_after_sixteen_hours_whatever_the_browser_keeps(house, monkeypatch):
    client, began = signed_in("101"), timezone.now()
    set_clock(monkeypatch, lambda: began + timedelta(hours=15, minutes=59))
    assert client.get("/waiting/").status_code == 200
    set_clock(monkeypatch, lambda: began + timedelta(hours=16, minutes=1))
    assert client.get("/waiting/")["Location"].startswith("/sign-in/")


def test_a_token_ends_at_the_moment_of_its_expiry(house, monkeypatch):
    program, ends = Caller().client("101"), ApiToken.objects.get().expires_at
    set_clock(monkeypatch, lambda: ends - timedelta(seconds=1))
    assert program.get("/api/v1/me/").status_code == 200
    set_clock(monkeypatch, lambda: ends)
    assert program.get("/api/v1/me/").status_code == 401
