"""A lost database and a full disk, both real."""

import errno
import re
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.db.utils import DatabaseErrorWrapper

from casino import faults
from tests.house import PASSWORD, PIN

pytestmark = pytest.mark.slow

FILL = {"table": "AR1", "chips": {"25": 80}}
ROWS = ("journal", "record", "piece_line", "standing")
# The journal's entry is a form's last row, so all the others are written by the time that it waits.
WAITING = "pg_locks WHERE NOT granted AND relation = 'journal'::regclass"
linux_only = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It limits another process's files.")


def rows(casino):
    return [casino.count(table) for table in ROWS], casino.sql("SELECT * FROM book ORDER BY form")


def assert_saved_once_when_sent_again(casino, server):
    first, again = (server.api("fills/", FILL, key="the-fill") for _ in range(2))
    assert (first.status, again.json()["id"]) == (201, first.json()["id"])
    assert casino.count("record WHERE key = 'the-fill'") == 1
    casino.pitbook("verify")


def test_a_database_lost_in_mid_form_is_explained_and_the_site_comes_back_with_it(on_postgres):
    casino, before = on_postgres, rows(on_postgres)
    with casino.gunicorn() as server, ThreadPoolExecutor() as pool:
        with closing(casino.postgres.connect("owner")) as blocker:
            blocker.execute("BEGIN; LOCK journal IN SHARE MODE")
            sending = pool.submit(server.api, "fills/", FILL, key="the-fill")
            server.until(lambda: casino.count(WAITING))
            casino.postgres.stop()
        lost = sending.result()
        assert (lost.status, lost.json()["code"], lost.headers["Retry-After"]) == (503, "unavailable", "10")
        assert re.search(
            "database is not answering.*may or may not.*not recorded twice", lost.json()["detail"]
        )

        page, form = server.ask("/"), server.submit("/do/fill/", {"table": "AR1"})
        assert (page.status, form.status, server.ask("/healthz").status) == (503, 503, 503)
        assert ('http-equiv="refresh"' in page.text, "saved" in page.text) == (True, False)
        assert "may or may not have been saved" in form.text
        assert {server.ask(asset).status for asset in re.findall(r'"(/static/[^"]+)"', page.text)} == {200}

        casino.postgres.start()
        assert rows(casino) == before
        assert {server.ask("/sign-in/").status for _ in range(16)} == {200}
        assert_saved_once_when_sent_again(casino, server)
    assert [(line["path"], line["status"]) for line in server.lines if "status" in line] == [
        (path, 503) for path in ("/api/v1/fills/", "/", "/do/fill/", "/healthz")
    ]


@contextmanager
def files_limited(server, size):
    worker = int(re.search(r"Booting worker with pid: (\d+)", server.log)[1])
    unlimited = resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    resource.prlimit(worker, resource.RLIMIT_FSIZE, unlimited)


def log_size(casino):
    return (casino.home / "pitbook.sqlite3-wal").stat().st_size


@linux_only
def test_a_write_that_the_disk_refuses_leaves_nothing_and_can_be_sent_again(on_sqlite):
    casino, before = on_sqlite, rows(on_sqlite)
    with casino.gunicorn() as server:
        assert server.api("records/").status == 200
        # Room in the write-ahead log for a part of the form.
        with files_limited(server, log_size(casino) + 40_000):
            full = server.api("fills/", FILL, key="the-fill")
            assert (full.status, "disk is full" in full.json()["detail"]) == (503, True)
            assert (rows(casino), server.api("records/").status) == (before, 200)
        assert_saved_once_when_sent_again(casino, server)


@linux_only
def test_on_a_full_disk_right_and_wrong_get_one_answer_and_health_fails(on_sqlite):
    casino, misses = on_sqlite, "SELECT pin_misses FROM account WHERE username = '601'"
    with casino.gunicorn() as server:

        def with_pin(pin):
            """No such record, so that the right PIN leads to a refusal that needs no write."""
            signer = {"staff": "601", "pin": pin}
            answer = server.api("voids/", {"record": 999_999, "reason": "Twice", "signer": signer})
            return answer.status, answer.text

        def with_password(password):
            answer = server.submit("/sign-in/", {"username": "601", "password": password})
            return answer.status, answer.text, answer.headers["Set-Cookie"]

        assert "not the PIN" not in with_pin(PIN)[1]
        with files_limited(server, 0):
            assert {with_pin(pin) for pin in (PIN, "0000") * 6} == {with_pin(PIN)}
            assert with_password(PASSWORD) == with_password("a wrong one")
            assert (with_pin(PIN)[0], with_password(PASSWORD)[0]) == (503, 503)
            health = server.ask("/healthz")
            assert (health.status, health.json()) == (503, {"status": "database cannot be written"})
        server.until(lambda: server.ask("/healthz").status == 200)
        assert casino.sql(misses) == [(0,)]

        # Room for a miss, and never for the journal's entry about the lock.
        for count in range(1, 6):
            with files_limited(server, log_size(casino) + 9_000):
                assert with_pin("0000")[0] == 403
            assert casino.sql(misses) == [(count,)]
        assert "is locked" in with_pin(PIN)[1]


@pytest.mark.parametrize(
    ("statement", "told"),
    [("CREATE TABLE big AS SELECT zeroblob(100000)", faults.FULL), ("SELECT * FROM no_such_table", None)],
)
def test_a_fault_in_the_code_is_not_passed_off_as_an_outage(statement, told):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count = 2")
        wrapper = DatabaseErrorWrapper(SimpleNamespace(Database=sqlite3))
        with pytest.raises(OperationalError) as raised, wrapper:
            database.execute(statement)
    assert faults.outage(raised.value) == told


def test_of_the_system_s_errors_only_the_disk_s_are_an_outage():
    assert [faults.outage(OSError(number, "")) for number in (errno.ENOSPC, errno.ENOENT)] == [
        faults.FULL,
        None,
    ]
