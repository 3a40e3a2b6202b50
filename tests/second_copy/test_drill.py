"""The machine is lost in the night, and the casino comes back from its second copy and its recovery key."""

import shutil
import signal
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest
import requests
from django.db import connection

from casino import settings as product
from casino.backup import age
from casino.house.models import Account
from office.accounts import credentials
from office.reports.tasks import sweep
from tests import worked_day
from tests.api.caller import shown, signer
from tests.commands.homes import made_once
from tests.commands.running import ok, pitbook, refusal, serving, sql, until
from tests.house import PASSWORD, PIN
from tests.pit import DAY

pytestmark = pytest.mark.slow


class Program:
    """Calls a real server with the session of somebody who has signed in."""

    def __init__(self, server):
        self.base, self.session = f"http://127.0.0.1:{server.port}", requests.Session()
        self.session.trust_env = False

    def sign_in(self, number):
        self.session.get(f"{self.base}/sign-in/")
        typed = {"username": number, "password": PASSWORD, "csrfmiddlewaretoken": self._csrf}
        assert "/sign-in/" not in self.session.post(f"{self.base}/sign-in/", typed).url
        return self

    @property
    def _csrf(self):
        return next(cookie.value for cookie in self.session.cookies if "csrf" in cookie.name)

    def get(self, route):
        return self.session.get(f"{self.base}/api/v1/{route}/").json()

    def post(self, route, **body):
        headers = {"Idempotency-Key": uuid4().hex, "X-CSRFToken": self._csrf}
        answer = self.session.post(f"{self.base}/api/v1/{route}/", json=body, headers=headers)
        assert answer.status_code == 201, answer.text
        return answer.json()

    def sign(self, record, **places):
        for place, number in places.items():
            answer = self.post("signatures", records=shown(record), place=place, signer=signer(number))
        return answer["records"][0]

    def copy_has_everything(self):
        copy = self.get("nightly")["second_copy"]
        assert copy["failure"] is None
        return (
            copy["state"] == "ok" and copy["finished_at"] and copy["anchor"] == self.get("anchor")["anchor"]
        )


def home_after_a_night(pit, home, settings):
    """The worked day signed off and archived, and a table open on the next."""
    worked_day.play(pit)
    sweep()
    pit.at(15, 12)
    pit.start_day(DAY.replace(day=15))
    pit.open("AR1")
    # The other tests hash with a quick method that a real server does not accept.
    settings.PASSWORD_HASHERS = product.PASSWORD_HASHERS
    real = credentials.hashed(password=PASSWORD, pin=PIN)
    Account.objects.update(password=real.password_hash, pin_hash=real.pin_hash)
    home.mkdir()
    (home / "pin-pepper").write_text(settings.PIN_PEPPER)
    with closing(sqlite3.connect(home / "pitbook.sqlite3")) as file:
        connection.connection.backup(file)


def test_the_drill(transactional_db, pit, server, settings, tmp_path, tmp_path_factory):
    made = made_once(tmp_path_factory, "after-a-night", lambda new: home_after_a_night(pit, new, settings))
    home, key = shutil.copytree(made, tmp_path / "home"), tmp_path / "key.txt"
    ok("recovery-key", "--out", key, "--home", home)
    with serving("serve", home) as running:
        manager = Program(running).sign_in("701")
        manager.post(server.route, **server.fields, pin=PIN)
        until(lambda: manager.get("nightly")["second_copy"]["finished_at"])
        fill = manager.sign(manager.post("fills", table="AR1", chips={25: 80}), pit_boss="101", cashier="401")
        until(lambda: half_an_hour_passes(home) or manager.copy_has_everything())
        anchor = manager.get("anchor")["anchor"]
        running.stop(signal.SIGKILL)
    assert not any(secret in running.printed for secret in server.secrets)
    until(lambda: shutil.rmtree(home, ignore_errors=True) or not home.exists())

    new, files = tmp_path / "new" / "home", server.files()
    newest, restore = server.copies()[-1], ("restore", server.url, "--home", new, "--key")
    (wrong := tmp_path / "wrong.txt").write_text(age.new_key())
    assert "That key opens no copy" in refusal(*restore, wrong, **server.variables)
    server.plant(newest, files[newest][: len(files[newest]) // 2])
    assert "is cut off" in refusal(*restore, key, "--copy", newest, **server.variables)
    server.plant(newest, files[newest])
    server.stop()
    assert "cannot be reached: nothing is listening" in refusal(*restore, key, **server.variables)
    server.start()
    assert (new.parent.exists(), server.files()) == (False, files)

    done = pitbook(*restore, key, "--anchor", anchor, **server.variables)
    assert (done.returncode, f"Using {newest}, taken 0 h" in done.stderr) == (0, True), done.stderr
    with serving("serve", new) as running:
        manager = Program(running).sign_in("701")
        signed = manager.sign(fill, inspector="201", dealer="301")
        assert (signed["status"], signed["amount"]) == ("in_effect", "2000.00")
        tables = manager.get(f"days/{DAY}/report")["tables"]
        assert {
            row["table"]: tuple(row[c] for c in worked_day.COLUMNS) for row in tables
        } == worked_day.TABLES
        # The target and its credentials came back too.
        until(lambda: half_an_hour_passes(new) or manager.copy_has_everything())
    assert server.files().items() > files.items()
    ok("verify", "--anchor", anchor, "--home", new)


def half_an_hour_passes(home):
    sql(home, "UPDATE second_copy SET next_at = '2000-01-01 00:00:00' WHERE next_at > '2001'")
