"""Before 3.51.3, SQLite can lose a commit if two connections write or checkpoint at the same instant."""

import fcntl
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import IntegrityError, connection, transaction

from casino.house.models import Account
from casino.records import journal
from casino.records.sqlite3 import base
from office.safeguards.models import NightlyRun
from tests.api.caller import Caller
from tests.house import PASSWORD

pytestmark = pytest.mark.usefixtures("transactional_db")


@contextmanager
def another_process_has_the_turn():
    with Path(f"{connection.settings_dict['NAME']}.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def turn_is_taken():
    try:
        with another_process_has_the_turn():
            return False
    except BlockingIOError:
        return True


def test_a_writer_that_cannot_get_its_turn_is_refused_and_gets_it_later(pit, client, monkeypatch):
    monkeypatch.setattr(base, "LOCK_TIMEOUT_S", 0.02)
    client.raise_request_exception = False
    sign_in = {"username": "101", "password": PASSWORD}
    with another_process_has_the_turn():
        with pytest.raises(base.Busy, match="nothing was saved"):
            pit.start_day()
        assert client.post("/sign-in/", sign_in).status_code == 503
        with journal.snapshot():
            assert Account.objects.exists()
    assert pit.start_day().shifts.count() == 2
    assert client.post("/sign-in/", sign_in).status_code == 302


def test_a_witness_is_given_its_proofs_though_its_look_cannot_be_noted(house, monkeypatch):
    """As on a full disk, which must not blind it."""
    caller = Caller()
    last = caller.get("501", "journal/proofs")["last"]
    monkeypatch.setattr(base, "LOCK_TIMEOUT_S", 0.02)
    with another_process_has_the_turn():
        assert caller.get("501", "journal/proofs", challenge="abc")["results"][-1]["entry"] == last


def test_every_write_commit_and_checkpoint_is_made_in_its_turn(pit, client):
    ran = []
    connection.connection.set_trace_callback(lambda sql: ran.append((sql.split()[0], turn_is_taken())))
    try:
        for password in ("a wrong one", PASSWORD):
            client.post("/sign-in/", {"username": "101", "password": password})
        client.post("/sign-out/")
        pit.start_day()
        NightlyRun.objects.create(task="a worker's", day="2026-03-14")
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.cursor().execute("VACUUM")
    finally:
        connection.connection.set_trace_callback(None)
    assert {word for word, _ in ran} >= {"INSERT", "UPDATE", "DELETE", "COMMIT", "PRAGMA", "VACUUM"}
    assert {word for word, in_turn in ran if not in_turn} == {"SELECT"}


def test_a_write_that_returns_rows_keeps_its_turn_until_it_has_committed():
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO nightly_run (task, day) VALUES ('one', '2026-03-14') RETURNING task")
        assert turn_is_taken()
        assert cursor.fetchone() == ("one",)
    assert not turn_is_taken()


def test_a_write_that_fails_gives_up_its_turn():
    NightlyRun.objects.create(task="one", day="2026-03-14")
    with pytest.raises(IntegrityError):
        NightlyRun.objects.create(task="one", day="2026-03-14")
    assert not turn_is_taken()
    with pytest.raises(IntegrityError), transaction.atomic():
        NightlyRun.objects.create(task="one", day="2026-03-14")
    assert not turn_is_taken()
