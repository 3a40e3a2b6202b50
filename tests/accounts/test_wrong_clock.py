"""What was timed while the clock was 300 days ahead runs its usual length once it is put right."""

from datetime import datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from casino.house import totp
from casino.house.models import Account
from tests.accounts.test_sign_in import is_in, sign_in

AHEAD = timedelta(days=300)


@pytest.fixture
def clock(house, monkeypatch):
    moment = [timezone.now() + AHEAD]

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return moment[0].astimezone(tz)

    monkeypatch.setattr(timezone, "datetime", Stopped)
    return moment


@pytest.mark.parametrize("devices", [1, 5])
@pytest.mark.slow
def test_a_lock_out_lasts_fifteen_minutes(clock, client, devices):
    for device in range(1, devices + 1):
        for _ in range(10):
            sign_in(Client(REMOTE_ADDR=f"127.0.0.{device}"), "101", "wrong")
    clock[0] -= AHEAD
    assert sign_in(client, "101").status_code == 429
    clock[0] += timedelta(minutes=16)
    sign_in(client, "101")
    assert is_in(client)


def test_an_idle_screen_is_still_signed_out(clock, client, settings):
    def refresh():
        return client.get(reverse("activity"), headers={"HX-Request": "true"}).status_code

    settings.IDLE_MINUTES = 10
    sign_in(client, "101")
    assert refresh() == 200
    clock[0] -= AHEAD
    assert refresh() == 200
    clock[0] += timedelta(minutes=12)
    assert refresh() == 401


def test_a_two_step_code_still_works_and_only_once(clock):
    account = Account.objects.get(username="601")
    phone = totp.app(account, account.totp_salt)
    assert totp.spend(phone.at(clock[0]), account, now=clock[0])
    now = clock[0] - AHEAD
    assert [totp.spend(phone.at(now), account, now=now) for _ in range(2)] == [True, False]
